#include "support/device.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <random>
#include <vector>

namespace suri::test::math_test {

// Each list is expanded with `suri` in a kernel and with `std` on the host.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a macro and a namespace.
// clang-format off
#define SURI_TEST_REAL_CALLS(CALL, in)                                                                                 \
    CALL(in::abs(x)) CALL(in::fabs(x)) CALL(in::sqrt(x)) CALL(in::cbrt(x)) CALL(in::exp(x)) CALL(in::exp2(x))          \
    CALL(in::expm1(x)) CALL(in::log(x)) CALL(in::log2(x)) CALL(in::log10(x)) CALL(in::log1p(x)) CALL(in::logb(x))      \
    CALL(in::sin(x)) CALL(in::cos(x)) CALL(in::tan(x)) CALL(in::asin(x)) CALL(in::acos(x)) CALL(in::atan(x))           \
    CALL(in::sinh(x)) CALL(in::cosh(x)) CALL(in::tanh(x)) CALL(in::asinh(x)) CALL(in::acosh(x)) CALL(in::atanh(x))     \
    CALL(in::erf(x)) CALL(in::erfc(x)) CALL(in::tgamma(y)) CALL(in::lgamma(y)) CALL(in::ceil(x)) CALL(in::floor(x))    \
    CALL(in::trunc(x)) CALL(in::round(x)) CALL(in::rint(x)) CALL(in::nearbyint(x)) CALL(in::ilogb(y))                  \
    CALL(in::lround(y)) CALL(in::llround(y)) CALL(in::lrint(y)) CALL(in::llrint(y)) CALL(in::pow(x, y))                \
    CALL(in::atan2(x, y)) CALL(in::hypot(x, y)) CALL(in::fmod(x, y)) CALL(in::remainder(x, y)) CALL(in::fmin(x, y))    \
    CALL(in::fmax(x, y)) CALL(in::fdim(x, y)) CALL(in::copysign(y, -y)) CALL(in::nextafter(y, T{99}) > y)              \
    CALL(in::fma(x, y, y)) CALL(in::ldexp(x, 3)) CALL(in::scalbn(x, -2)) CALL(in::frexp(y, &exponent)) CALL(exponent)  \
    CALL(in::modf(y, &whole)) CALL(whole) CALL(in::isnan(x)) CALL(in::isinf(x)) CALL(in::isfinite(x))                  \
    CALL(in::signbit(x) && !in::isnan(x)) CALL(in::min(x, y)) CALL(in::max(x, y)) CALL(in::clamp(y, T{-1}, T{2}))      \
    CALL(in::sqrt(exponent + 9)) CALL(in::pow(y, 2)) CALL(in::ldexp(exponent, 2)) CALL(in::abs(exponent - 2))

#define SURI_TEST_BIT_CALLS(CALL, in)                                                                                  \
    CALL(in::popcount(x)) CALL(in::countl_zero(x)) CALL(in::countr_zero(x)) CALL(in::countl_one(x))                    \
    CALL(in::countr_one(x)) CALL(in::bit_width(x)) CALL(in::has_single_bit(x)) CALL(in::bit_floor(x))                  \
    CALL(in::bit_ceil(static_cast<T>(x / 2))) CALL(in::rotl(x, shift)) CALL(in::rotr(x, shift))                        \
    CALL(in::bit_cast<std::make_signed_t<T>>(x))
// clang-format on

#define SURI_TEST_TEXT(...) #__VA_ARGS__,
#define SURI_TEST_STORE(...) *out++ = static_cast<Result>(__VA_ARGS__);
// NOLINTEND(bugprone-macro-parentheses)

inline constexpr char const* realCalls[] = {SURI_TEST_REAL_CALLS(SURI_TEST_TEXT, suri) "suri::rsqrt(x)"};
inline constexpr char const* bitCalls[] = {SURI_TEST_BIT_CALLS(SURI_TEST_TEXT, suri)};

template <class T>
struct Operands {
    T x; ///< Anything.
    T y; ///< Finite and no whole number, since some functions have no portable answer otherwise.
};

struct RealFunctions {
    template <class T, class Result = T>
    SURI_FN void operator()(auto const& acc, View<Operands<T>> operands, View<T, 2> results) const {
        for (Index const i : acc.grid.each(operands.size())) {
            auto const [x, y] = operands[i];
            T* out = &results(i, 0);
            int exponent = 0;
            T whole = 0;
            SURI_TEST_REAL_CALLS(SURI_TEST_STORE, suri)
            *out = suri::rsqrt(x);
        }
    }
};

template <class T, class Result = T>
void standardReals(T x, T y, T* out) {
    int exponent = 0;
    T whole = 0;
    SURI_TEST_REAL_CALLS(SURI_TEST_STORE, std)
    *out = 1 / std::sqrt(x);
}

/// The vendors promise a few units in the last place; near a zero of lgamma, of a result of size 1.
template <class T>
bool close(T actual, T expected) {
    if (!std::isfinite(expected))
        return std::isnan(expected) ? std::isnan(actual) : actual == expected;
    return std::abs(actual - expected) <= 16 * std::numeric_limits<T>::epsilon() * std::max(std::abs(expected), T{1});
}

TEMPLATE_TEST_CASE("the maths functions agree with <cmath>", "", float, double) {
    using T = TestType;
    constexpr T infinity = std::numeric_limits<T>::infinity();
    std::vector<Operands<T>> operands;
    for (T const x : {T{0}, -T{0}, T{0.375}, T{-0.625}, T{1.5}, T{2.5}, T{-7.25}, infinity, -infinity, T{NAN}})
        for (T const y : {T{0.75}, T{2.5}, T{-1.5}})
            operands.push_back({x, y});
    constexpr Index calls = std::ssize(realCalls);
    Queue const queue{testDevice()};
    auto buffer = alloc<T>(queue, Vec{operands.size(), calls});
    auto given = queue.upload(operands);
    queue.launch(WorkDiv{4, 8}, RealFunctions{}, given, buffer);
    auto const results = queue.download(buffer);

    for (Index i = 0; i < std::ssize(operands); ++i) {
        T expected[calls];
        standardReals(operands[i].x, operands[i].y, expected);
        for (Index call = 0; call < calls; ++call) {
            T const actual = results[i * calls + call];
            CAPTURE(realCalls[call], operands[i].x, operands[i].y, actual, expected[call]);
            CHECK(close(actual, expected[call]));
        }
    }
}

TEST_CASE("the maths functions have the result types of <cmath>") {
    STATIC_REQUIRE(std::is_same_v<decltype(suri::sqrt(1.0f)), float>);
    STATIC_REQUIRE(std::is_same_v<decltype(suri::sqrt(1)), double>);
    STATIC_REQUIRE(std::is_same_v<decltype(suri::pow(1.0f, 2)), double>);
    STATIC_REQUIRE(std::is_same_v<decltype(suri::fma(1.0f, 1.0f, 1.0f)), float>);
    STATIC_REQUIRE(std::is_same_v<decltype(suri::lround(1.0f)), long>);
    STATIC_REQUIRE(std::is_same_v<decltype(suri::min(Index{1}, 2)), Index>);
}

struct BitFunctions {
    SURI_FN void operator()(auto const& acc, View<unsigned long const> words, View<unsigned long, 3> results) const {
        for (Index const i : acc.grid.each(words.size())) {
            int const shift = static_cast<int>(i) - 70;
            apply(static_cast<unsigned char>(words[i]), shift, &results(i, 0, 0));
            apply(static_cast<unsigned short>(words[i]), shift, &results(i, 1, 0));
            apply(static_cast<unsigned>(words[i]), shift, &results(i, 2, 0));
            apply(words[i], shift, &results(i, 3, 0));
        }
    }

