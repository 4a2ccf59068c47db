// What differs between CUDA and HIP in the baselines.
#pragma once

#if defined(__HIP__)
#include <suri/hip.hpp>
#define VENDOR(name) hip##name
#define VENDOR_PREFIX "hip"
#else
#include <suri/cuda.hpp>
#define VENDOR(name) cuda##name
#define VENDOR_PREFIX "cuda"
#endif

#include <string>

namespace bench {

#if defined(__HIP__)

using Gpu = suri::Hip;

// For device code. HIP 7's warpSize is no constant.
#if defined(__GFX9__)
inline constexpr int warpWidth = 64;
#else
inline constexpr int warpWidth = 32;
#endif

template <class T>
__device__ __forceinline__ T shuffleDown(T value, int distance) {
    return __shfl_down(value, distance);
}

template <class T>
__device__ __forceinline__ T shuffleUp(T value, int distance) {
    return __shfl_up(value, distance);
}

inline std::string toolkit() {
    return "HIP " + std::to_string(HIP_VERSION_MAJOR) + "." + std::to_string(HIP_VERSION_MINOR);
}

#else

using Gpu = suri::Cuda;

inline constexpr int warpWidth = 32;

template <class T>
__device__ __forceinline__ T shuffleDown(T value, int distance) {
    return __shfl_down_sync(~0U, value, distance);
}

template <class T>
__device__ __forceinline__ T shuffleUp(T value, int distance) {
    return __shfl_up_sync(~0U, value, distance);
}

inline std::string toolkit() {
    return "CUDA " + std::to_string(CUDART_VERSION / 1000) + "." + std::to_string(CUDART_VERSION % 1000 / 10);
}

#endif

} // namespace bench
