#pragma once

#include <suri/core/index.hpp>

namespace suri {
namespace detail {

/// Up to three axes are members of their own, which a structured binding takes apart. For more it calls `get`.
template <int N>
struct Axes {
    SURI_FN static constexpr auto& at(auto& self, Index axis) { return self.values_[axis]; }

    template <decltype(sizeof 0) axis>
    SURI_FN constexpr Index& get() {
        return values_[axis];
    }

    template <decltype(sizeof 0) axis>
    SURI_FN constexpr Index const& get() const {
        return values_[axis];
    }

    Index values_[static_cast<unsigned>(N)];
};

template <>
struct Axes<1> {
    SURI_FN static constexpr auto& at(auto& self, Index) { return self.first_; }
    Index first_;
};

template <>
struct Axes<2> {
    SURI_FN static constexpr auto& at(auto& self, Index axis) { return axis == 0 ? self.first_ : self.second_; }
    Index first_, second_;
};

template <>
struct Axes<3> {
    SURI_FN static constexpr auto& at(auto& self, Index axis) {
        return axis == 0 ? self.first_ : axis == 1 ? self.second_ : self.third_;
    }
    Index first_, second_, third_;
};

} // namespace detail

/// N indices, row-major: the last axis is contiguous in memory and is the hardware's x.
/// Arithmetic is per axis, and a number stands for itself on every axis. It binds as in `auto [row, column] = vec`.
template <int N>
class Vec : public detail::Axes<N> {
    using Axes = detail::Axes<N>;
    using Axes::at;
    static_assert(N >= 1, "a Vec has at least one axis");

public:
    static constexpr int rank = N;

    SURI_FN constexpr Vec() : Axes{} {}

    template <detail::Subscript... Values>
        requires(sizeof...(Values) == N)
    SURI_FN constexpr Vec(Values... values) : Axes{static_cast<Index>(values)...} {}

    /// `value` on every axis.
    SURI_FN static constexpr Vec all(Index value) {
        Vec result;
        SURI_DETAIL_UNROLL_AXES
        for (int axis = 0; axis < N; ++axis)
            result[axis] = value;
        return result;
    }

    SURI_FN constexpr Index& operator[](Index axis) { return Axes::at(*this, axis); }
    SURI_FN constexpr Index operator[](Index axis) const { return Axes::at(*this, axis); }

    SURI_FN constexpr Index product() const {
        Index result = 1;
        SURI_DETAIL_UNROLL_AXES
        for (int axis = 0; axis < N; ++axis)
            result *= (*this)[axis];
        return result;
    }

    // Not a template, so that the result converts further, and built-in operators take it.
    SURI_FN constexpr operator detail::Conditional<N == 1, Index, detail::Nothing>() const {
        if constexpr (N == 1)
            return (*this)[0];
        else
            return {};
    }

    SURI_FN friend constexpr bool operator==(Vec const& a, Vec const& b) {
        SURI_DETAIL_UNROLL_AXES
        for (int axis = 0; axis < N; ++axis)
            if (a[axis] != b[axis])
                return false;
        return true;
    }

    template <detail::Integer Value>
        requires(N == 1)
    SURI_FN friend constexpr bool operator==(Vec const& a, Value b) {
        return a[0] == static_cast<Index>(b);
    }
};

template <detail::Subscript... Values>
SURI_DETAIL_GUIDE Vec(Values...) -> Vec<static_cast<int>(sizeof...(Values))>;

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is an operator.
#define SURI_DETAIL_VEC_OPERATOR(op)                                                                                   \
    template <int N>                                                                                                   \
    SURI_FN constexpr Vec<N> operator op(Vec<N> a, Vec<N> const& b) {                                                  \
        SURI_DETAIL_UNROLL_AXES                                                                                        \
        for (int axis = 0; axis < N; ++axis)                                                                           \
            a[axis] = a[axis] op b[axis];                                                                              \
        return a;                                                                                                      \
    }                                                                                                                  \
    template <int N, detail::Integer Value>                                                                            \
    SURI_FN constexpr Vec<N> operator op(Vec<N> const& a, Value b) {                                                   \
        return a op Vec<N>::all(static_cast<Index>(b));                                                                \
    }                                                                                                                  \
    template <int N, detail::Integer Value>                                                                            \
    SURI_FN constexpr Vec<N> operator op(Value a, Vec<N> const& b) {                                                   \
        return Vec<N>::all(static_cast<Index>(a)) op b;                                                                \
    }                                                                                                                  \
    template <int N, class Other>                                                                                      \
    SURI_FN constexpr Vec<N>& operator op##=(Vec<N>& a, Other const& b) {                                              \
        return a = a op b;                                                                                             \
    }
