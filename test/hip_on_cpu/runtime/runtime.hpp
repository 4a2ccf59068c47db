// What the parts of the stand-in for HIP's runtime share. Its state is never destroyed, since streams outlast `main`.
#pragma once

#pragma GCC visibility push(default)
#include <hip/hip_runtime_api.h>
#pragma GCC visibility pop

#include <cstddef>

namespace hip_on_cpu {

/// A small GPU, with the real one's figures for a compute unit (CDNA) or a work-group processor (RDNA).
struct Gpu {
    char const* architecture;
    unsigned waveWidth;
    unsigned wavesPerSimd;
    unsigned registersPerSimd; ///< For each lane.
    unsigned registerGranule;
    unsigned ldsBytesPerUnit;
    unsigned barriersPerUnit; ///< Each block of several waves needs one.
    bool hasPools;            ///< One has and one has not, so that both of Suri's ways to allocate run.

    static constexpr unsigned units = 4;
    static constexpr unsigned simdsPerUnit = 4;
    static constexpr unsigned maxThreadsPerBlock = 1024;
    static constexpr unsigned ldsBytesPerBlock = 64 * 1024;
    static constexpr std::size_t memoryBytes = std::size_t{2} << 30;
};

inline constexpr int deviceCount = 2;
inline constexpr Gpu gpus[deviceCount] = {{"gfx942", 64, 8, 512, 8, 64 * 1024, 16, true},
                                          {"gfx1100", 32, 16, 1536, 24, 128 * 1024, 32, false}};

inline thread_local int currentDevice = 0;
inline thread_local hipError_t lastError = hipSuccess;

struct Refusal {
    hipError_t status;
};

inline void require(bool condition, hipError_t otherwise) {
    if (!condition)
        throw Refusal{otherwise};
}

inline Gpu const& gpuOf(int device) {
    require(device >= 0 && device < deviceCount, hipErrorInvalidDevice);
    return gpus[device];
}

/// The body of an entry point.
hipError_t call(auto const& body) {
    try {
        body();
        return hipSuccess;
    } catch (Refusal const& refusal) {
        return lastError = refusal.status;
    }
}

} // namespace hip_on_cpu
