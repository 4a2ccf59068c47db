// The vendors' grid barriers. Their header doubles nvcc's time, so only <suri/cooperative.hpp> includes this one.
#pragma once

#include <suri/kernel/group.hpp>

#if defined(SURI_DETAIL_AMD_COMPILER)
#include <hip/hip_cooperative_groups.h>
#elif defined(SURI_DETAIL_NVIDIA_COMPILER)
#include <cooperative_groups.h>
#endif

namespace suri::detail {

/// The CPU has a barrier of its own, but asks for this type too: a file that builds there must build for a GPU.
template <class Thread>
struct GridBarrier {
#if defined(SURI_DETAIL_GPU_COMPILER)
    __device__ SURI_DETAIL_INLINE static void sync() { cooperative_groups::this_grid().sync(); }
#endif
};

} // namespace suri::detail
