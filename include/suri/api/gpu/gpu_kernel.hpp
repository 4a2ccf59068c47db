// The entry point of every kernel on CUDA and HIP.
#pragma once

#include <suri/api/gpu/gpu_thread.hpp>
#include <suri/api/intrinsics.hpp>

#if defined(SURI_DETAIL_FILE_API_CUDA) && !defined(SURI_DETAIL_GPU_RTC)
#include <suri/api/cuda/apart_thread.hpp>
#endif

namespace suri {
namespace detail {

/// The body that `gpuKernel` and the named entry points share.
template <class Kernel, class TConfig, class... Args>
__device__ SURI_DETAIL_INLINE void runGpuThread(Kernel const& kernel, TConfig const& config, Args const&... args) {
    using Thread = GpuThread<Kernel, TConfig, Args...>;
    Thread::Lanes::followEarlierKernel(config.handover, EndsSoon<Kernel>);
    Thread const thread{config};
    if constexpr (InitializesShared<Kernel>) {
        if (thread.threadRank() == 0)
            constructShared<Kernel>(thread.shared());
        Thread::Lanes::syncBlock();
    }
    Acc<Thread> const acc{thread};
    kernel(acc, args...);
}

} // namespace detail

/// What profilers show for a kernel without SURI_KERNEL_NAME.
template <class Kernel, class TConfig, class... Args>
__global__ void SURI_DETAIL_LAUNCH_BOUNDS(Kernel) gpuKernel(Kernel kernel, TConfig config, Args... args) {
    detail::runGpuThread(kernel, config, args...);
}

} // namespace suri
