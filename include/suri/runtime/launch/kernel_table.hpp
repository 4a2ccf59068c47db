#pragma once

#include <suri/profile/kernel_table.hpp>
#include <suri/runtime/device/device.hpp>

#include <list>

namespace suri {
namespace detail {

std::list<KernelRow> kernelRows(DeviceState& device);

} // namespace detail

/// Every kernel that the program can launch on `device`, whether it has yet or not, by module and name. This loads
/// them all. One that was not built for the device's architecture has no figures.
template <class TApi>
std::vector<KernelRow> kernelTable(Device<TApi> const& device) {
    std::list<KernelRow> const found = detail::kernelRows(*detail::Access::stateOf(device));
    std::vector<KernelRow> rows(found.begin(), found.end());
    detail::sortRows(rows);
    return rows;
}

} // namespace suri
