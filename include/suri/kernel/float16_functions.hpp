// The functions that Half and BFloat16 cannot leave to `float`, and their atomics.
#pragma once

#include <suri/kernel/atomic.hpp>
#include <suri/kernel/float16.hpp>
#include <suri/kernel/math.hpp>

namespace suri {
namespace detail {

template <Float16 T>
using InstructionsFor = Float16Instructions<T::Format::fractionBits>;

/// `a + b` with an odd last bit unless it is exact, which a later rounding cannot take for a tie. The error is Knuth's
/// two-sum.
SURI_FN inline double sumToOdd(double a, double b) {
    double const sum = a + b;
    double const ofB = sum - a;
    double const error = (a - (sum - ofB)) + (b - ofB);
    auto const bits = suri::bit_cast<unsigned long long>(sum);
    if (error == 0 || !suri::isfinite(sum))
        return sum;
    return suri::bit_cast<double>(((error < 0) == (sum < 0) ? bits : bits - 1) | 1);
}

} // namespace detail

/// Rounded once.
template <detail::Float16 T>
SURI_FN SURI_DETAIL_INLINE T fma(T x, T y, T z) {
    if constexpr (requires { detail::InstructionsFor<T>::fma(x.bits(), y.bits(), z.bits()); })
        return T::fromBits(detail::InstructionsFor<T>::fma(x.bits(), y.bits(), z.bits()));
    else
        return detail::sumToOdd(double{float{x}} * float{y}, float{z});
}

template <detail::Float16 T>
SURI_FN SURI_DETAIL_INLINE T nextafter(T from, T to) {
    if (suri::isnan(from) || suri::isnan(to))
        return T::fromBits(T::Format::nan);
    if (float{from} == float{to})
        return to;
    int const bits = float{from} == 0 ? (float{to} < 0 ? T::Format::sign : 0) + 1
                                      : from.bits() + ((float{from} < float{to}) == (float{from} > 0) ? 1 : -1);
    return T::fromBits(static_cast<unsigned short>(bits));
}

template <detail::Float16 T>
SURI_FN SURI_DETAIL_INLINE T modf(T x, T* whole) {
    float wide = 0;
    T const rest = suri::modf(float{x}, &wide);
    *whole = wide;
    return rest;
}

/// The operand and each sum are rounded to 16 bits, so a long sum belongs in a `float`.
template <detail::Float16 T, detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE T atomicAdd(T& target, detail::TypeIdentity<T> operand, Options... options) {
    detail::Ordering const ordering{options...};
    auto* const bits = reinterpret_cast<unsigned short*>(&target);
    if constexpr (requires { detail::InstructionsFor<T>::atomicAdd(bits, operand.bits(), ordering); })
        return T::fromBits(detail::InstructionsFor<T>::atomicAdd(bits, operand.bits(), ordering));
    else
        return detail::atomicByLoop(target, operand, detail::Plus{}, ordering);
}

template <detail::Float16 T, detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE T atomicSub(T& target, detail::TypeIdentity<T> operand, Options... options) {
    return suri::atomicAdd(target, -operand, options...);
}

template <detail::Float16 T, detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE T atomicMin(T& target, detail::TypeIdentity<T> operand, Options... options) {
    return detail::atomicByLoop(target, operand, detail::Minimum{}, detail::Ordering{options...});
}

template <detail::Float16 T, detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE T atomicMax(T& target, detail::TypeIdentity<T> operand, Options... options) {
    return detail::atomicByLoop(target, operand, detail::Maximum{}, detail::Ordering{options...});
}

} // namespace suri
