// How far a kernel is from one more resident block, and from one fewer.
#pragma once

#include <suri/plan/occupancy.hpp>
#include <suri/support/format.hpp>

namespace suri {

/// The least saving that lets more blocks be resident, and the most growth that costs none.
struct Headroom {
    int moreBlocks = 0;           ///< What the three savings give together. If 0, none helps and they are 0 too.
    int fewerRegisters = 0;       ///< For each thread.
    int fewerScalarRegisters = 0; ///< For each wave.
    Index fewerSharedBytes = 0;   ///< For each block, static or dynamic.
    int spareRegisters = 0;       ///< A thread may take so many more. 0 if its use is unknown, or no block fits.
    Index spareSharedBytes = 0;   ///< A block may take so many more. 0 if no block fits.
};

namespace detail {

/// A kernel's demand for the resources that its author can trade.
struct Usage {
    Limits const& limits;
    KernelAttributes attributes; ///< With all shared bytes counted as static.
    Index threads;

    constexpr Occupancy occupancy() const { return suri::occupancy(limits, attributes, threads); }

    constexpr void set(Resource resource, Index amount) {
        if (resource == Resource::registers)
            attributes.registers = static_cast<int>(amount);
        else if (resource == Resource::scalarRegisters)
            attributes.scalarRegisters = static_cast<int>(amount);
        else
            attributes.staticSharedBytes = amount;
    }
};

/// The most of `resource`, from `least` to `most`, with which it allows `blocks`; if there is no such amount, `least`.
constexpr Index mostThatAllows(Usage usage, Resource resource, Index blocks, Index least, Index most) {
    while (least < most) {
        Index const middle = most - (most - least) / 2;
        usage.set(resource, middle);
        if (usage.occupancy().limit(resource) >= blocks)
            least = middle;
        else
            most = middle - 1;
    }
    return least;
}

/// Takes from the `used` amount of `resource` until it no longer binds or `least` is left, and says how much it took.
constexpr Index shed(Usage& usage, Occupancy const& now, Resource resource, Index least, Index used) {
    if (!now.binds(resource))
        return 0;
    Index const kept = mostThatAllows(usage, resource, Index{now.blocksPerMultiprocessor} + 1, least, used);
    usage.set(resource, kept);
    return used - kept;
}

constexpr Headroom savings(Usage usage, Occupancy const& now) {
    if (now.binds(Resource::threads) || now.binds(Resource::blocks))
        return {};
    KernelAttributes const used = usage.attributes;
    // The block is within the kernel's bound, or else the bound comes from the registers and rises as they fall.
    usage.attributes.maxThreadsPerBlock = 0;
    Headroom result;
    result.fewerRegisters = static_cast<int>(shed(usage, now, Resource::registers, 1, used.registers));
    result.fewerScalarRegisters =
        static_cast<int>(shed(usage, now, Resource::scalarRegisters, 1, used.scalarRegisters));
    result.fewerSharedBytes = shed(usage, now, Resource::sharedMemory, 0, used.staticSharedBytes);
    result.moreBlocks = usage.occupancy().blocksPerMultiprocessor - now.blocksPerMultiprocessor;
    return result.moreBlocks > 0 ? result : Headroom{};
}

/// Adds "9 registers" to a list.
inline void listSaving(std::string& list, Index count, char const* what) {
    if (count > 0)
        list += join({list.empty() ? "" : " and ", count, what, count == 1 ? "" : "s"});
}

} // namespace detail

/// The headroom of a block, for the same arguments as `occupancy`.
constexpr Headroom headroom(Limits const& limits, KernelAttributes const& attributes, Index threads,
                            Index dynamicSharedBytes = 0) {
    using namespace detail;
    if (attributes.staticSharedBytes < 0 || dynamicSharedBytes < 0 ||
        dynamicSharedBytes > maxIndex - attributes.staticSharedBytes)
        return {};
    Index const bytes = attributes.staticSharedBytes + dynamicSharedBytes;
    Usage usage{limits, attributes, threads};
    usage.set(Resource::sharedMemory, bytes);
    Occupancy const now = usage.occupancy();
    Headroom result = savings(usage, now);

    int const blocks = now.blocksPerMultiprocessor;
    if (blocks == 0)
        return result;
    if (int const used = attributes.registers; used > 0) {
        int const most = limits.maxRegistersPerThread;
        result.spareRegisters = static_cast<int>(mostThatAllows(usage, Resource::registers, blocks, used, most) - used);
    }
    result.spareSharedBytes =
        mostThatAllows(usage, Resource::sharedMemory, blocks, bytes, limits.sharedBytesPerBlock) - bytes;
    return result;
}

/// The saving as a sentence, with no full stop: "9 registers fewer gives one more block".
inline std::string toString(Headroom const& room) {
    if (room.moreBlocks <= 0)
        return "no saving of registers or shared memory gives another block";
    std::string saving;
    detail::listSaving(saving, room.fewerRegisters, " register");
    detail::listSaving(saving, room.fewerScalarRegisters, " scalar register");
    detail::listSaving(saving, room.fewerSharedBytes, " shared byte");
    if (room.moreBlocks == 1)
        return detail::join({saving, " fewer gives one more block"});
    return detail::join({saving, " fewer gives ", room.moreBlocks, " more blocks"});
}

} // namespace suri
