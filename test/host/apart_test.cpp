// The host's knowledge of a kernel's parameters, and the runs that its second entry point walks.

#include "support/catch.hpp"

#include <suri/runtime/launch/apart_launch.hpp>
#include <suri/suri.hpp>

#include <array>
#include <cstring>
#include <random>
#include <vector>

namespace suri::test::apart_test {

/// As a launch decides it, for one parameter.
template <class T>
bool apart(T const& parameter) {
    detail::AddressSlots slots;
    std::array<Index, detail::wordsOf<T>> words{};
    std::memcpy(words.data(), &parameter, sizeof parameter);
    return detail::findAddresses<T>(0, slots) && detail::areApart(slots, words.data());
}

struct Pair {
    float scale;
    View<int const> in;
    int sizes[2];
    View<int> out;
};

struct Nested : Pair {
    char flag;
    View<int, 3> boxes[2];
    Vec<2> corner;
    unsigned long seed;
};

TEST_CASE("views are apart unless one that can be written meets another") {
    std::array<int, 1000> memory{};
    auto const part = [&](Index first, Index size) { return View{memory.data() + first, size}; };
    CHECK(apart(Pair{1, part(0, 10), {512, 512}, part(10, 10)}));
    CHECK(apart(Pair{1, part(10, 10), {}, part(0, 10)}));
    CHECK_FALSE(apart(Pair{1, part(0, 11), {}, part(10, 10)}));
    CHECK_FALSE(apart(Pair{1, part(19, 1), {}, part(10, 10)}));
    CHECK_FALSE(apart(Pair{1, part(12, 0), {}, part(10, 10)}));
    CHECK(apart(Pair{}));
    CHECK(apart(std::array<View<int const>, 2>{part(0, 10), part(5, 10)}));

    // The last element of a box is at 100 + 20 + 3.
    auto const box = [&](Index first) { return View{memory.data() + first, Vec{2, 3, 4}, Vec{100, 10, 1}}; };
    Pair const pair{1, part(0, 10), {}, part(10, 10)};
    CHECK(apart(Nested{pair, 'a', {box(20), box(144)}, {}, 7}));
    CHECK_FALSE(apart(Nested{pair, 'a', {box(20), box(143)}, {}, 7}));
    CHECK_FALSE(apart(Nested{pair, 'a', {box(19), box(144)}, {}, 7}));
    CHECK_FALSE(apart(Nested{pair, 'a', {box(20), View{memory.data() + 900, Vec{2, 1, 1}, Vec{-870, 1, 1}}}, {}, 7}));
    CHECK_FALSE(apart(Nested{pair, 'a', {box(20), box(144)}, {}, reinterpret_cast<unsigned long>(memory.data())}));
}

struct Strided {
    StridedView<int const, 2> in;
    Box<2, Vec<2>> box;
    StridedView<int> out;
};

TEST_CASE("strided views are apart by all that lies between their ends") {
    std::array<int, 100> memory{};
    auto const in = transposed(View{memory.data() + 10, Vec{4, 5}});
    auto const apartAt = [&](Index first, Index stride) {
        return apart(Strided{in, Box{Vec{-1, 0}, Vec{3, 3}}, StridedView<int>{memory.data() + first, 3, stride}});
    };
    CHECK(apartAt(30, 7));
    CHECK(apartAt(1, 4));
    CHECK_FALSE(apartAt(29, 7));
    CHECK_FALSE(apartAt(2, 4));
    CHECK_FALSE(apartAt(39, -5));
}

struct WithPointer {
    View<int> view;
    int* pointer;
};

#pragma pack(push, 4)
struct Packed {
    int* pointer;
    int count;
};
#pragma pack(pop)

struct WithUnion {
    View<int> view;
    union {
        double number;
        int* pointer;
    };
};

class Private {
    [[maybe_unused]] int* pointer_ = nullptr;
};

struct WithPrivate {
    Private hidden;
    View<int> view;
};

struct WithReference {
    View<int> view;
    int& target;
};

struct Cell {
    double density;
    double velocity[3];
    Index owner;
};

TEST_CASE("no parameter counts as apart that could hold an address outside a view") {
    STATIC_REQUIRE(detail::hasKnownAddresses<View<Cell, 2>>());
    STATIC_REQUIRE(detail::hasKnownAddresses<View<Index const>>());
    STATIC_REQUIRE_FALSE(detail::hasKnownAddresses<int*>());
    STATIC_REQUIRE_FALSE(detail::hasKnownAddresses<WithPointer>());
    STATIC_REQUIRE_FALSE(detail::hasKnownAddresses<Packed>());
    STATIC_REQUIRE_FALSE(detail::hasKnownAddresses<View<Packed>>());
    STATIC_REQUIRE(detail::hasKnownAddresses<View<std::array<float, 3>>>());
    STATIC_REQUIRE_FALSE(detail::hasKnownAddresses<WithUnion>());
    STATIC_REQUIRE_FALSE(detail::hasKnownAddresses<WithPrivate>());
    STATIC_REQUIRE_FALSE(detail::hasKnownAddresses<WithReference>());
    STATIC_REQUIRE_FALSE(detail::hasKnownAddresses<View<int*>>());
    STATIC_REQUIRE_FALSE(detail::hasKnownAddresses<View<std::uintptr_t const>>());
    STATIC_REQUIRE_FALSE(detail::hasKnownAddresses<View<Pair>>());
    STATIC_REQUIRE_FALSE(detail::hasKnownAddresses<View<View<int>>>());
}

template <int N, int rank, bool single>
void checkRuns(std::minstd_rand& random) {
    auto const upTo = [&](Index most) { return static_cast<Index>(random() % static_cast<unsigned>(most)) + 1; };
    Vec<rank> extent;
    for (int axis = 0; axis < rank; ++axis)
        extent[axis] = upTo(rank == 1 ? 700 : 9);
    auto const length = static_cast<int>(single ? 1 : upTo(6));
    detail::Shares<N> shares{detail::reshape<N>(extent), {}, {}};
    for (int axis = 0; axis < N; ++axis)
        shares.members[axis] = ceilDiv(shares.extent[axis], axis == 0 ? length : 1) + upTo(3) - 1;
    if (N == 1)
        shares.members[0] = detail::roundUp(shares.members[0], detail::interleavedRuns);
    REQUIRE(detail::runsCover(shares, length));

    std::vector<int> visits(static_cast<std::size_t>(extent.product()));
    for (Index member = 0; member < shares.members.product(); ++member) {
        shares.member = detail::delinearize(member, shares.members);
        using Run = detail::Run<N, rank, single ? 1 : 0>;
        detail::RunSpan const span = detail::runSpanOf(shares, length);
        if (span.items == 0)
            continue;
        for (Vec<rank> const at : detail::IndexRange<Vec<rank>, Run, N>{extent, Run{shares, extent, span}}) {
            REQUIRE(View{visits.data(), extent}.contains(at));
            ++View{visits.data(), extent}[at];
        }
    }
    CHECK(visits == std::vector<int>(visits.size(), 1));

    shares.extent[N - 1] = shares.members[N - 1] * (N == 1 ? length : 1) + 1;
    CHECK_FALSE(detail::runsCover(shares, length));
    shares.extent[N - 1] = -1;
    CHECK_FALSE(detail::runsCover(shares, length));
}

TEST_CASE("runs cover an extent exactly once") {
    std::minstd_rand random{15};
    for (int round = 0; round < 20; ++round) {
        checkRuns<1, 1, false>(random);
        checkRuns<1, 1, true>(random);
        checkRuns<1, 3, false>(random);
        checkRuns<2, 2, false>(random);
        checkRuns<3, 3, true>(random);
        checkRuns<3, 4, false>(random);
        checkRuns<2, 4, false>(random);
    }
    CHECK_FALSE(detail::runsCover(detail::Shares<1>{{1}, {}, {Index{1} << 29}}, 4));
}

} // namespace suri::test::apart_test
