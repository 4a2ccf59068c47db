#pragma once

#include <suri/runtime/queue/queue.hpp>

namespace suri {
namespace detail {

template <class T, class TApi, Extent TExtent>
auto allocate(Queue<TApi> const& queue, Memory kind, TExtent const& extent) {
    return detail::makeBuffer<TApi, T>(Access::stateOf(queue), kind, Vec<rankOf<TExtent>>{extent});
}

} // namespace detail

/// An uninitialised buffer in the device's memory, from its pool if it has one. Throws `ErrorKind::outOfMemory`.
template <class T, class TApi, detail::Extent TExtent>
Buffer<TApi, T, detail::rankOf<TExtent>> alloc(Queue<TApi> const& queue, TExtent const& extent) {
    return detail::allocate<T>(queue, detail::Memory::device, extent);
}

/// The same in page-locked host memory, which copies asynchronously and which kernels can reach.
template <class T, class TApi, detail::Extent TExtent>
Buffer<TApi, T, detail::rankOf<TExtent>> allocPinned(Queue<TApi> const& queue, TExtent const& extent) {
    return detail::allocate<T>(queue, detail::Memory::pinned, extent);
}

/// The same in memory that moves to whichever of the host and the device touches it.
template <class T, class TApi, detail::Extent TExtent>
Buffer<TApi, T, detail::rankOf<TExtent>> allocManaged(Queue<TApi> const& queue, TExtent const& extent) {
    return detail::allocate<T>(queue, detail::Memory::managed, extent);
}

} // namespace suri
