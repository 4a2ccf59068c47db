// How many blocks of a kernel fit on one multiprocessor, from plain data.
#pragma once

#include <suri/kernel/operations.hpp>
#include <suri/plan/limits.hpp>

#include <initializer_list>

namespace suri {

/// What a multiprocessor can run out of.
enum class Resource { threads, registers, scalarRegisters, sharedMemory, blocks };

constexpr char const* toString(Resource resource) {
    constexpr char const* names[] = {"threads", "registers", "scalar registers", "shared memory", "blocks"};
    return names[static_cast<int>(resource)];
}

struct Occupancy {
    int blocksPerMultiprocessor = 0;
    int warpsPerMultiprocessor = 0;
    double fraction = 0;                    ///< Of the warps that a multiprocessor can hold.
    Resource limitedBy = Resource::threads; ///< The first in the order of Resource, where several bind.
};

namespace detail {

inline constexpr Index unlimited = maxIndex;

constexpr Index warpsByRegisters(Allotment const& allotment, int registers) {
    if (registers <= 0 || allotment.registersPerLane == 0)
        return unlimited;
    return allotment.partitions * (allotment.registersPerLane / roundUp(registers, allotment.registerGranule));
}

constexpr Index warpsByScalarRegisters(Allotment const& allotment, int registers) {
    if (registers <= 0 || !allotment.scalarRegisters)
        return unlimited;
    // The steps are LLVM's, for a SIMD's 800 registers.
    Index waves = 7;
    for (int const step : {100, 88, 80})
        waves += registers <= step ? 1 : 0;
    return allotment.partitions * waves;
}

constexpr Index blocksBySharedMemory(Limits const& limits, Index staticBytes, Index dynamicBytes) {
    if (dynamicBytes < 0 || staticBytes < 0 || dynamicBytes > limits.sharedBytesPerBlock - staticBytes)
        return 0;
    Index const allotted =
        roundUp(staticBytes + dynamicBytes + limits.allotment.reservedSharedBytes, limits.allotment.sharedGranule);
    return allotted == 0 ? unlimited : limits.sharedBytesPerMultiprocessor / allotted;
}

constexpr Occupancy occupancyOf(Limits const& limits, Index threads, Index blocks, Resource limitedBy) {
    Index const warps = blocks == 0 ? 0 : blocks * ceilDiv(threads, limits.warpWidth);
    double const fraction = static_cast<double>(warps * limits.warpWidth) / limits.maxThreadsPerMultiprocessor;
    return {static_cast<int>(blocks), static_cast<int>(warps), fraction, limitedBy};
}

} // namespace detail

/// The blocks of `threads` threads that are resident on one multiprocessor of a target or device. The opt-in for
/// large shared memory is assumed, and a block that cannot fit gives 0.
constexpr Occupancy occupancy(Limits const& limits, KernelAttributes const& attributes, Index threads,
                              Index dynamicSharedBytes = 0) {
    if (threads < 1 || threads > limits.maxThreadsPerBlock)
        return {};
    detail::Allotment const& allotment = limits.allotment;
    Index const warps = ceilDiv(threads, limits.warpWidth);
    bool const bounded = attributes.maxThreadsPerBlock > 0 && threads > attributes.maxThreadsPerBlock;
    bool const needsBarrier = warps > 1 && allotment.maxMultiWarpBlocks > 0;

    // In the order of Resource.
    Index blocks[] = {
        limits.maxThreadsPerMultiprocessor / limits.warpWidth / warps,
        detail::warpsByRegisters(allotment, attributes.registers) / warps,
        detail::warpsByScalarRegisters(allotment, attributes.scalarRegisters) / warps,
        detail::blocksBySharedMemory(limits, attributes.staticSharedBytes, dynamicSharedBytes),
        needsBarrier ? allotment.maxMultiWarpBlocks : limits.maxBlocksPerMultiprocessor,
    };
    if (bounded && blocks[static_cast<int>(Resource::registers)] != 0)
        blocks[static_cast<int>(Resource::threads)] = 0;

    int least = 0;
    for (int resource = 1; resource <= static_cast<int>(Resource::blocks); ++resource)
        if (blocks[resource] < blocks[least])
            least = resource;
    return detail::occupancyOf(limits, threads, blocks[least], static_cast<Resource>(least));
}

namespace detail {

/// The calculator's figure, less what gfx9's hardware takes beyond LLVM's count: a wave gets whole granules of a SIMD's
/// 800 scalar registers, and one more for the trap handler. HIP does not tell a kernel's use, so the most is assumed.
constexpr int blocksSureToFit(Limits const& limits, KernelAttributes const& attributes, Index threads,
                              Index dynamicBytes) {
    constexpr Index granule = 16;
    constexpr Index mostRegisters = 112;
    int const calculated = occupancy(limits, attributes, threads, dynamicBytes).blocksPerMultiprocessor;
    if (!limits.allotment.scalarRegisters)
        return calculated;
    Index const used = attributes.scalarRegisters > 0 ? roundUp(attributes.scalarRegisters, granule) : mostRegisters;
    Index const waves = limits.allotment.partitions * (800 / (used + granule));
    return static_cast<int>(suri::min(calculated, waves / ceilDiv(threads, limits.warpWidth)));
}

} // namespace detail

} // namespace suri
