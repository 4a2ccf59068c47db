// The address by which the host queries and launches a GPU kernel.
#pragma once

#include <suri/api/api.hpp>
#include <suri/api/gpu/gpu_kernel.hpp>

namespace suri::detail {

template <class Kernel, class TConfig, class... Args>
struct GpuEntryPoint {
    using Thread = GpuThread<Kernel, TConfig, Args...>;
    using Accessor = Acc<Thread>;

#if defined(SURI_DETAIL_NVIDIA_COMPILER)
    static constexpr bool hiddenFromHost = true;

    /// nvcc hides a kernel's code from the host's compiler, which must instantiate it to leave the notes of its usage.
    /// Naming this function has it do so. It still cannot see into `__device__` functions.
    SURI_DETAIL_EITHER_SIDE
    SURI_FN static void showToHost(Kernel const& kernel, Accessor const& acc, Args const&... args) {
        kernel(acc, args...);
    }
#endif

    static void const* address() {
        if constexpr (Named<Kernel>)
            return reinterpret_cast<void const*>(KernelName<Kernel>::template entry<TConfig, Args...>());
        else
            return reinterpret_cast<void const*>(&gpuKernel<Kernel, TConfig, Args...>);
    }
};

#if defined(SURI_DETAIL_NVIDIA_COMPILER)
template <class Kernel, class TConfig, class... Args>
struct EntryPoint<Cuda, Kernel, TConfig, Args...> : GpuEntryPoint<Kernel, TConfig, Args...> {
    static void const* address() {
        static SymbolInModule<decltype(cudaGetFuncBySymbol)> const place{
            GpuEntryPoint<Kernel, TConfig, Args...>::address(), cudaGetFuncBySymbol};
        return &place;
    }
};
#endif

#if defined(SURI_DETAIL_FILE_API_HIP)
template <class Kernel, class TConfig, class... Args>
struct EntryPoint<Hip, Kernel, TConfig, Args...> : GpuEntryPoint<Kernel, TConfig, Args...> {};
#endif

} // namespace suri::detail
