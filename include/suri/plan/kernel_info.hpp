// A kernel as the planner sees it, whatever its type and rank.
#pragma once

#include <suri/kernel/kernel_traits.hpp>
#include <suri/plan/extents.hpp>
#include <suri/plan/launch_config.hpp>
#include <suri/plan/occupancy.hpp>

namespace suri::detail {

/// A compiled kernel on a device, with its arguments.
class KernelInfo {
public:
    KernelInfo(DeviceProperties const& on, KernelAttributes const& compiled, std::string_view called,
               KernelTraits const& type)
        : device{on}, attributes{compiled}, name{called}, traits{type}, rank{type.rank}, cooperative{type.cooperative},
          fixedBlock{type.fixedBlock} {}

    DeviceProperties const& device;
    KernelAttributes const& attributes;
    std::string_view name;
    KernelTraits const& traits;
    int rank;
    bool cooperative;
    Vec<3> fixedBlock;

    /// For a valid block: negative for a negative count, and `maxIndex` for a size too large to hold.
    virtual Index dynamicSharedBytes(Vec<3> const& threads) const = 0;

    /// For a valid block, whose shared memory fits.
    virtual int blocksPerMultiprocessor(Index threads, Index dynamicBytes) const = 0;

    /// If it has an entry point whose threads take their items in runs, the length that suits a large extent; else 0.
    /// No argument's value changes this, and so none changes the division.
    virtual int runLength() const = 0;

    /// Whether it finds its item by its place in the grid, and cannot know how many threads there are.
    bool indexesWithoutLoop() const { return traits.usage.has(Use::gridIndex) && !traits.usage.has(Use::gridSize); }

    bool needsThreadPerItem() const { return traits.threadPerItem || indexesWithoutLoop(); }

    /// Also where it may need one, in code that could not be seen.
    bool wantsThreadPerItem() const {
        return needsThreadPerItem() || (traits.partlySeen && !traits.usage.has(Use::gridSize));
    }

    bool hasFixedBlock() const { return fixedBlock[2] != 0; }

    Index maxThreadsPerBlock() const {
        int const own = attributes.maxThreadsPerBlock;
        return own > 0 ? suri::min(own, device.maxThreadsPerBlock) : device.maxThreadsPerBlock;
    }

    bool sharedMemoryFits(Index dynamicBytes) const {
        return dynamicBytes >= 0 && dynamicBytes <= device.sharedBytesPerBlock - attributes.staticSharedBytes;
    }

    /// Those that its grid can count on. A device too small for the rule is a simulated one.
    int multiprocessors() const {
        int const granule = cooperative ? device.hardware.cooperativeGranule : 0;
        int const all = device.multiprocessors;
        return granule > 0 && all >= 2 * granule ? (all / granule - 1) * granule : all;
    }

    Index maxActiveBlocks(Index threads, Index dynamicBytes) const {
        Index const blocks = Index{blocksPerMultiprocessor(threads, dynamicBytes)} * multiprocessors();
        Index const resident = device.hardware.maxResidentThreads;
        return resident > 0 ? suri::min(blocks, resident / threads) : blocks;
    }

    /// What stands behind `maxActiveBlocks`: the count of blocks that the device gives, and the reason for it.
    Occupancy occupancy(Index threads, Index dynamicBytes) const {
        Occupancy result = sureOccupancy(device, attributes, threads, dynamicBytes);
        int const blocks = blocksPerMultiprocessor(threads, dynamicBytes);
        if (blocks == result.blocksPerMultiprocessor)
            return result;
        // The device has a reason of its own.
        for (int& limit : result.blocksAllowed)
            limit = limit > blocks ? limit : Occupancy::unlimited;
        result.blocksAllowed[static_cast<int>(Resource::blocks)] = blocks;
        settle(result, device, threads);
        return result;
    }

protected:
    ~KernelInfo() = default;
};

} // namespace suri::detail
