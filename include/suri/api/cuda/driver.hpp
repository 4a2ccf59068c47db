// The few calls of CUDA's driver that Suri makes. They are looked up through the runtime, so a program links no
// libcuda and starts on a machine without one. A launch through them skips the runtime's look-up of the kernel.
#pragma once

#include <suri/core/macros.hpp>

#include <cuda_runtime_api.h>

struct CUctx_st;

namespace suri::detail {

struct CudaDriver {
    /// The driver's codes have the runtime's values.
    using Result = cudaError_t;

    /// CUfunction_attribute
    enum class Attribute : int {
        maxThreadsPerBlock = 0,
        staticSharedBytes = 1,
        constantBytes = 2,
        localBytes = 3,
        registers = 4,
        ptxVersion = 5,
        binaryVersion = 6,
        maxDynamicSharedBytes = 8
    };

    /// CUlaunchConfig. Its attributes have the layout of the runtime's.
    struct LaunchConfig {
        dim3 blocks;
        dim3 threads;
        unsigned dynamicSharedBytes;
        cudaStream_t stream;
        cudaLaunchAttribute* attributes;
        unsigned attributeCount;
    };

    Result (*getDevice)(int*, int) = nullptr;
    Result (*retainPrimaryContext)(CUctx_st**, int) = nullptr;
    Result (*getContext)(CUctx_st**) = nullptr;
    Result (*setContext)(CUctx_st*) = nullptr;
    Result (*getAttribute)(int*, Attribute, cudaFunction_t) = nullptr;
    Result (*setAttribute)(cudaFunction_t, Attribute, int) = nullptr;
    Result (*occupancy)(int*, cudaFunction_t, int, size_t) = nullptr;
    Result (*clusterBlocks)(int*, cudaFunction_t, LaunchConfig const*) = nullptr;
    Result (*launch)(LaunchConfig const*, cudaFunction_t, void**, void**) = nullptr;
    Result (*captureInfo)(cudaStream_t, cudaStreamCaptureStatus*, unsigned long long*, cudaGraph_t*,
                          cudaGraphNode_t const**, size_t*) = nullptr;
    Result (*swapCaptureMode)(int*) = nullptr;
    Result (*loadModule)(void**, void const*) = nullptr;
    Result (*unloadModule)(void*) = nullptr;
    Result (*findFunction)(cudaFunction_t*, void*, char const*) = nullptr;

    int version = 0; ///< 12030 for 12.3.

    /// Of the first look-up that failed.
    cudaError_t status = cudaSuccess;

    static CudaDriver const& get() {
        static CudaDriver const driver;
        return driver;
    }

private:
    CudaDriver() {
        status = cudaDriverGetVersion(&version);
        find("cuDeviceGet", getDevice);
        find("cuDevicePrimaryCtxRetain", retainPrimaryContext);
        find("cuCtxGetCurrent", getContext);
        find("cuCtxSetCurrent", setContext);
        find("cuFuncGetAttribute", getAttribute);
        find("cuFuncSetAttribute", setAttribute);
        find("cuOccupancyMaxActiveBlocksPerMultiprocessor", occupancy);
        find("cuOccupancyMaxPotentialClusterSize", clusterBlocks);
        find("cuLaunchKernelEx", launch);
        find("cuStreamGetCaptureInfo", captureInfo);
        find("cuThreadExchangeStreamCaptureMode", swapCaptureMode);
        find("cuModuleLoadData", loadModule);
        find("cuModuleUnload", unloadModule);
        find("cuModuleGetFunction", findFunction);
    }

    template <class Function>
    SURI_DETAIL_INLINE void find(char const* symbol, Function*& function) {
        function = reinterpret_cast<Function*>(addressOf(symbol));
    }

    void* addressOf(char const* symbol) {
        void* address = nullptr;
        if (status != cudaSuccess)
            return nullptr;
#if CUDART_VERSION >= 12050
        // The signatures above are those of 12.0.
        status = cudaGetDriverEntryPointByVersion(symbol, &address, 12000, cudaEnableDefault);
#else
        status = cudaGetDriverEntryPoint(symbol, &address, cudaEnableDefault);
#endif
        if (status == cudaSuccess && address == nullptr)
            status = cudaErrorInsufficientDriver;
        return address;
    }
};

} // namespace suri::detail
