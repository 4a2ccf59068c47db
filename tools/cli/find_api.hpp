// What the files that include an API have in common.
#pragma once

#include "devices.hpp"

#include <suri/runtime/common.hpp>
#include <suri/runtime/device/device_list.hpp>

#include <optional>
#include <stdexcept>

namespace suri::cli {

/// Launches a kernel whose threads each write their rank in the grid, and checks them.
template <detail::Api TApi, class Kernel>
void runGreeting(Device<TApi> const& device, Kernel const& kernel, bool print) {
    constexpr Index blocks = 2;
    constexpr Index threads = 4;
    Queue queue{device};
    auto ranks = queue.upload(std::vector<Index>(blocks * threads, -1));
    queue.launch(WorkDiv{blocks, threads}, kernel, print ? 1 : 0, ranks);
    std::vector<Index> const written = queue.download(ranks);
    for (Index rank = 0; rank < blocks * threads; ++rank)
        if (written[rank] != rank)
            throw std::runtime_error{detail::join({"thread ", rank, " of the grid wrote ", written[rank], "."})};
}

template <detail::Api TApi>
FoundApi findApi(FoundApi::Test test) {
    FoundApi api{TApi::name, {}, detail::DeviceList::of(detail::apiTable<TApi>()).whyNone, test};
    for (Device<TApi> const& device : devices<TApi>())
        api.devices.push_back(device.properties());
    return api;
}

/// Nothing if the command was built without Khronos's headers.
std::optional<FoundApi> findOpenCl();

} // namespace suri::cli
