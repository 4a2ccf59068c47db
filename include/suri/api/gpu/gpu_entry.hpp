// The address by which the host queries and launches a GPU kernel.
#pragma once

#include <suri/api/api.hpp>
#include <suri/api/gpu/gpu_kernel.hpp>

#include <utility>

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
using CudaSymbol = SymbolInModule<decltype(cudaGetFuncBySymbol)>;

template <int... architectures>
inline constexpr int newestOf = [] {
    int newest = 0;
    ((newest = suri::max(newest, architectures)), ...);
    return newest;
}();

template <class Kernel, class TConfig, class... Args>
struct EntryPoint<Cuda, Kernel, TConfig, Args...> : GpuEntryPoint<Kernel, TConfig, Args...> {
    static void const* address() {
        static CudaSymbol const place{GpuEntryPoint<Kernel, TConfig, Args...>::address(), cudaGetFuncBySymbol,
                                      newestOf<__CUDA_ARCH_LIST__>};
        return &place;
    }
};
#endif

#if defined(SURI_DETAIL_FILE_API_CUDA)
template <>
struct ApartEntryPoint<Cuda> {
    static constexpr bool exists = true;

    /// Of the entry point that takes so many words; null if there is none.
    template <class Kernel, class TConfig, int words>
    static void const* address() {
        static CudaSymbol const place{symbol<Kernel, TConfig>(std::make_integer_sequence<int, words>{}),
                                      cudaGetFuncBySymbol, newestOf<__CUDA_ARCH_LIST__>};
        return place.symbol != nullptr ? &place : nullptr;
    }

private:
    template <int>
    struct Byte : Identity<char> {};

    template <class Kernel, class TConfig, int... words>
    static void const* symbol(std::integer_sequence<int, words...>) {
        if constexpr (Named<Kernel>)
            return KernelName<Kernel>::template untypedEntry<TConfig, unsigned char const*,
                                                             typename Byte<words>::Type* __restrict__...>();
        else
            return reinterpret_cast<void const*>(
                &gpuKernel<Kernel, TConfig, unsigned char const*, typename Byte<words>::Type* __restrict__...>);
    }
};
#endif

#if defined(SURI_DETAIL_FILE_API_HIP)
template <class Kernel, class TConfig, class... Args>
struct EntryPoint<Hip, Kernel, TConfig, Args...> : GpuEntryPoint<Kernel, TConfig, Args...> {};
#endif

} // namespace suri::detail
