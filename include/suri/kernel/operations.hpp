#pragma once

#include <suri/core/vec.hpp>

namespace suri {

/// The smaller value; `a` if neither is.
template <class T>
SURI_FN constexpr T min(T a, T b) {
    return b < a ? b : a;
}

/// The larger value; `a` if neither is.
template <class T>
SURI_FN constexpr T max(T a, T b) {
    return a < b ? b : a;
}

/// Numbers of two types, such as an Index and a literal, are compared in the type of their sum.
template <detail::Number A, detail::Number B>
    requires(!detail::isSame<A, B>)
SURI_FN constexpr auto min(A a, B b) {
    return suri::min(static_cast<decltype(a + b)>(a), static_cast<decltype(a + b)>(b));
}

template <detail::Number A, detail::Number B>
    requires(!detail::isSame<A, B>)
SURI_FN constexpr auto max(A a, B b) {
    return suri::max(static_cast<decltype(a + b)>(a), static_cast<decltype(a + b)>(b));
}

/// The smaller value on each axis.
template <int N>
SURI_FN constexpr Vec<N> min(Vec<N> a, Vec<N> b) {
    for (int axis = 0; axis < N; ++axis)
        a[axis] = suri::min(a[axis], b[axis]);
    return a;
}

/// The larger value on each axis.
template <int N>
SURI_FN constexpr Vec<N> max(Vec<N> a, Vec<N> b) {
    for (int axis = 0; axis < N; ++axis)
        a[axis] = suri::max(a[axis], b[axis]);
    return a;
}

template <class T>
SURI_FN constexpr T clamp(T value, detail::Given<T> low, detail::Given<T> high) {
    return suri::min(suri::max(value, low), high);
}

namespace detail {

struct Plus {
    template <class T>
    SURI_FN constexpr T operator()(T const& a, T const& b) const {
        // Integers wrap, as on a GPU: a sum in another order may overflow on the way to a result that fits.
        if constexpr (Integer<T>)
            return static_cast<T>(static_cast<RegisterOf<T>>(a) + static_cast<RegisterOf<T>>(b));
        else
            return static_cast<T>(a + b);
    }
};

struct Minimum {
    template <class T>
    SURI_FN constexpr T operator()(T const& a, T const& b) const {
        return suri::min(a, b);
    }
};

struct Maximum {
    template <class T>
    SURI_FN constexpr T operator()(T const& a, T const& b) const {
        return suri::max(a, b);
    }
};

/// Whether swapping the operands changes no bit. Reals are out: a minimum tells -0 from 0, and a compiler may fuse
/// the product that made one operand into the sum, so that only the other is rounded.
template <class Op, class T>
concept Commutes = OneOf<Op, Plus, Minimum, Maximum> && Integer<T>;

template <class Op, class T>
concept Combines = requires(Op op, T value) { static_cast<T>(op(value, value)); };

} // namespace detail

/// Operations for collectives and algorithms.
SURI_DETAIL_CONSTANT detail::Plus plus{};
SURI_DETAIL_CONSTANT detail::Minimum minimum{};
SURI_DETAIL_CONSTANT detail::Maximum maximum{};

} // namespace suri
