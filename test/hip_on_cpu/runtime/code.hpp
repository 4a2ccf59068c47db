#pragma once

#include "device/dispatch.hpp"

namespace hip_on_cpu {

/// The kernel whose stub on the host is `function`, for a device. Loads its file's code at the first call.
Kernel const& kernelOf(void const* function, int device);

} // namespace hip_on_cpu
