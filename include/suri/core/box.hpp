#pragma once

#include <suri/core/vec.hpp>

namespace suri {

/// The indices from `begin` up to `end` on each axis, negative ones too. It has none unless `end` is the larger on
/// every axis. Its indices are Vecs, except where it was made of two numbers.
template <int N = 1, class TIndex = detail::Conditional<N == 1, Index, Vec<N>>>
struct Box {
    static constexpr int rank = N;

    constexpr Box() = default;
    SURI_FN constexpr Box(detail::TypeIdentity<TIndex> const& from, detail::TypeIdentity<TIndex> const& to)
        : begin{from}, end{to} {}

    /// A number stands for itself on every axis.
    template <detail::Extent From, detail::Extent To>
    SURI_FN constexpr Box(From const& from, To const& to) : begin(corner(from)), end(corner(to)) {}

    template <class Other>
    SURI_FN constexpr Box(Box<N, Other> const& other) : begin(other.begin), end(other.end) {}

    /// An axis that is longer than an Index can count is negative.
    SURI_FN constexpr TIndex extent() const {
        Vec<N> const from = begin;
        Vec<N> result = end;
        SURI_DETAIL_UNROLL_AXES
        for (int axis = 0; axis < N; ++axis) {
            auto const length = static_cast<unsigned long>(result[axis]) - static_cast<unsigned long>(from[axis]);
            result[axis] = result[axis] > from[axis] ? static_cast<Index>(length) : 0;
        }
        return result;
    }

    SURI_FN constexpr Index size() const { return Vec<N>{extent()}.product(); }
    SURI_FN constexpr bool empty() const { return size() == 0; }

    SURI_FN constexpr bool contains(Vec<N> const& index) const {
        bool result = true;
        SURI_DETAIL_UNROLL_AXES
        for (int axis = 0; axis < N; ++axis)
            result &= Vec<N>{begin}[axis] <= index[axis] && index[axis] < Vec<N>{end}[axis];
        return result;
    }

    SURI_FN friend constexpr bool operator==(Box const& a, Box const& b) {
        return a.begin == b.begin && a.end == b.end;
    }

    TIndex begin{};
    TIndex end{};

private:
    template <class Given>
    SURI_FN static constexpr Vec<N> corner(Given const& given) {
        if constexpr (detail::isVec<Given>)
            return given;
        else
            return Vec<N>::all(static_cast<Index>(given));
    }
};

template <detail::Subscript From, detail::Subscript To>
SURI_DETAIL_GUIDE Box(From, To) -> Box<1>;

template <int N, detail::Extent To>
SURI_DETAIL_GUIDE Box(Vec<N>, To) -> Box<N, Vec<N>>;

template <detail::Subscript From, int N>
SURI_DETAIL_GUIDE Box(From, Vec<N>) -> Box<N, Vec<N>>;

namespace detail {

template <class T>
inline constexpr bool isBox = false;
template <int N, class TIndex>
inline constexpr bool isBox<Box<N, TIndex>> = true;

/// An extent or a Box.
template <class T>
concept IndexSpace = Extent<T> || isBox<T>;

/// An Index for a number, and else the same type.
template <IndexSpace Space>
using Widened = Conditional<Subscript<Space>, Index, Space>;

template <IndexSpace Space>
SURI_FN constexpr auto extentOf(Space const& space) {
    if constexpr (isBox<Space>)
        return space.extent();
    else
        return static_cast<Widened<Space>>(space);
}

/// The type of the indices: Index or a Vec.
template <IndexSpace Space>
using IndexIn = decltype(detail::extentOf(Space{}));

template <IndexSpace Space>
SURI_FN constexpr IndexIn<Space> originOf([[maybe_unused]] Space const& space) {
    if constexpr (isBox<Space>)
        return space.begin;
    else
        return {};
}

} // namespace detail
} // namespace suri
