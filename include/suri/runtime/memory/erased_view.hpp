// A view without its types, for the runtime.
#pragma once

#include <suri/runtime/memory/viewable.hpp>

namespace suri::detail {

struct ErasedView {
    void const* data;
    IndexSpan extent;
    IndexSpan strides;
    Index elementBytes;
    WeakAllocation allocation; ///< Null unless the view is a buffer's.
};

/// The result refers to the last two arguments, which last until the end of the caller's expression.
template <EitherView TView>
SURI_DETAIL_INLINE ErasedView erased(TView const& view, Vec<TView::rank>&& extent = {},
                                     Vec<TView::rank>&& strides = {}) {
    extent = view.extent();
    strides = view.strides();
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the elements may be pointers.
    return {view.data(), extent, strides, Index{sizeof(typename TView::Element)}, detail::allocationOf(view)};
}

/// Whether the two share a byte. It is exact.
bool overlap(ErasedView const& a, ErasedView const& b);

/// Throws `ErrorKind::invalidArgument` if elements of the view may share memory. `writer` starts the message.
void requireDistinctElements(char const* writer, ErasedView const& view);

} // namespace suri::detail

namespace suri {

/// Whether two views share a byte. It is exact, whatever their strides.
template <detail::EitherView A, detail::EitherView B>
bool overlap(A const& a, B const& b) {
    return detail::overlap(detail::erased(a), detail::erased(b));
}

} // namespace suri
