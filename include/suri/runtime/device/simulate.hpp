#pragma once

#include <suri/api/cpu/cpu.hpp>
#include <suri/runtime/device/device.hpp>

namespace suri {
namespace detail {

DeviceState& simulatedDevice(ApiTable const& api, std::string_view name, int multiprocessors);
int defaultSimulatedMultiprocessors();

} // namespace detail

/// A CPU device with the warp width and the limits of a GPU, named as for `suri::target`. Its shared memory and new
/// buffers start poisoned. Registers, timing and weak memory order are not simulated. By default it has
/// SURI_MULTIPROCESSORS multiprocessors, or else three.
inline Device<Cpu> simulate(std::string_view name, int multiprocessors) {
    return detail::Access::make<Device<Cpu>>(&detail::simulatedDevice(detail::apiTable<Cpu>(), name, multiprocessors));
}

inline Device<Cpu> simulate(std::string_view name) {
    return simulate(name, detail::defaultSimulatedMultiprocessors());
}

} // namespace suri
