// The <cmath> functions for float and double, under their standard names. As there, an integer counts as a double.
// Half and BFloat16 are computed in float, and rounded back unless another argument is a real of another type.
#pragma once

#include <suri/core/assert.hpp>
#include <suri/kernel/operations.hpp>

namespace suri {
namespace detail {

template <class... Ts>
using RealOf =
    Conditional<(isSame<Ts, float> && ...) || ((Float16<Ts> || ...) && !OneOf<double, Ts...>), float, double>;

/// What a function of these arguments gives, where it computes an R.
template <class R, class First, class... Rest>
using ResultOf = Conditional<Float16<First> && ((isSame<First, Rest> || Integer<Rest>) && ...), First, R>;

/// From its bits, since NVRTC has no built-in for it.
template <Real T>
SURI_FN SURI_DETAIL_INLINE T infinity() {
    return __builtin_bit_cast(float, 0x7f80'0000);
}

} // namespace detail

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a name and a parameter list.
#define SURI_DETAIL_MATH_BODY(name, ...)                                                                               \
    if constexpr (detail::isSame<R, float>)                                                                            \
        return SURI_DETAIL_LIBM(name##f)(__VA_ARGS__);                                                                 \
    else                                                                                                               \
        return SURI_DETAIL_LIBM(name)(__VA_ARGS__);

#define SURI_DETAIL_MATH_TO_INTEGER(name)                                                                              \
    template <detail::Scalar X, class R = detail::RealOf<X>>                                                           \
    SURI_FN SURI_DETAIL_INLINE auto name(X x) {                                                                        \
        SURI_DETAIL_MATH_BODY(name, static_cast<R>(x))                                                                 \
    }

#define SURI_DETAIL_MATH_1(name)                                                                                       \
    template <detail::Scalar X, class R = detail::RealOf<X>>                                                           \
    SURI_FN SURI_DETAIL_INLINE detail::ResultOf<R, X> name(X x) {                                                      \
        SURI_DETAIL_MATH_BODY(name, static_cast<R>(x))                                                                 \
    }

#define SURI_DETAIL_MATH_2(name)                                                                                       \
    template <detail::Scalar X, detail::Scalar Y, class R = detail::RealOf<X, Y>>                                      \
    SURI_FN SURI_DETAIL_INLINE detail::ResultOf<R, X, Y> name(X x, Y y) {                                              \
        SURI_DETAIL_MATH_BODY(name, static_cast<R>(x), static_cast<R>(y))                                              \
    }

// A number, and a second parameter of the given type.
#define SURI_DETAIL_MATH_WITH(name, Second)                                                                            \
    template <detail::Scalar X, class R = detail::RealOf<X>>                                                           \
    SURI_FN SURI_DETAIL_INLINE detail::ResultOf<R, X> name(X x, Second second) {                                       \
        SURI_DETAIL_MATH_BODY(name, static_cast<R>(x), second)                                                         \
    }
// NOLINTEND(bugprone-macro-parentheses)

SURI_DETAIL_MATH_1(fabs)
SURI_DETAIL_MATH_1(sqrt)
SURI_DETAIL_MATH_1(cbrt)
SURI_DETAIL_MATH_1(exp)
SURI_DETAIL_MATH_1(exp2)
SURI_DETAIL_MATH_1(expm1)
SURI_DETAIL_MATH_1(log)
SURI_DETAIL_MATH_1(log2)
SURI_DETAIL_MATH_1(log10)
SURI_DETAIL_MATH_1(log1p)
SURI_DETAIL_MATH_1(logb)
SURI_DETAIL_MATH_TO_INTEGER(ilogb)
SURI_DETAIL_MATH_1(sin)
SURI_DETAIL_MATH_1(cos)
SURI_DETAIL_MATH_1(tan)
SURI_DETAIL_MATH_1(asin)
SURI_DETAIL_MATH_1(acos)
SURI_DETAIL_MATH_1(atan)
SURI_DETAIL_MATH_1(sinh)
SURI_DETAIL_MATH_1(cosh)
SURI_DETAIL_MATH_1(tanh)
SURI_DETAIL_MATH_1(asinh)
SURI_DETAIL_MATH_1(acosh)
SURI_DETAIL_MATH_1(atanh)
SURI_DETAIL_MATH_1(erf)
SURI_DETAIL_MATH_1(erfc)
SURI_DETAIL_MATH_1(tgamma)
SURI_DETAIL_MATH_1(ceil)
SURI_DETAIL_MATH_1(floor)
SURI_DETAIL_MATH_1(trunc)
SURI_DETAIL_MATH_1(round)
SURI_DETAIL_MATH_TO_INTEGER(lround)
SURI_DETAIL_MATH_TO_INTEGER(llround)
SURI_DETAIL_MATH_1(rint)
SURI_DETAIL_MATH_TO_INTEGER(lrint)
SURI_DETAIL_MATH_TO_INTEGER(llrint)
SURI_DETAIL_MATH_1(nearbyint)
SURI_DETAIL_MATH_2(pow)
SURI_DETAIL_MATH_2(atan2)
SURI_DETAIL_MATH_2(hypot)
SURI_DETAIL_MATH_2(fmod)
SURI_DETAIL_MATH_2(remainder)
SURI_DETAIL_MATH_2(fmin)
SURI_DETAIL_MATH_2(fmax)
SURI_DETAIL_MATH_2(fdim)
SURI_DETAIL_MATH_2(copysign)
SURI_DETAIL_MATH_WITH(ldexp, int)
SURI_DETAIL_MATH_WITH(scalbn, int)
SURI_DETAIL_MATH_WITH(frexp, int*)
SURI_DETAIL_MATH_WITH(modf, detail::RealOf<X>*)

template <detail::Scalar X, detail::Scalar Y, detail::Scalar Z, class R = detail::RealOf<X, Y, Z>>
    requires(!detail::Float16<X> || !detail::isSame<X, Y> || !detail::isSame<X, Z>)
SURI_FN SURI_DETAIL_INLINE detail::ResultOf<R, X, Y, Z> fma(X x, Y y, Z z) {
    SURI_DETAIL_MATH_BODY(fma, static_cast<R>(x), static_cast<R>(y), static_cast<R>(z))
}

template <detail::Number X, detail::Number Y, class R = detail::RealOf<X, Y>>
SURI_FN SURI_DETAIL_INLINE R nextafter(X x, Y y) {
    SURI_DETAIL_MATH_BODY(nextafter, static_cast<R>(x), static_cast<R>(y))
}

#undef SURI_DETAIL_MATH_WITH
#undef SURI_DETAIL_MATH_2
#undef SURI_DETAIL_MATH_1
#undef SURI_DETAIL_MATH_TO_INTEGER
#undef SURI_DETAIL_MATH_BODY

/// Unlike the standard's it writes no `signgam`, on which threads would race.
template <detail::Scalar X>
SURI_FN SURI_DETAIL_INLINE detail::ResultOf<detail::RealOf<X>, X> lgamma(X x) {
    return detail::Intrinsics<X>::lgamma(static_cast<detail::RealOf<X>>(x));
}

/// `1 / sqrt(x)`. GPUs have an instruction for it, which may differ from the quotient in the last two bits.
template <detail::Scalar X>
SURI_FN SURI_DETAIL_INLINE detail::ResultOf<detail::RealOf<X>, X> rsqrt(X x) {
    return detail::Intrinsics<X>::rsqrt(static_cast<detail::RealOf<X>>(x));
}

template <detail::Scalar T>
SURI_FN SURI_DETAIL_INLINE T abs(T x) {
    if constexpr (!detail::Integer<T>)
        return suri::fabs(x);
    else if constexpr (detail::Unsigned<T>)
        return x;
    else
        return static_cast<T>(x < 0 ? -x : x);
}

template <detail::Scalar T>
SURI_FN SURI_DETAIL_INLINE bool isnan(T x) {
    return detail::isNan(x);
}

template <detail::Scalar T>
SURI_FN SURI_DETAIL_INLINE bool isinf(T x) {
    using R = detail::RealOf<T>;
    if constexpr (SURI_DETAIL_FINITE_MATH)
        return detail::magnitudeBits(static_cast<R>(x)) == detail::infinityBits<R>;
    else
        return suri::fabs(x) == detail::infinity<R>();
}

template <detail::Scalar T>
SURI_FN SURI_DETAIL_INLINE bool isfinite(T x) {
    using R = detail::RealOf<T>;
    if constexpr (SURI_DETAIL_FINITE_MATH)
        return detail::magnitudeBits(static_cast<R>(x)) < detail::infinityBits<R>;
    else
        return suri::fabs(x) < detail::infinity<R>();
}

template <detail::Scalar T>
SURI_FN SURI_DETAIL_INLINE bool signbit(T x) {
    using R = detail::RealOf<T>;
    if constexpr (detail::Float16<T>)
        return x.bits() >= T::Format::sign;
    else
        return detail::bitsOf(static_cast<R>(x)) >> (8 * sizeof(R) - 1) != 0;
}

} // namespace suri
