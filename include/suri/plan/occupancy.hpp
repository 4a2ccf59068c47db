// How many blocks of a kernel fit on one multiprocessor, from plain data.
#pragma once

#include <suri/kernel/operations.hpp>
#include <suri/plan/limits.hpp>

#include <initializer_list>

namespace suri {

/// What a multiprocessor can run out of. `threads` stands for its places for warps.
enum class Resource { threads, registers, scalarRegisters, sharedMemory, blocks };

constexpr char const* toString(Resource resource) {
    constexpr char const* names[] = {"threads", "registers", "scalar registers", "shared memory", "blocks"};
    return names[static_cast<int>(resource)];
}

/// How the blocks of a kernel fill one multiprocessor.
struct Occupancy {
    /// The limit that a resource sets if the kernel takes none of it, or if its use is unknown.
    static constexpr int unlimited = 0x7fff'ffff;

    int blocksPerMultiprocessor = 0;
    int warpsPerMultiprocessor = 0;
    double fraction = 0;                    ///< Of the warps that a multiprocessor can hold.
    Resource limitedBy = Resource::threads; ///< The first in the order of Resource, where several bind.
    Index allocatedRegisters = 0;           ///< To a block, in whole granules and warps.
    Index allocatedSharedBytes = 0;         ///< To a block, in whole granules and with what the system reserves.
    Index sharedCarveoutBytes = 0;          ///< The shared memory that the resident blocks have between them.
    int blocksAllowed[5] = {};              ///< Not public: see `limit`.

    /// The blocks that would fit if only this resource counted.
    constexpr int limit(Resource resource) const { return blocksAllowed[static_cast<int>(resource)]; }

