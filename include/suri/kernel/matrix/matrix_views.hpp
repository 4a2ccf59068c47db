// Matrices in shared memory, and the parts of larger ones.
#pragma once

#include <suri/core/strided_view.hpp>
#include <suri/kernel/operations.hpp>

namespace suri {

/// What lies within the view of the box of `extent` elements at `first`, which must not be negative. It is smaller at
/// the view's edges, and empty beyond them.
template <detail::EitherView TView>
SURI_FN constexpr auto clipped(TView const& view, Vec<TView::rank> const& first, Vec<TView::rank> const& extent,
                               detail::SourceLine where = {}) {
    auto const start = suri::min(first, view.extent());
    return view.subview(start, suri::min(extent, view.extent() - start), where);
}

/// A matrix for a kernel's `Shared`, aligned and padded as the fastest loads need. It is row-major unless `byColumns`.
template <detail::TriviallyCopyable T, int rows, int columns, bool byColumns = false>
class PaddedMatrix {
    static constexpr int lines = byColumns ? columns : rows;
    static constexpr int length = byColumns ? rows : columns;
    /// An odd multiple of 16 bytes puts eight lines in different banks.
    static constexpr int unit = detail::packWidth<T>;
    static constexpr int pitch = ((length + unit - 1) / unit | 1) * unit;

public:
    /// A View, or by columns a StridedView.
    SURI_FN SURI_DETAIL_INLINE auto view() {
        auto* const first = static_cast<T*>(__builtin_assume_aligned(elements_, 16));
        if constexpr (byColumns)
            return StridedView<T, 2>{first, {rows, columns}, {1, pitch}};
        else
            return View<T, 2>{first, {rows, columns}, {pitch, 1}};
    }

private:
    alignas(alignof(T) > 16 ? alignof(T) : 16) T elements_[lines * pitch];
};

namespace detail {

template <class T>
concept MatrixView = EitherView<T> && T::rank == 2;

template <EitherView TView>
using ValueOfView = RemoveCvref<typename TView::Element>;

/// The same view, of which AMD's compiler computes nothing ahead of this point: see SURI_DETAIL_NO_HOIST.
template <class T>
SURI_FN SURI_DETAIL_INLINE StridedView<T, 2> unhoisted(StridedView<T, 2> const& view) {
    Index numbers[] = {view.extent(0), view.extent(1), view.strides()[0], view.strides()[1]};
    SURI_UNROLL
    for (Index& number : numbers)
        SURI_DETAIL_NO_HOIST(number);
    return StridedView<T, 2>{view.data(), {numbers[0], numbers[1]}, {numbers[2], numbers[3]}};
}

/// Whether each row is contiguous, and starts at a multiple of `count` elements' size.
template <int count, class T>
SURI_FN SURI_DETAIL_INLINE bool rowsAlign(StridedView<T, 2> const& view) {
    auto const pitch = static_cast<unsigned long>(view.strides()[0]) * sizeof(T);
    return (view.strides()[1] == 1 &&
            (reinterpret_cast<unsigned long>(view.data()) | pitch) % alignof(Pack<T, count>) == 0);
}

/// `count` elements of a row, from that column on, with zeros for those outside. `aligned` is `rowsAlign<count>`.
template <int count, class T>
SURI_FN SURI_DETAIL_INLINE Pack<T, count> loadOrZeros(StridedView<T const, 2> const& view, Index row, Index column,
                                                      bool aligned) {
    Pack<T, count> result{};
    if (row >= view.extent(0) || column >= view.extent(1))
        return result;
    T const* const first = &view(row, column);
    auto const present = static_cast<int>(suri::min(view.extent(1) - column, count));
    if (count > 1 && aligned && present == count)
        return *reinterpret_cast<Pack<T, count> const*>(first);
    if (view.strides()[1] == 1 && present == count) {
        SURI_UNROLL
        for (int i = 0; i < count; ++i)
            result[i] = first[i];
        return result;
    }
    // Without a branch, so that all loads are under way at once.
    SURI_UNROLL
    for (int i = 0; i < count; ++i)
        result[i] = first[suri::min(i, present - 1) * view.strides()[1]];
    SURI_UNROLL
    for (int i = 1; i < count; ++i)
        result[i] = i < present ? result[i] : T{};
    return result;
}

} // namespace detail
} // namespace suri