    template <class T, class Result>
    SURI_FN static void apply(T x, int shift, Result* out) {
        SURI_TEST_BIT_CALLS(SURI_TEST_STORE, suri) // NOLINT(bugprone-signed-char-misuse): the sign is wanted.
    }
};

template <class T, class Result>
void standardBits(T x, int shift, Result* out){
    SURI_TEST_BIT_CALLS(SURI_TEST_STORE, std) // NOLINT(bugprone-signed-char-misuse): the sign is wanted.
}

TEST_CASE("the bit functions agree with <bit> at every width") {
    std::mt19937_64 random{4};
    std::vector<unsigned long> words{0, ~0UL};
    for (int bit = 0; bit < 64; ++bit)
        words.insert(words.end(), {1UL << bit, (1UL << bit) - 1, ~0UL << bit, random() >> bit});
    constexpr Index calls = std::ssize(bitCalls);
    Vec const extent{words.size(), 4, calls};
    Queue const queue{testDevice()};
    auto buffer = alloc<unsigned long>(queue, extent);
    queue.launch(over(words.size()), BitFunctions{}, queue.upload(words), buffer);
    auto const results = queue.download(buffer);

    std::vector<unsigned long> expected(results.size());
    View const view{expected.data(), extent};
    for (int i = 0; i < extent[0]; ++i) {
        standardBits(static_cast<unsigned char>(words[i]), i - 70, &view(i, 0, 0));
        standardBits(static_cast<unsigned short>(words[i]), i - 70, &view(i, 1, 0));
        standardBits(static_cast<unsigned>(words[i]), i - 70, &view(i, 2, 0));
        standardBits(words[i], i - 70, &view(i, 3, 0));
    }
    Index const rightUpTo = std::mismatch(results.begin(), results.end(), expected.begin()).first - results.begin();
    CAPTURE(bitCalls[rightUpTo % calls]);
    CHECK(rightUpTo == std::ssize(results));
}

#undef SURI_TEST_STORE
#undef SURI_TEST_TEXT
#undef SURI_TEST_BIT_CALLS
#undef SURI_TEST_REAL_CALLS

} // namespace suri::test::math_test
