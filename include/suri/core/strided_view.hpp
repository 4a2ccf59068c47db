#pragma once

#include <suri/core/view.hpp>

namespace suri {

/// A View with any strides, negative ones and 0 too. `data()` is the element at index 0.
template <class T, int N = 1>
class StridedView {
public:
    using Element = T;
    static constexpr int rank = N;

    constexpr StridedView() = default;

    /// `strides` counts elements. Nothing checks that the memory is there, or whose it is.
    SURI_FN constexpr explicit StridedView(T* data, Vec<N> const& extent, Vec<N> const& strides)
        : strides_{strides}, data_{data}, extent_{extent} {}

    template <detail::SameOrMoreConst<T> Other>
    SURI_FN constexpr StridedView(View<Other, N> const& other)
        : StridedView{other.data(), other.extent(), other.strides()} {}

    template <detail::SameOrMoreConst<T> Other>
    SURI_FN constexpr StridedView(StridedView<Other, N> const& other)
        : StridedView{other.data(), other.extent(), other.strides()} {}

    SURI_FN constexpr T* data() const { return data_; }
    SURI_FN constexpr Vec<N> extent() const { return extent_; }
    SURI_FN constexpr Index extent(int axis) const { return extent_[axis]; }
    SURI_FN constexpr Index size() const { return extent_.product(); }
    SURI_FN constexpr bool empty() const { return size() == 0; }
    SURI_FN constexpr Vec<N> strides() const { return strides_; }
    SURI_FN constexpr bool contains(Vec<N> const& index) const { return detail::isWithin(index, extent_); }

#if defined(SURI_CHECKED)
    SURI_FN constexpr T& operator[](detail::LocatedIndex<N> const& index) const {
        detail::checkIndex<T>(index, extent_);
        return data_[offsetOf(index.value)];
    }

    template <detail::Coordinate... Rest>
        requires(sizeof...(Rest) == N - 1)
    SURI_FN constexpr T& operator()(detail::LocatedCoordinate first, Rest... rest) const {
        return (*this)[detail::indexAt(Vec<N>{first.value, static_cast<Index>(rest)...}, first.where)];
    }
#else
    SURI_FN constexpr T& operator[](Vec<N> const& index) const { return data_[offsetOf(index)]; }

    template <detail::Coordinate... Indices>
        requires(sizeof...(Indices) == N)
    SURI_FN constexpr T& operator()(Indices... indices) const {
        return (*this)[Vec<N>{static_cast<Index>(indices)...}];
    }
#endif

    /// The box of `extent` elements that starts at `offset`.
    SURI_FN constexpr StridedView subview(Vec<N> const& offset, Vec<N> const& extent,
                                          detail::SourceLine where = {}) const {
        detail::checkSubview<T>(offset, extent, extent_, where);
        return StridedView{data_ + offsetOf(offset), extent, strides_};
    }

    SURI_FN constexpr StridedView subview(Box<N> const& box, detail::SourceLine where = {}) const {
        return subview(box.begin, box.extent(), where);
    }

private:
    SURI_FN constexpr Index offsetOf(Vec<N> const& index) const {
        Index result = 0;
        SURI_DETAIL_UNROLL_AXES
        for (int axis = 0; axis < N; ++axis)
            result += index[axis] * strides_[axis];
        return result;
    }

    // In the order of a View's, on which runtime/launch/address_slots.hpp counts.
    Vec<N> strides_;
    T* data_ = nullptr;
    Vec<N> extent_;
};

template <class T, detail::Extent Extent, detail::Extent Strides>
SURI_DETAIL_GUIDE StridedView(T*, Extent, Strides) -> StridedView<T, detail::rankOf<Extent>>;

template <class T, int N>
SURI_DETAIL_GUIDE StridedView(View<T, N>) -> StridedView<T, N>;

namespace detail {

template <class T>
inline constexpr bool isStridedView = false;
template <class T, int N>
inline constexpr bool isStridedView<StridedView<T, N>> = true;

template <class T, int N>
SURI_FN void bindsToStridedView(StridedView<T, N> const&);

template <class T>
concept AnyStridedView = requires(T const& value) { detail::bindsToStridedView(value); };

/// A View or a StridedView, a buffer's too.
template <class T>
concept EitherView = AnyView<T> || AnyStridedView<T>;

/// Whether its elements lie side by side, in row-major order.
template <EitherView TView>
SURI_FN constexpr bool isDense(TView const& view) {
    auto const dense = detail::denseStrides(view.extent());
    for (int axis = 0; axis < TView::rank; ++axis)
        if (view.extent(axis) > 1 && view.strides()[axis] != dense[axis])
            return false;
    return true;
}

template <int dropped, int N>
SURI_FN constexpr Vec<N - 1> withoutAxis(Vec<N> const& vec) {
    Vec<N - 1> result;
    SURI_DETAIL_UNROLL_AXES
    for (int axis = 0; axis < N - 1; ++axis)
        result[axis] = vec[axis < dropped ? axis : axis + 1];
    return result;
}

template <int N>
SURI_FN constexpr Vec<N> reversed(Vec<N> const& vec) {
    Vec<N> result;
    SURI_DETAIL_UNROLL_AXES
    for (int axis = 0; axis < N; ++axis)
        result[axis] = vec[N - 1 - axis];
    return result;
}

template <int axis, bool contiguous, class TView>
SURI_FN constexpr auto sliceOf(TView const& view, Index index, [[maybe_unused]] SourceLine where) {
    using T = typename TView::Element;
    constexpr int N = TView::rank;
    constexpr bool valid = N > 1 && axis >= 0 && axis < N;
    static_assert(valid, "suri::slice takes a view of two axes or more, and the number of one of them, from 0");
    if constexpr (valid) {
        SURI_DETAIL_CHECK(where, index >= 0 && index < view.extent(axis), "the slice is within the view", "the slice ",
                          index, " on axis ", axis, " is outside the extent ", view.extent());
        using Slice = Conditional<contiguous, View<T, N - 1>, StridedView<T, N - 1>>;
        return Slice{view.data() + index * view.strides()[axis], detail::withoutAxis<axis>(view.extent()),
                     detail::withoutAxis<axis>(view.strides())};
    } else {
        return view;
    }
}

} // namespace detail

/// The elements at `index` on that axis, with one axis fewer: a View, or a StridedView where the last axis goes.
template <int axis, class T, int N>
SURI_FN constexpr auto slice(View<T, N> const& view, Index index, detail::SourceLine where = {}) {
    return detail::sliceOf < axis, axis != N - 1 > (view, index, where);
}

template <int axis, class T, int N>
SURI_FN constexpr auto slice(StridedView<T, N> const& view, Index index, detail::SourceLine where = {}) {
    return detail::sliceOf<axis, false>(view, index, where);
}

/// The same elements with the axes in reverse order.
template <class T, int N>
SURI_FN constexpr StridedView<T, N> transposed(StridedView<T, N> const& view) {
    return StridedView<T, N>{view.data(), detail::reversed(view.extent()), detail::reversed(view.strides())};
}

template <class T, int N>
SURI_FN constexpr StridedView<T, N> transposed(View<T, N> const& view) {
    return suri::transposed(StridedView<T, N>{view});
}

} // namespace suri
