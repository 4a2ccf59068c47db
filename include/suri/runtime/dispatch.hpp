#pragma once

#include <suri/plan/environment.hpp>
#include <suri/runtime/device.hpp>

#include <boost/mp11/list.hpp>

namespace suri {
namespace detail {

using boost::mp11::mp_list;

/// A list of `TApi` if its header has been included by the time that `Function` is dispatched, or an empty one.
template <class TApi, class Function>
struct IfIncluded : Identity<mp_list<>> {};

template <class TApi, class Function>
    requires requires { sizeof(TApi) + sizeof(Identity<Function>); }
struct IfIncluded<TApi, Function> : Identity<mp_list<TApi>> {};

template <class Function>
using FileApis =
    boost::mp11::mp_append<typename IfIncluded<FileGpu, Function>::Type, typename IfIncluded<Cpu, Function>::Type>;

/// SURI_DEVICE, as "api:which". Both are empty if it is not set.
struct DeviceRequest {
    std::string text = environment("SURI_DEVICE");
    std::string api = normalized(std::string_view{text}.substr(0, colon()));
    std::string which = normalized(colon() == std::string_view::npos ? "" : text.c_str() + colon() + 1);
    std::string offered; ///< The APIs that were passed over.

    std::size_t colon() const { return std::string_view{text}.find(':'); }
};

/// The best is a dedicated device rather than an integrated one, then the one with the most multiprocessors.
template <class TApi>
DeviceState<TApi>* bestDevice() {
    DeviceState<TApi>* best = nullptr;
    for (DeviceState<TApi>* device = DeviceList<TApi>::get().first; device != nullptr; device = device->next) {
        DeviceProperties const& own = device->properties;
        if (best == nullptr ||
            (own.integrated != best->properties.integrated ? !own.integrated
                                                           : own.multiprocessors > best->properties.multiprocessors))
            best = device;
    }
    return best;
}

/// Null if the request is for another API, or is open and this one has no device.
template <class TApi>
DeviceState<TApi>* requestedDevice(DeviceRequest const& request) {
    if (request.text.empty())
        return bestDevice<TApi>();
    if (request.api != TApi::name)
        return nullptr;
    try {
        if (DeviceState<TApi>* best = request.which.empty() ? bestDevice<TApi>() : nullptr)
            return best;
        Index const index = request.which.empty() ? 0 : parseCount(request.which);
        if (index >= 0 && index <= 0xffff)
            return Access::stateOf(Device<TApi>{static_cast<int>(index)});
        if constexpr (requires { deviceForTarget(Identity<TApi>{}, request.which); })
            return Access::stateOf(deviceForTarget(Identity<TApi>{}, request.which));
        refuse(ErrorKind::noDevice, {"no such device: a device's number must follow the colon."});
    } catch (Error const& error) {
        refuse(ErrorKind::noDevice, {"SURI_DEVICE is \"", request.text, "\": ", error.what()});
    }
}

template <class Result, class Function>
Result dispatchTo(mp_list<>, DeviceRequest const& request, Function&) {
    if (request.text.empty())
        refuse(ErrorKind::noDevice, {"no such device: none was found for ", request.offered, "."});
    refuse(ErrorKind::noDevice, {"SURI_DEVICE is \"", request.text, "\": no such device. This program was built for ",
                                 request.offered, "; write API, API:NUMBER or cpu:TARGET."});
}

template <class Result, class TApi, class... Rest, class Function>
Result dispatchTo(mp_list<TApi, Rest...>, DeviceRequest& request, Function& function) {
    constexpr bool alike = std::is_same_v<decltype(function(std::declval<Device<TApi>&>())), Result>;
    static_assert(alike, "the function of suri::dispatch must return one type for all APIs");
    if constexpr (alike)
        if (DeviceState<TApi>* state = requestedDevice<TApi>(request)) {
            auto device = Access::make<Device<TApi>>(state);
            return function(device);
        }
    request.offered += join({request.offered.empty() ? "" : ", ", TApi::name});
    return dispatchTo<Result>(mp_list<Rest...>{}, request, function);
}

template <class First, class... Rest, class Function>
decltype(auto) dispatchAmong(mp_list<First, Rest...> apis, Function& function) {
    DeviceRequest request;
    return dispatchTo<decltype(function(std::declval<Device<First>&>()))>(apis, request, function);
}

} // namespace detail

/// Calls `function(device)` with the device that SURI_DEVICE names, or else the best one of the first API that has
/// any, and returns its result. The APIs are those given, or else this file's GPU API and the CPU.
/// Throws `ErrorKind::noDevice` rather than fall back.
template <class... Apis, class Function,
          class List = std::conditional_t<sizeof...(Apis) == 0, detail::FileApis<Function>, detail::mp_list<Apis...>>>
decltype(auto) dispatch(Function&& function) {
    constexpr bool any = !std::is_same_v<List, detail::mp_list<>>;
    static_assert(any, "suri::dispatch has no API that this file can launch on: include <suri/suri.hpp>");
    if constexpr (any)
        return detail::dispatchAmong(List{}, function);
}

} // namespace suri
