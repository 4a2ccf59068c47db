// One launch of a kernel, run by the calling thread.
#pragma once

#include "kernel_abi.hpp"

#include <array>
#include <cstddef>
#include <string>
#include <vector>

namespace hip_on_cpu {

using Extent = std::array<std::uint32_t, 3>; ///< x, y, z

/// A kernel for one architecture. All but `code` is from AMD's metadata.
struct Kernel {
    struct Argument {
        unsigned offset;
        unsigned bytes;
    };

    std::string name;
    KernelCode const* code = nullptr;
    int registers = 0;
    unsigned ldsBytes = 0;
    unsigned privateBytes = 0;
    unsigned maxThreads = 0;
    bool usesHostcall = false;
    std::vector<Argument> arguments;
};

struct alignas(256) KernargLine {
    std::byte bytes[256];
};

struct Dispatch {
    Kernel const* kernel;
    unsigned waveWidth;
    Extent blocks;
    Extent threads;
    std::size_t dynamicLdsBytes;
    bool cooperative;
    std::vector<KernargLine> kernargs;

    unsigned threadCount() const { return threads[0] * threads[1] * threads[2]; }
    std::uint64_t blockCount() const { return std::uint64_t{blocks[0]} * blocks[1] * blocks[2]; }
};

void run(Dispatch const& dispatch);

} // namespace hip_on_cpu
