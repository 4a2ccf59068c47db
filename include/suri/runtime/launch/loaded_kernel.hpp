// What a device has told about one kernel. It is asked once, so that a launch asks nothing and takes no lock.
#pragma once

#include <suri/kernel/kernel_traits.hpp>
#include <suri/plan/occupancy.hpp>
#include <suri/profile/kernel_row.hpp>
#include <suri/runtime/launch/apart_launch.hpp>
#include <suri/runtime/launch/kernel_label.hpp>
#include <suri/runtime/launch/occupancy_cache.hpp>
#include <suri/runtime/launch/tuner.hpp>
#include <suri/runtime/queue/stream_uses.hpp>

namespace suri::detail {

class KernelStats;

/// What loading a kernel gives.
struct KernelFunction {
    FunctionHandle handle; ///< Both queried and launched.
    KernelAttributes attributes;
};

/// Code that can be unloaded, and so must be kept until the work that runs it has ended.
class UnloadableCode : public RefCounted {
public:
    StreamUses uses;

private:
    bool dispose() noexcept override { return uses.finished(); }
};

[[noreturn, gnu::cold, gnu::noinline]] inline void failToLaunch(KernelLabel const& label, DeviceState const& device,
                                                                Error const& reason) {
    device.noteThrown(reason);
    throw within({"cannot launch ", label.name, " on ", device.properties.name}, reason);
}

class LoadedKernel {
public:
    /// The device must be current.
    LoadedKernel(DeviceState& on, KernelLabel const& named, KernelTraits const& type, KernelFunction const& loaded)
        : device{on}, label{named}, traits{type}, function{loaded.handle}, attributes{loaded.attributes} {
        // The compiler is not always told of a fixed block.
        if (auto const fixed = static_cast<int>(traits.fixedBlock.product());
            fixed > 0 && fixed < attributes.maxThreadsPerBlock)
            attributes.maxThreadsPerBlock = fixed;
        // Opting in to the most, once, leaves nothing for two launching threads to race on. A launch is still given
        // only what it asks for.
        attributes.maxDynamicSharedBytes =
            suri::max(device.properties.sharedBytesPerBlock - attributes.staticSharedBytes, 0);
        check(device.api.allowDynamicShared(function, attributes.maxDynamicSharedBytes));
    }

    DeviceState& device;
    KernelLabel const label;
    KernelTraits const traits;
    FunctionHandle const function;
    KernelAttributes attributes;

    /// Tells it from an earlier one at the same address.
    Index const serial = nextSerial();

    UnloadableCode* code = nullptr;           ///< Null for a kernel that came with the program.
    std::atomic<KernelStats*> stats{nullptr}; ///< In the report, once it has been launched.
    LoadedKernel* next = nullptr;             ///< The same kernel on another device.
    Tuner tuner;

    void check(Problem const& problem) const {
        if (problem) [[unlikely]]
            failToLaunch(label, device, *problem);
    }

    /// For a valid block. The device must be current.
    int blocksPerMultiprocessor(Index threads, Index dynamicBytes) {
        int const known = occupancy_.find(threads, dynamicBytes);
        return known != OccupancyCache::unknown ? known : askOccupancy(threads, dynamicBytes);
    }

    /// How many such blocks can form a cluster.
    int clusterBlocks(Index threads, Index dynamicBytes) {
        int const known = clusters_.find(threads, dynamicBytes);
        return known != OccupancyCache::unknown ? known : askClusterBlocks(threads, dynamicBytes);
    }

    /// Its second entry point, which is loaded when a launch first could take it.
    LoadedApartEntry const& apart(ApartEntry const& entry) {
        LoadedApartEntry const* const loaded = apart_.load(std::memory_order_acquire);
        return loaded != nullptr ? *loaded : loadApart(entry);
    }

private:
    /// Only a kernel that came with the program has one, and neither is ever freed.
    [[gnu::cold, gnu::noinline]] LoadedApartEntry const& loadApart(ApartEntry const& entry) {
        DeviceScope const scope{device};
        auto const* const loaded = new LoadedApartEntry{entry, device, label.name, attributes};
        LoadedApartEntry const* first = nullptr;
        if (apart_.compare_exchange_strong(first, loaded))
            return *loaded;
        delete loaded;
        return *first;
    }

    /// A device that does not say gets no clusters.
    [[gnu::cold, gnu::noinline]] int askClusterBlocks(Index threads, Index dynamicBytes) {
        DeviceScope const scope{device};
        int blocks = 0;
        if (device.api.clusterBlocks(function, static_cast<int>(threads), dynamicBytes, blocks))
            blocks = 0;
        clusters_.store(threads, dynamicBytes, blocks);
        return blocks;
    }

    [[gnu::cold, gnu::noinline]] int askOccupancy(Index threads, Index dynamicBytes) {
        DeviceScope const scope{device};
        int blocks = 0;
        check(device.api.blocksPerMultiprocessor(function, static_cast<int>(threads), dynamicBytes, blocks));
        // A cooperative grid that does not fit hangs.
        if (device.properties.traits.overstatesOccupancy)
            blocks = suri::min(blocks, blocksSureToFit(device.properties, attributes, threads, dynamicBytes));
        occupancy_.store(threads, dynamicBytes, blocks);
        return blocks;
    }

    OccupancyCache occupancy_;
    OccupancyCache clusters_;
    std::atomic<LoadedApartEntry const*> apart_{nullptr};
};

/// A kernel's row in the kernel table. It has no figures unless it is `loaded` and the device still answers.
[[gnu::cold]] inline KernelRow rowOf(KernelLabel const& label, DeviceState& device, LoadedKernel* loaded) {
    KernelRow row;
    row.module = label.module;
    row.name = rowNameOf(label);
    row.parameters = label.parameters;
    row.architecture = device.properties.architecture;
    CleanUpScope const scope{device};
    if (loaded == nullptr || !scope)
        return row;
    KernelAttributes const& attributes = loaded->attributes;
    // A back end that counts no registers can tell neither what was spilled nor what fits.
    bool const counted = attributes.registers > 0;
    try {
        for (int i = 0; i < 3 && (counted || device.properties.simulated); ++i) {
            int const threads = KernelRow::blockSizes[i];
            row.blocksPerMultiprocessor[i] =
                threads > attributes.maxThreadsPerBlock ? 0 : loaded->blocksPerMultiprocessor(threads, 0);
        }
    } catch (Error const&) {
        return row;
    }
    row.staticSharedBytes = attributes.staticSharedBytes;
    row.maxThreadsPerBlock = attributes.maxThreadsPerBlock;
    if (counted) {
        row.registers = attributes.registers;
        row.localBytes = attributes.localBytes;
        row.constantBytes = attributes.constantBytes;
    }
    return row;
}

} // namespace suri::detail
