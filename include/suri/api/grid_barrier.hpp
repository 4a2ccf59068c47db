// The vendors' grid barriers. Their header doubles nvcc's time, so only <suri/cooperative.hpp> includes this one.
#pragma once

#include <suri/kernel/group.hpp>

#if defined(__HIPCC_RTC__)
// hipRTC 5 has no cooperative groups. This is the device library's barrier, which theirs calls.
extern "C" __device__ __attribute__((convergent)) void __ockl_grid_sync(); // NOLINT
#elif defined(SURI_DETAIL_AMD_COMPILER)
#include <hip/hip_cooperative_groups.h>
#elif defined(SURI_DETAIL_NVIDIA_COMPILER)
#include <cooperative_groups.h>
#endif

namespace suri::detail {

/// The CPU has a barrier of its own, but asks for this type too: a file that builds there must build for a GPU.
template <class Thread>
struct GridBarrier {
#if defined(__HIPCC_RTC__)
    __device__ SURI_DETAIL_INLINE static void sync() { __ockl_grid_sync(); }
#elif defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
    /// A grid that fits a cluster is launched as one, and a single block is one anyway.
    __device__ SURI_DETAIL_INLINE static void sync() {
        unsigned clusterBlocks = 0;
        asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(clusterBlocks));
        if (clusterBlocks == gridDim.x * gridDim.y * gridDim.z)
            asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" : : : "memory");
        else
            cooperative_groups::this_grid().sync();
    }
#elif defined(SURI_DETAIL_GPU_COMPILER)
    __device__ SURI_DETAIL_INLINE static void sync() { cooperative_groups::this_grid().sync(); }
#endif
};

} // namespace suri::detail
