// Devices and errors.

#include "runtime/runtime.hpp"

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <utility>

using namespace hip_on_cpu;

hipError_t hipRuntimeGetVersion(int* runtimeVersion) {
    return call([&] { *runtimeVersion = HIP_VERSION; });
}

hipError_t hipGetDeviceCount(int* count) {
    char const* const visible = std::getenv("HIP_VISIBLE_DEVICES");
    return call([&] {
        require(visible == nullptr || std::string_view{visible} != "-1", hipErrorNoDevice);
        *count = deviceCount;
    });
}

hipError_t hipGetDevice(int* deviceId) {
    return call([&] { *deviceId = currentDevice; });
}

hipError_t hipSetDevice(int deviceId) {
    return call([&] { currentDevice = static_cast<int>(&gpuOf(deviceId) - gpus); });
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t* prop, int deviceId) {
    return call([&] {
        Gpu const& gpu = gpuOf(deviceId);
        *prop = {};
        std::snprintf(prop->name, sizeof prop->name, "%s on the host", gpu.architecture);
        std::snprintf(prop->gcnArchName, sizeof prop->gcnArchName, "%s:xnack-", gpu.architecture);
        prop->totalGlobalMem = Gpu::memoryBytes;
        prop->sharedMemPerBlock = prop->maxSharedMemoryPerMultiProcessor = Gpu::ldsBytesPerBlock;
        prop->warpSize = static_cast<int>(gpu.waveWidth);
        prop->maxThreadsPerBlock = Gpu::maxThreadsPerBlock;
        prop->maxThreadsPerMultiProcessor = static_cast<int>(Gpu::simdsPerUnit * gpu.wavesPerSimd * gpu.waveWidth);
        std::ranges::fill(prop->maxThreadsDim, Gpu::maxThreadsPerBlock);
        std::ranges::fill(prop->maxGridSize, 65536);
        prop->maxGridSize[0] = 0x7fff'ffff;
        prop->multiProcessorCount = Gpu::units;
        prop->cooperativeLaunch = prop->managedMemory = 1;
    });
}

hipError_t hipDeviceGetAttribute(int* pi, hipDeviceAttribute_t attr, int deviceId) {
    return call([&] {
        require(attr == hipDeviceAttributeMemoryPoolsSupported, hipErrorNotSupported);
        *pi = gpuOf(deviceId).hasPools ? 1 : 0;
    });
}

hipError_t hipPeekAtLastError() {
    return lastError;
}

hipError_t hipGetLastError() {
    return std::exchange(lastError, hipSuccess);
}

char const* hipGetErrorName(hipError_t hip_error) { // NOLINT(readability-identifier-naming): HIP's name.
#define NAME(status)                                                                                                   \
    case status:                                                                                                       \
        return #status
    switch (hip_error) {
        NAME(hipSuccess);
        NAME(hipErrorInvalidValue);
        NAME(hipErrorOutOfMemory);
        NAME(hipErrorInvalidConfiguration);
        NAME(hipErrorInvalidDeviceFunction);
        NAME(hipErrorNoDevice);
        NAME(hipErrorInvalidDevice);
        NAME(hipErrorInvalidHandle);
        NAME(hipErrorIllegalState);
        NAME(hipErrorNotReady);
        NAME(hipErrorLaunchFailure);
        NAME(hipErrorCooperativeLaunchTooLarge);
        NAME(hipErrorNotSupported);
        NAME(hipErrorStreamCaptureUnsupported);
        NAME(hipErrorStreamCaptureInvalidated);
        NAME(hipErrorStreamCaptureIsolation);
        NAME(hipErrorCapturedEvent);
    default:
        return "hipErrorUnknown";
    }
#undef NAME
}

char const* hipGetErrorString(hipError_t hipError) {
    return hipGetErrorName(hipError);
}
