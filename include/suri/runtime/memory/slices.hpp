// `slice` and `transposed` of buffers and their views, which go on knowing their buffer.
#pragma once

#include <suri/runtime/memory/buffer.hpp>

namespace suri {
namespace detail {

inline void requireSlice(int axis, Index index, IndexSpan extent) {
    if (index < 0 || index >= extent[axis])
        refuse(ErrorKind::invalidArgument,
               {"the slice ", index, " on axis ", axis, " is outside the extent ", extent, "."});
}

} // namespace detail

/// Throws `ErrorKind::invalidArgument` unless the index lies within the view.
template <int axis, class TApi, class T, int N, class TView>
SURI_FN auto slice(BufferView<TApi, T, N, TView> const& view, Index index, detail::SourceLine where = {}) {
    SURI_DETAIL_ON_HOST(detail::requireSlice(axis, index, view.extent()));
    return detail::ofSameBuffer(view, suri::slice<axis>(static_cast<TView const&>(view), index, where));
}

template <int axis, class TBuffer>
    requires detail::isBuffer<std::remove_cvref_t<TBuffer>>
auto slice(TBuffer&& buffer, Index index) {
    return suri::slice<axis>(buffer.view(), index);
}

template <class TApi, class T, int N, class TView>
SURI_FN StridedBufferView<TApi, T, N> transposed(BufferView<TApi, T, N, TView> const& view) {
    return detail::ofSameBuffer(view, suri::transposed(static_cast<TView const&>(view)));
}

template <class TBuffer>
    requires detail::isBuffer<std::remove_cvref_t<TBuffer>>
auto transposed(TBuffer&& buffer) {
    return suri::transposed(buffer.view());
}

} // namespace suri
