// HIP has a second set of calls for code that was loaded at run time.
#pragma once

#include <suri/api/vendor.hpp>

#if !defined(__HIP_PLATFORM_AMD__) && !defined(__HIP_PLATFORM_NVIDIA__)
#define __HIP_PLATFORM_AMD__ // NOLINT: HIP's headers ask a host compiler for one.
#endif
#include <dlfcn.h>
#include <hip/hip_runtime_api.h>

namespace suri::detail {

/// AMD's newer runtimes take one off the size, and so report -1 for none.
constexpr Index constantBytesOf(Index reported) {
    return suri::max(reported, Index{0});
}

/// A table, so that only a program which loads code links these. On HIP's NVIDIA platform they need libcuda.
struct HipModuleCalls {
    using Launch = hipError_t (*)(hipFunction_t, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                                  hipStream_t, void**);

    hipError_t (*occupancy)(int*, hipFunction_t, int, std::size_t) = nullptr;
    hipError_t (*allowDynamicShared)(hipFunction_t, Index) = nullptr;
    Launch launch = nullptr;
    Launch launchCooperative = nullptr; ///< HIP 5.2 has none.
};

struct HipFunction {
    void const* entry = nullptr;
    HipModuleCalls const* module = nullptr; ///< Null for a kernel that came with the program.
    hipFunction_t inModule = nullptr;

    hipError_t launchWith(HipModuleCalls::Launch launch, hipStream_t stream, LaunchConfig const& config,
                          void** parameters) const {
        auto const blocks = toDim3<dim3>(config.blocks);
        auto const threads = toDim3<dim3>(config.threads);
        return launch(inModule, blocks.x, blocks.y, blocks.z, threads.x, threads.y, threads.z,
                      toUnsigned(config.dynamicSharedBytes), stream, parameters);
    }
};

class HipModule {
public:
    static hipError_t load(void const* image, char const* symbol, void*& handle, HipFunction& function,
                           KernelAttributes& attributes) {
        static HipModuleCalls const calls = findCalls();
        hipModule_t loaded = nullptr;
        hipError_t status = hipModuleLoadData(&loaded, image);
        if (status != hipSuccess)
            return status;
        handle = loaded;
        function.module = &calls;
        status = hipModuleGetFunction(&function.inModule, loaded, symbol);
        auto const read = [&status, &function](auto attribute) {
            int value = 0;
            if (status == hipSuccess)
                status = hipFuncGetAttribute(&value, attribute, function.inModule);
            return value;
        };
        attributes.registers = read(HIP_FUNC_ATTRIBUTE_NUM_REGS);
        attributes.staticSharedBytes = read(HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
        attributes.constantBytes = constantBytesOf(read(HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES));
        attributes.localBytes = read(HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES);
        attributes.maxThreadsPerBlock = read(HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
        attributes.isaVersion = read(HIP_FUNC_ATTRIBUTE_BINARY_VERSION);
        return status;
    }

private:
    static HipModuleCalls findCalls() {
        HipModuleCalls calls;
        calls.occupancy = hipModuleOccupancyMaxActiveBlocksPerMultiprocessor;
        calls.launch = [](auto... arguments) { return hipModuleLaunchKernel(arguments..., nullptr); };
#if defined(__HIP_PLATFORM_NVIDIA__)
        calls.allowDynamicShared = [](hipFunction_t function, Index bytes) {
            return hipCUResultTohipError(
                cuFuncSetAttribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, static_cast<int>(bytes)));
        };
        calls.launchCooperative = [](auto... arguments) {
            return hipCUResultTohipError(cuLaunchCooperativeKernel(arguments...));
        };
#else
        calls.launchCooperative =
            reinterpret_cast<HipModuleCalls::Launch>(dlsym(RTLD_DEFAULT, "hipModuleLaunchCooperativeKernel"));
#endif
        return calls;
    }
};

} // namespace suri::detail
