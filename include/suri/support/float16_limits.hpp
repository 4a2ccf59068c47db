// std::numeric_limits of Half and BFloat16. Kernels may call its functions.
#pragma once

#include <suri/kernel/float16.hpp>

#if defined(SURI_DETAIL_GPU_RTC)
namespace std {
template <class T>
struct numeric_limits;
}
#else
#include <limits>
#endif

namespace suri::detail {

// NOLINTBEGIN(readability-identifier-naming): the names are the standard's.
template <class T, int fraction = T::Format::fractionBits, int bias = T::Format::bias>
struct Float16Limits {
    static constexpr bool is_specialized = true;
    static constexpr bool is_signed = true;
    static constexpr bool is_integer = false;
    static constexpr bool is_exact = false;
    static constexpr bool is_bounded = true;
    static constexpr bool is_modulo = false;
    static constexpr bool is_iec559 = isSame<T, Half>;
    static constexpr bool has_infinity = true;
    static constexpr bool has_quiet_NaN = true;
    static constexpr bool has_signaling_NaN = true;
    static constexpr bool has_denorm_loss = false;
    static constexpr bool tinyness_before = false;
    static constexpr bool traps = false;
#if !defined(SURI_DETAIL_GPU_RTC)
    static constexpr auto has_denorm = std::numeric_limits<float>::has_denorm;
    static constexpr auto round_style = std::round_to_nearest;
#endif

    // The logarithm of 2 is 0.301.
    static constexpr int radix = 2;
    static constexpr int digits = fraction + 1;
    static constexpr int digits10 = fraction * 301 / 1000;
    static constexpr int max_digits10 = digits * 301 / 1000 + 2;
    static constexpr int min_exponent = 2 - bias;
    static constexpr int min_exponent10 = (1 - bias) * 301 / 1000;
    static constexpr int max_exponent = bias + 1;
    static constexpr int max_exponent10 = max_exponent * 301 / 1000;

    SURI_FN static constexpr T min() { return T::fromBits(1 << fraction); }
    SURI_FN static constexpr T max() { return T::fromBits(T::Format::infinity - 1); }
    SURI_FN static constexpr T lowest() { return -max(); }
    SURI_FN static constexpr T epsilon() { return T::fromBits((bias - fraction) << fraction); }
    SURI_FN static constexpr T round_error() { return T::fromBits((bias - 1) << fraction); }
    SURI_FN static constexpr T infinity() { return T::fromBits(T::Format::infinity); }
    SURI_FN static constexpr T quiet_NaN() { return T::fromBits(T::Format::nan); }
    SURI_FN static constexpr T signaling_NaN() { return T::fromBits(T::Format::infinity + 1); }
    SURI_FN static constexpr T denorm_min() { return T::fromBits(1); }
};
// NOLINTEND(readability-identifier-naming)

} // namespace suri::detail

template <>
struct std::numeric_limits<suri::Half> : suri::detail::Float16Limits<suri::Half> {};

template <>
struct std::numeric_limits<suri::BFloat16> : suri::detail::Float16Limits<suri::BFloat16> {};