// NOLINTEND(bugprone-macro-parentheses)

SURI_DETAIL_VEC_OPERATOR(+)
SURI_DETAIL_VEC_OPERATOR(-)
SURI_DETAIL_VEC_OPERATOR(*)
SURI_DETAIL_VEC_OPERATOR(/)
SURI_DETAIL_VEC_OPERATOR(%)
#undef SURI_DETAIL_VEC_OPERATOR

template <int N>
SURI_FN constexpr Vec<N> operator-(Vec<N> const& a) {
    return 0 - a;
}

/// `a / b` rounded up on each axis: how many tiles of extent `b` cover `a`.
template <int N>
SURI_FN constexpr Vec<N> ceilDiv(Vec<N> a, detail::TypeIdentity<Vec<N>> const& b) {
    SURI_DETAIL_UNROLL_AXES
    for (int axis = 0; axis < N; ++axis)
        a[axis] = suri::ceilDiv(a[axis], b[axis]);
    return a;
}

template <int N, detail::Integer Value>
SURI_FN constexpr Vec<N> ceilDiv(Vec<N> const& a, Value b) {
    return suri::ceilDiv(a, Vec<N>::all(static_cast<Index>(b)));
}

namespace detail {

template <class T>
inline constexpr bool isVec = false;
template <int N>
inline constexpr bool isVec<Vec<N>> = true;

/// A number or a Vec.
template <class T>
concept Extent = Subscript<T> || isVec<T>;

template <Extent T>
inline constexpr int rankOf = 1;
template <int N>
inline constexpr int rankOf<Vec<N>> = N;

/// The place of `index` in a row-major walk through `extent`.
template <int N>
SURI_FN constexpr Index linearize(Vec<N> const& index, Vec<N> const& extent) {
    Index result = index[0];
    SURI_DETAIL_UNROLL_AXES
    for (int axis = 1; axis < N; ++axis)
        result = result * extent[axis] + index[axis];
    return result;
}

/// The inverse of linearize. A narrower `Position` makes the divisions cheaper.
template <int N, Integer Position>
SURI_FN constexpr Vec<N> delinearize(Position position, Vec<N> const& extent) {
    Vec<N> result;
    SURI_DETAIL_UNROLL_AXES
    for (int axis = N - 1; axis > 0; --axis) {
        result[axis] = static_cast<Index>(position % static_cast<Position>(extent[axis]));
        position /= static_cast<Position>(extent[axis]);
    }
    result[0] = static_cast<Index>(position);
    return result;
}

/// The first M axes.
template <int M, int N>
SURI_FN constexpr Vec<M> leadingAxes(Vec<N> const& vec) {
    Vec<M> result;
    SURI_DETAIL_UNROLL_AXES
    for (int axis = 0; axis < M; ++axis)
        result[axis] = vec[axis];
    return result;
}

/// The last M axes.
template <int M, int N>
SURI_FN constexpr Vec<M> trailingAxes(Vec<N> const& vec) {
    Vec<M> result;
    SURI_DETAIL_UNROLL_AXES
    for (int axis = 0; axis < M; ++axis)
        result[axis] = vec[N - M + axis];
    return result;
}

/// The first of those that have the most axes.
template <int N, int... others>
SURI_FN constexpr auto withMostAxes(Vec<N> const& first, Vec<others> const&... rest) {
    if constexpr (((N >= others) && ...))
        return first;
    else
        return detail::withMostAxes(rest...);
}

/// The same number of items on M axes: the slowest axes are merged, or axes of 1 are put in front.
template <int M, int N>
SURI_FN constexpr Vec<M> reshape(Vec<N> const& extent) {
    Vec<M> result = Vec<M>::all(1);
    SURI_DETAIL_UNROLL_AXES
    for (int axis = 0; axis < N; ++axis)
        result[axis + M - N > 0 ? axis + M - N : 0] *= extent[axis];
    return result;
}

} // namespace detail
} // namespace suri
