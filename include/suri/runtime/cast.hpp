// From the `Any` form of a handle back to the typed one.
#pragma once

#include <suri/runtime/device/dispatch.hpp>
#include <suri/runtime/memory/buffer.hpp>

namespace suri {
namespace detail {

/// A device, queue, event, graph, buffer or buffer's view.
template <class T>
concept ApiHandle = requires { typename T::Api; };

/// Null for an empty buffer.
template <ApiHandle THandle>
DeviceState* deviceOfHandle(THandle const& handle) {
    if constexpr (isSame<THandle, Device<typename THandle::Api>>)
        return Access::stateOf(handle);
    else if constexpr (isBuffer<THandle> || isBufferView<THandle>)
        return detail::deviceOf(Access::stateOf(handle));
    else
        return detail::deviceOf(Access::stateOf(handle).object);
}

template <class TApi, class THandle>
void requireApi(THandle const& handle) {
    if (DeviceState const* const device = detail::deviceOfHandle(handle);
        device != nullptr && !detail::isOf<TApi>(*device))
        detail::refuse(ErrorKind::invalidArgument,
                       {"suri::as was asked for the ", TApi::name, " form of a handle of ", apiOf(*device).name, ":",
                        indexOf(*device), ". Ask suri::isOn first."});
}

} // namespace detail

/// Whether a device, queue, event, graph, buffer or buffer's view is of that API. An empty buffer is of every API.
template <class TApi, detail::ApiHandle THandle>
bool isOn(THandle const& handle) {
    detail::DeviceState const* const device = detail::deviceOfHandle(handle);
    return device == nullptr || detail::isOf<TApi>(*device);
}

/// The same device, queue, event or graph as one of `TApi`. Throws `ErrorKind::invalidArgument` unless it `isOn` that.
template <class TApi, template <class> class THandle, class From>
    requires detail::ApiHandle<THandle<From>>
THandle<TApi> as(THandle<From> const& handle) {
    detail::requireApi<TApi>(handle);
    return detail::Access::make<THandle<TApi>>(detail::Access::stateOf(handle));
}

/// The same for a buffer's view.
template <class TApi, class From, class T, int N, class TView>
BufferView<TApi, T, N, TView> as(BufferView<From, T, N, TView> const& view) {
    detail::requireApi<TApi>(view);
    return detail::Access::make<BufferView<TApi, T, N, TView>>(view, detail::Access::stateOf(view));
}

/// The same for a buffer, which it leaves empty unless it throws.
template <class TApi, class From, class T, int N>
Buffer<TApi, T, N> as(Buffer<From, T, N>&& buffer) {
    detail::requireApi<TApi>(buffer);
    return detail::Access::make<Buffer<TApi, T, N>>(std::move(buffer));
}

/// Only there to explain itself.
template <class TApi, class From, class T, int N>
BufferView<TApi, T, N> as(Buffer<From, T, N> const&) {
    static_assert(sizeof(T) == 0, "a buffer cannot be copied: give suri::as buffer.view(), or std::move(buffer)");
    return {};
}

} // namespace suri
