// A group's algorithms fault on exactly the views that overlap, and then change nothing.
#include "support/algorithms.hpp"

#include <array>
#include <set>

namespace suri::test::group_overlap_test {

using Catch::Matchers::ContainsSubstring;

struct Scan {
    SURI_FN void operator()(auto const& acc, auto in, auto out) const { suri::inclusiveScan(acc.block, in, out); }
};

/// The addresses of a view's elements, in row-major order.
template <class T>
std::vector<Index> addressesOf(StridedView<T, 3> const& view) {
    std::vector<Index> addresses;
    for (Index i = 0; i < view.extent(0); ++i)
        for (Index j = 0; j < view.extent(1); ++j)
            for (Index k = 0; k < view.extent(2); ++k)
                addresses.push_back(reinterpret_cast<Index>(&view(i, j, k)));
    return addresses;
}

template <class T>
std::set<Index> bytesOf(StridedView<T, 3> const& view) {
    std::set<Index> bytes;
    for (Index const address : addressesOf(view))
        for (Index byte = 0; byte < Index{sizeof(T)}; ++byte)
            bytes.insert(address + byte);
    return bytes;
}

/// Scans, and gives the fault's message if there is one. A fault must leave `memory` as it was.
std::string faultOf(std::vector<unsigned> const& memory, auto const& in, auto const& out) {
    std::vector<unsigned> const before{memory.begin(), memory.end()};
    Queue const queue{testDevice()};
    try {
        queue.launch(WorkDiv{1, 5}, Scan{}, in, out);
        queue.wait();
    } catch (Error const& error) {
        CHECK(error.kind() == ErrorKind::kernelFault);
        CHECK((memory == before));
        return error.what();
    }
    return {};
}

/// Axes in any order and direction, with gaps, around the middle of 1,000 elements.
template <class T>
StridedView<T, 3> randomView(std::mt19937& engine, T* middle, Vec<3> const& extent) {
    std::array order{0, 1, 2};
    std::ranges::shuffle(order, engine);
    Vec<3> strides;
    Index reach = 1;
    for (int const axis : order) {
        Index const stride = reach + static_cast<Index>(engine() % 3);
        strides[axis] = engine() % 4 == 0 ? -stride : stride;
        reach += (extent[axis] - 1) * stride;
    }
    return StridedView{middle + engine() % 12, extent, strides};
}

TEMPLATE_TEST_CASE("a block's scan faults if and only if random views share a byte", "", unsigned, unsigned char) {
    std::mt19937 engine{5};
    std::vector<unsigned> memory(1000);
    int overlapping = 0;
    int const rounds = 600;
    for (int round = 0; round < rounds; ++round) {
        std::ranges::generate(memory, [&] { return static_cast<unsigned>(engine()); });
        Vec<3> const extent{1 + engine() % 3, 1 + engine() % 3, 1 + engine() % 3};
        auto const in = randomView(engine, reinterpret_cast<TestType*>(&memory[500]), extent);
        auto const out = randomView(engine, &memory[500], extent);
        bool const inPlace = sizeof(TestType) == sizeof(unsigned) && addressesOf(in) == addressesOf(out);
        std::set<Index> const read = bytesOf(in);
        bool const overlaps =
            !inPlace && std::ranges::any_of(bytesOf(out), [&](Index at) { return read.contains(at); });
        CAPTURE(round);
        std::string const fault = faultOf(memory, in, out);
        REQUIRE((overlaps ? fault.find("arrays overlap") != std::string::npos : fault.empty()));
        overlapping += overlaps ? 1 : 0;
    }
    CHECK(overlapping > rounds / 5);
    CHECK(overlapping < rounds * 4 / 5);
}

TEST_CASE("a block's scan is in place only if all elements are the same") {
    std::vector<unsigned> memory(27, 1);
    StridedView const cube{memory.data(), Vec{3, 3, 3}, Vec{9, 3, 1}};
    // These start and end with the same two elements.
    StridedView const swapped{memory.data(), Vec{3, 3, 3}, Vec{3, 9, 1}};
    CHECK_THAT(faultOf(memory, cube, swapped), ContainsSubstring("arrays overlap"));
    CHECK(faultOf(memory, cube, cube).empty());
    CHECK(memory.back() == 27);
}

TEST_CASE("a block's scan faults on an output with gaps whose own elements share memory") {
    std::vector<unsigned> memory(100, 1);
    StridedView const out{memory.data(), Vec{3, 3}, Vec{10, 5}};
    CHECK_THAT(faultOf(memory, View{&memory[50], 9}, out), ContainsSubstring("may share memory"));
}

} // namespace suri::test::group_overlap_test
