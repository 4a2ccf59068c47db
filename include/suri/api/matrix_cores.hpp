// Defines MatrixCores for the pass that is running.
#pragma once

#include <suri/kernel/matrix/warp_tile.hpp>

#if defined(SURI_DETAIL_NVIDIA_PASS)
#include <suri/api/cuda/matrix_cores.hpp>
#elif defined(SURI_DETAIL_AMD_PASS)
#include <suri/api/hip/matrix_cores.hpp>
#endif

namespace suri::detail {

#if defined(SURI_DETAIL_HOST_PASS)
using PassCores = PlainCores<MmaResultLayout>;
#endif

template <class Later>
struct MatrixCores : PassCores {};

} // namespace suri::detail
