#include <support/catch.hpp>
#include <suri/api/intrinsics.hpp>
#include <suri/kernel/math.hpp>

#include <algorithm>
#include <limits>
#include <vector>

namespace suri::test::operations_test {

template <class T>
std::vector<T> edgesOf() {
    return {std::numeric_limits<T>::min(), static_cast<T>(-1), 0, 1, 7, std::numeric_limits<T>::max()};
}

/// A long double holds every integer of 64 bits.
template <class A, class B>
void checkPairs() {
    using Exact = long double;
    for (A const a : edgesOf<A>())
        for (B const b : edgesOf<B>()) {
            CAPTURE(a, b);
            CHECK(Exact(suri::min(a, b)) == std::min(Exact(a), Exact(b)));
            CHECK(Exact(suri::max(a, b)) == std::max(Exact(a), Exact(b)));
            CHECK(Exact(suri::clamp(a, 0, suri::max(b, 0))) ==
                  std::clamp(Exact(a), Exact{0}, std::max(Exact(b), Exact{0})));
        }
}

template <class... Types>
struct EveryPair {
    template <class A>
    static void checkWith() {
        (checkPairs<A, Types>(), ...);
    }

    static void check() { (checkWith<Types>(), ...); }
};

TEST_CASE("min, max and clamp give the true value for integers of any two types") {
    EveryPair<short, int, unsigned, Index, std::size_t>::check();
}

TEST_CASE("a minimum is as wide as the sum, and that of two Vecs is per axis") {
    CHECK(suri::min(std::size_t{3'000'000'000}, 1 << 30) * 8 == Index{1} << 33);
    CHECK(minimum(Vec{1, 5}, Vec{3, 2}) == Vec{1, 2});
    CHECK(maximum(Vec{1, 5}, Vec{3, 2}) == Vec{3, 5});
}

TEST_CASE("clamp narrows no bound of an integer, and keeps a float a float") {
    CHECK(suri::clamp(0, 0.25, 0.75) == 0.25);
    CHECK(suri::clamp(3U, -1, 10) == 3);
    STATIC_REQUIRE(std::is_same_v<decltype(suri::clamp(0.5F, 0, 1.0)), float>);
}

TEST_CASE("an integer is classified as the double that it counts as") {
    CHECK_FALSE(suri::isnan(1));
    CHECK_FALSE(suri::isinf(std::numeric_limits<Index>::max()));
    CHECK(suri::isfinite(1U));
    CHECK(suri::signbit(-1));
    CHECK_FALSE(suri::signbit(0));
}

} // namespace suri::test::operations_test
