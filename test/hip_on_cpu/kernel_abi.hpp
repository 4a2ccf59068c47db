// What retargeted device code and the stand-in for HIP's runtime agree on.
#pragma once

#include <cstdint>

namespace hip_on_cpu {

/// Set in every address of device memory. No address of the host has it, so the host faults on one; a kernel clears it
/// at each access.
inline constexpr std::uintptr_t deviceBit = std::uintptr_t{1} << 60;

inline constexpr unsigned stackBytes = 256 * 1024; ///< Of a lane. A kernel's frame may take half.
inline constexpr unsigned ldsAlignment = 4096;     ///< Of a block's LDS, which on a GPU starts at address 0.

/// Exported under each kernel's name.
struct KernelCode {
    void (*run)(void const* kernargs); ///< For one lane.
    std::uint32_t dynamicLdsOffset;
    std::uint32_t suspends; ///< Whether a lane may wait for others, and so needs a stack of its own.
};

} // namespace hip_on_cpu
