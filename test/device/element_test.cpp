// Elements that cannot be assigned, and the vendors' numbers whose copies are not formally trivial.
#include "support/device.hpp"

#include <suri/algorithm.hpp>

#if defined(SURI_DETAIL_NVIDIA_COMPILER)
#include <cuda/std/complex>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#elif defined(SURI_DETAIL_AMD_COMPILER)
#include <hip/hip_fp16.h>
#endif

#include <array>
#include <vector>

/// A user's element, beside functions that are named as some of Suri's own.
namespace element_test_user {

struct Count {
    SURI_FN friend Count operator+(Count a, Count b) { return {a.value + b.value}; }

    int value;
};

template <class A>
void input(char const*, A&) = delete;
template <class A>
void output(char const*, A&) = delete;
template <class A>
void asView(A&) = delete;

} // namespace element_test_user

namespace suri::test::element_test {

struct Fixed {
    int const number;
};

// The vendor's pair of numbers. The CPU has a stand-in, which looks like a vector of HIP 5.
#if defined(SURI_DETAIL_NVIDIA_COMPILER)
using Pair = __half2;
static_assert(detail::TriviallyCopyable<__nv_bfloat162>);
static_assert(detail::TriviallyCopyable<cuda::std::complex<__half>>);
static_assert(detail::TriviallyCopyable<cuda::std::complex<__nv_bfloat16>>);
#elif defined(SURI_DETAIL_AMD_COMPILER)
using Pair = short2;
static_assert(detail::TriviallyCopyable<__half2> && detail::TriviallyCopyable<float4>);
#else
struct Pair {
    using Native_vec_ = int; // NOLINT(readability-identifier-naming): HIP's name.

    Pair() = default;
    Pair(Pair const&) = default;
    Pair& operator=(Pair const& other);

    int bits;
};
#endif

struct OwnCopy {
    OwnCopy() = default;
    SURI_FN OwnCopy(int);
    SURI_FN OwnCopy(OwnCopy const&);

    Pair pair;
};

struct Greedy {
    Greedy() = default;
    SURI_FN Greedy(auto&&); // NOLINT(bugprone-forwarding-reference-overload): that is the test.
    SURI_FN Greedy(Greedy const&);
};

struct DerivedCopy : Pair {
    SURI_FN DerivedCopy(DerivedCopy const&);
};

struct OwnAssignment {
    SURI_FN OwnAssignment& operator=(OwnAssignment const&);

    int number;
};

struct NoDefault {
    SURI_FN explicit NoDefault(int);
};

template <class Last>
struct Record {
    int first;
    Pair pairs[300];
    Last last;
};

template <class Last>
struct Short {
    Pair pair;
    int second;
    Last last;
};

static_assert(detail::TriviallyCopyable<Pair const> && detail::TriviallyCopyable<std::array<Pair, 3>>);
static_assert(detail::TriviallyCopyable<Record<Short<View<int>>>> && detail::TriviallyCopyable<Short<NoDefault>>);
static_assert(!detail::TriviallyCopyable<OwnCopy> && !detail::TriviallyCopyable<DerivedCopy>);
static_assert(!detail::TriviallyCopyable<Record<OwnCopy>> && !detail::TriviallyCopyable<Short<Short<OwnCopy>>>);
static_assert(!detail::TriviallyCopyable<Short<Greedy>> && !detail::TriviallyCopyable<Short<std::vector<int>>>);
static_assert(!detail::TriviallyCopyable<OwnAssignment>);

// Each element's four bytes hold an int.

template <class T>
SURI_FN T make(int number) {
    return suri::bit_cast<T>(number);
}

template <class T>
SURI_FN int numberOf(T const& element) {
    return suri::bit_cast<int>(element);
}

struct Add {
    template <class T>
    SURI_FN T operator()(T const& a, T const& b) const {
        return make<T>(numberOf(a) + numberOf(b));
    }
};

struct Twice {
    template <class T>
    SURI_FN T operator()(T const& a) const {
        return Add{}(a, a);
    }
};

struct IsSmall {
    SURI_FN bool operator()(auto const& a) const { return numberOf(a) < 100; }
};

template <class T>
void checkAlgorithms() {
    constexpr int size = 9001;
    Queue const queue{testDevice()};
    auto a = alloc<T>(queue, size);
    auto b = alloc<T>(queue, size);
    queue.fill(a, make<T>(1));
    transform(queue, a, a, Twice{});
    CHECK(numberOf(transformReduce(queue, a, make<T>(5), Add{}, Twice{})) == 5 + 4 * size);
    exclusiveScan(queue, a, b, make<T>(3), Add{});
    CHECK(numberOf(queue.download(b).back()) == 3 + 2 * (size - 1));
    CHECK(copyIf(queue, b, a, IsSmall{}) == 49);
    CHECK(numberOf(queue.download(a)[48]) == 99);
}

TEST_CASE("the algorithms take elements with a const member, and the vendor's pairs") {
    checkAlgorithms<Fixed>();
    checkAlgorithms<Pair>();
}

struct Collect {
    static constexpr bool cooperative = true;

    struct Shared {
        Pair unused[2];
    };

    template <class T>
    SURI_FN void operator()(auto const& acc, Short<T> const& argument, View<T> out) const {
        static_cast<void>(acc.shared());
        T const one = acc.grid.broadcast(acc.warp.shuffleXor(argument.last, 1), 0);
        Pack<T, 4> const results{{acc.grid.reduce(one, Add{}), acc.grid.inclusiveScan(one, Add{}),
                                  acc.grid.exclusiveScan(one, make<T>(7), Add{}), one}};
        suri::store(out, 4 * acc.grid.rank(), acc.block.broadcast(results, 5));
    }
};

template <class T>
void checkCollectives() {
    Queue const queue{testDevice()};
    auto out = alloc<T>(queue, 4 * 40);
    queue.launch(WorkDiv{1, 40}, Collect{}, Short<T>{Pair{}, 0, make<T>(1)}, out);
    std::vector<int> numbers;
    for (T const& element : queue.download(out.subview(4 * 39, 4)))
        numbers.push_back(numberOf(element));
    CHECK(numbers == std::vector{40, 6, 12, 1});
}

TEST_CASE("arguments, collectives and packs take elements with a const member, and the vendor's pairs") {
    checkCollectives<Fixed>();
    checkCollectives<Pair>();
}

TEST_CASE("functions beside an element's type are not taken for Suri's own") {
    Queue const queue{testDevice()};
    auto counts = queue.upload(std::vector<element_test_user::Count>{{1}, {2}, {3}});
    suri::inclusiveScan(queue, counts, counts);
    CHECK(suri::reduce(queue, counts, element_test_user::Count{0}).value == 1 + 3 + 6);
}

} // namespace suri::test::element_test
