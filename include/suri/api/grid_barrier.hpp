// The barrier of a cooperative grid. The vendors' header for theirs would double nvcc's time.
#pragma once

#include <suri/kernel/atomic.hpp>
#include <suri/kernel/group.hpp>

#if defined(SURI_DETAIL_AMD_COMPILER)
// The device library's, which HIP's cooperative groups call.
extern "C" __device__ __attribute__((convergent)) void __ockl_grid_sync(); // NOLINT
#endif

namespace suri::detail {

/// The CPU has a barrier of its own, but asks for this type too: a file that builds there must build for a GPU.
template <class Thread>
struct GridBarrier {
#if defined(SURI_DETAIL_AMD_COMPILER)
    __device__ SURI_DETAIL_INLINE static void sync(Thread const&) { __ockl_grid_sync(); }
#elif defined(SURI_DETAIL_NVIDIA_COMPILER)
    __device__ SURI_DETAIL_INLINE static void sync(Thread const& thread) {
        unsigned const blocks = gridDim.x * gridDim.y * gridDim.z;
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
        // A grid that fits a cluster is launched as one, and a single block is one anyway.
        unsigned clusterBlocks = 0;
        asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(clusterBlocks));
        if (clusterBlocks == blocks) {
            asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" : : : "memory");
            return;
        }
#endif
        __syncthreads();
        if (thread.threadRank() == 0)
            meetOtherBlocks(*reinterpret_cast<unsigned*>(thread.config().gridScratch), blocks, thread.blockRank() == 0);
        __syncthreads();
    }

private:
    /// The arrivals add up to 2^31. So the last flips the top bit, and leaves the others 0 for a grid of any size.
    __device__ SURI_DETAIL_INLINE static void meetOtherBlocks(unsigned& counter, unsigned blocks, bool isFirst) {
        constexpr unsigned phase = 1U << 31;
        unsigned const own = isFirst ? phase - (blocks - 1) : 1;
        unsigned before = 0;
        asm volatile("atom.acq_rel.gpu.global.add.u32 %0, [%1], %2;"
                     : "=r"(before)
                     : "l"(__cvta_generic_to_global(&counter)), "r"(own)
                     : "memory");
        for (unsigned now = before + own; ((now ^ before) & phase) == 0;)
            now = suri::atomicLoad(counter, Order::acquire);
    }
#endif
};

} // namespace suri::detail
