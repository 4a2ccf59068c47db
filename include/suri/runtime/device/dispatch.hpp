#pragma once

#include <suri/runtime/device/device.hpp>

#include <utility>

namespace suri {
namespace detail {

template <class TApi>
bool isOf(DeviceState const& device) {
    return isSame<TApi, Any> || apiOf(device).isOf(TApi::name);
}

/// `device` is of one of the APIs.
template <class Result, class TApi, class... Rest, class Function>
Result callWithTyped(ApiList<TApi, Rest...>, DeviceState& device, Function& function) {
    constexpr bool alike = isSame<decltype(function(std::declval<Device<TApi>&>())), Result>;
    static_assert(alike, "the function of suri::dispatch must return one type for all APIs");
    if constexpr (sizeof...(Rest) > 0)
        if (!detail::isOf<TApi>(device))
            return detail::callWithTyped<Result>(ApiList<Rest...>{}, device, function);
    if constexpr (alike) {
        auto typed = Access::make<Device<TApi>>(&device);
        return function(typed);
    } else {
        __builtin_trap();
    }
}

template <class Own, class First, class... Rest, class Function>
decltype(auto) dispatchAmong(ApiList<First, Rest...> apis, Function& function) {
    constexpr bool any = OneOf<Any, First, Rest...>;
    DeviceState& device = detail::chooseDevice(TablesOf{Conditional<any, Own, ApiList<First, Rest...>>{}, any});
    return detail::callWithTyped<decltype(function(std::declval<Device<First>&>()))>(apis, device, function);
}

} // namespace detail

/// Calls `function(device)` with the device that SURI_DEVICE names, or else the best one of the first API that has
/// any, and returns its result. The APIs are those given, or else this file's GPU API and the CPU.
/// Throws `ErrorKind::noDevice` rather than fall back.
template <class... Apis, class Function, class Own = detail::FileApis<Function>>
decltype(auto) dispatch(Function&& function) {
    using List = detail::Conditional<sizeof...(Apis) == 0, Own, detail::ApiList<Apis...>>;
    static_assert(List::size > 0, "suri::dispatch has no API that this file can launch on: include <suri/suri.hpp>");
    if constexpr (List::size > 0)
        return detail::dispatchAmong<Own>(List{}, function);
}

} // namespace suri
