#pragma once

#include <suri/api/opencl/opencl.hpp>
#include <suri/runtime/device/device.hpp>

namespace suri {

/// One vendor's implementation of OpenCL.
struct OpenClPlatform {
    std::string name;
    std::string vendor;
    std::string version;
};

/// The platform that offers this device.
inline OpenClPlatform platformOf(Device<OpenCl> const& device) {
    detail::OpenClDevice const& native = detail::OpenClDevices::at(device.index());
    return {native.platformText(CL_PLATFORM_NAME), native.platformText(CL_PLATFORM_VENDOR),
            native.platformText(CL_PLATFORM_VERSION)};
}

} // namespace suri