    /// Whether this resource allows no further block. Several may bind at once.
    constexpr bool binds(Resource resource) const { return limit(resource) == blocksPerMultiprocessor; }
};

namespace detail {

// Far past any device, and small enough that nothing computed from them overflows.
inline constexpr Index absurdThreads = Index{1} << 20;
inline constexpr Index absurdBytes = Index{1} << 56;

constexpr bool knowsOccupancy(Limits const& limits) {
    return limits.warpWidth > 0 && limits.maxThreadsPerMultiprocessor >= limits.warpWidth;
}

constexpr Index boundedBytes(Index bytes) {
    return suri::min(suri::max(bytes, 0), absurdBytes);
}

constexpr int blocksByRegisters(Limits const& limits, int registers, int warps) {
    OccupancyLimits const& hardware = limits.hardware;
    if (registers <= 0 || limits.maxRegistersPerThread <= 0 || hardware.registersPerLane == 0)
        return Occupancy::unlimited;
    // NVIDIA's limit of 255 is one of naming: its own calculator lets a thread have 256.
    if (registers > roundUp(limits.maxRegistersPerThread, 2))
        return 0;
    Index const allotted = roundUp(registers, hardware.registerGranule);
    // A warp lives in one partition, so what is left over in each is lost.
    return hardware.partitions * static_cast<int>(hardware.registersPerLane / allotted) / warps;
}

/// The largest block that so many registers allow, as a driver reports it for a kernel.
constexpr int maxThreadsByRegisters(Limits const& limits, int registers) {
    Index const threads = Index{blocksByRegisters(limits, registers, 1)} * limits.warpWidth;
    return static_cast<int>(suri::max(suri::min(threads, limits.maxThreadsPerBlock), 0));
}

constexpr int blocksByScalarRegisters(OccupancyLimits const& hardware, int registers, int warps) {
    if (registers <= 0 || !hardware.scalarRegisters)
        return Occupancy::unlimited;
    // The steps are LLVM's, for a SIMD's 800 registers.
    int waves = 7;
    for (int const step : {100, 88, 80})
        waves += registers <= step ? 1 : 0;
    return hardware.partitions * waves / warps;
}

constexpr int blocksBySlots(Limits const& limits, int warps) {
    if (warps > 1 && limits.hardware.maxMultiWarpBlocks > 0)
        return limits.hardware.maxMultiWarpBlocks;
    return limits.maxBlocksPerMultiprocessor > 0 ? limits.maxBlocksPerMultiprocessor : Occupancy::unlimited;
}

/// The smallest size on offer that meets the preference and holds one block. The sizes are the programming guide's.
constexpr Index carveoutBytes(Limits const& limits, int percent, Index blockBytes) {
    Index const most = boundedBytes(limits.sharedBytesPerMultiprocessor);
    if (percent < 0 || percent >= 100 || !limits.hardware.hasCarveout)
        return most;
    Index const wanted = suri::max(suri::max(most * percent / 100, blockBytes), limits.hardware.leastCarveoutBytes);
    for (int const kib : {0, 8, 16, 32, 64, 100, 132, 164, 196})
        if (Index const size = Index{kib} * 1024; size >= wanted)
            return suri::min(size, most);
    return most;
}

/// Fills in the fields that concern shared memory, which a block gets in whole `granule`s.
constexpr void allotSharedMemory(Occupancy& result, Limits const& limits, KernelAttributes const& attributes,
                                 Index dynamicBytes, Index granule) {
    Index const bytes = boundedBytes(attributes.staticSharedBytes) + boundedBytes(dynamicBytes);
    result.allocatedSharedBytes = roundUp(bytes + limits.hardware.reservedSharedBytes, granule);
    result.sharedCarveoutBytes = carveoutBytes(limits, attributes.sharedCarveout, result.allocatedSharedBytes);

    Index blocks = Occupancy::unlimited;
    if (dynamicBytes < 0 || attributes.staticSharedBytes < 0 || bytes > boundedBytes(limits.sharedBytesPerBlock))
        blocks = 0;
    else if (result.allocatedSharedBytes > 0 && result.sharedCarveoutBytes > 0)
        blocks = suri::min(result.sharedCarveoutBytes / result.allocatedSharedBytes, blocks);
    result.blocksAllowed[static_cast<int>(Resource::sharedMemory)] = static_cast<int>(blocks);
}

/// Fills in the fields that follow from the limit of each resource.
constexpr void settle(Occupancy& result, Limits const& limits, Index threads) {
    int least = 0;
    for (int resource = 1; resource <= static_cast<int>(Resource::blocks); ++resource)
        if (result.blocksAllowed[resource] < result.blocksAllowed[least])
            least = resource;
    result.limitedBy = static_cast<Resource>(least);
    result.blocksPerMultiprocessor = result.blocksAllowed[least];
    if (!knowsOccupancy(limits))
        return;
    Index const warps = result.blocksPerMultiprocessor * ceilDiv(threads, limits.warpWidth);
    result.warpsPerMultiprocessor = static_cast<int>(warps);
    result.fraction = static_cast<double>(warps * limits.warpWidth) / limits.maxThreadsPerMultiprocessor;
}

} // namespace detail

/// The blocks of `threads` threads that are resident on one multiprocessor of a target or device. The opt-in for
/// large shared memory is assumed. A block that cannot fit or is past the kernel's `maxThreadsPerBlock` gives 0, as
/// does a device whose figures are unknown.
constexpr Occupancy occupancy(Limits const& limits, KernelAttributes const& attributes, Index threads,
                              Index dynamicSharedBytes = 0) {
    if (threads < 1 || threads > detail::absurdThreads || !detail::knowsOccupancy(limits))
        return {};
    detail::OccupancyLimits const& hardware = limits.hardware;
    int const warps = static_cast<int>(ceilDiv(threads, limits.warpWidth));
    int const byRegisters = detail::blocksByRegisters(limits, attributes.registers, warps);
    // A driver lowers the kernel's bound to what its registers allow, and then they are the cause.
    bool const pastBound = attributes.maxThreadsPerBlock > 0 && threads > attributes.maxThreadsPerBlock;
    bool const tooLarge = threads > limits.maxThreadsPerBlock || (pastBound && byRegisters != 0);

    Occupancy result;
    auto const set = [&result](Resource resource, int blocks) {
        result.blocksAllowed[static_cast<int>(resource)] = blocks;
    };
    set(Resource::threads, tooLarge ? 0 : limits.maxThreadsPerMultiprocessor / limits.warpWidth / warps);
    set(Resource::registers, byRegisters);
    set(Resource::scalarRegisters, detail::blocksByScalarRegisters(hardware, attributes.scalarRegisters, warps));
    set(Resource::blocks, detail::blocksBySlots(limits, warps));
    if (attributes.registers > 0)
        result.allocatedRegisters =
            detail::roundUp(attributes.registers, hardware.registerGranule) * limits.warpWidth * warps;
    detail::allotSharedMemory(result, limits, attributes, dynamicSharedBytes, hardware.sharedGranule);
    detail::settle(result, limits, threads);
    return result;
}

namespace detail {

/// The calculator's answer, less what AMD's hardware takes beyond LLVM's count. A block gets whole granules of LDS. On
/// gfx9 a wave gets whole granules of a SIMD's 800 scalar registers, and one more for the trap handler; HIP does not
/// tell a kernel's use, so the most is assumed.
constexpr Occupancy sureOccupancy(Limits const& limits, KernelAttributes const& attributes, Index threads,
                                  Index dynamicBytes) {
    constexpr Index granule = 16;
    constexpr Index mostRegisters = 112;
    OccupancyLimits const& hardware = limits.hardware;
    Occupancy result = occupancy(limits, attributes, threads, dynamicBytes);
    if (hardware.ldsGranule == 0 || result.blocksPerMultiprocessor == 0)
        return result;
    allotSharedMemory(result, limits, attributes, dynamicBytes, hardware.ldsGranule);
    if (hardware.scalarRegisters) {
        int const known = attributes.scalarRegisters;
        Index const used = known > 0 ? roundUp(known, granule) : mostRegisters;
        Index const waves = hardware.partitions * (800 / (used + granule));
        int& limit = result.blocksAllowed[static_cast<int>(Resource::scalarRegisters)];
        limit = static_cast<int>(suri::min(limit, waves / ceilDiv(threads, limits.warpWidth)));
    }
    settle(result, limits, threads);
    return result;
}

constexpr int blocksSureToFit(Limits const& limits, KernelAttributes const& attributes, Index threads,
                              Index dynamicBytes) {
    return sureOccupancy(limits, attributes, threads, dynamicBytes).blocksPerMultiprocessor;
}

} // namespace detail

} // namespace suri
