// The device memory that a queue keeps for Suri's own use. Kernels of one queue never overlap, so they share it.
#pragma once

#include <suri/kernel/config.hpp>
#include <suri/runtime/memory/allocation.hpp>
#include <suri/support/mutex.hpp>

namespace suri::detail {

class ScratchMemory {
public:
    /// Room for the collectives of the largest cooperative grid.
    Allocation& forGrid(DeviceState& device, Stream* owner) {
        if (Allocation* const known = grid_)
            return *known;
        std::lock_guard const lock{mutex_};
        if (!gridOwner_) {
            Index const blocks =
                Index{device.properties.maxBlocksPerMultiprocessor} * device.properties.multiprocessors;
            DeviceScope const scope{device};
            gridOwner_ = Allocation::make(device, owner, Memory::device, 2 * blocks * maxCollectiveBytes);
            grid_ = gridOwner_.get();
        }
        return *gridOwner_;
    }

    /// The algorithms' tile state: at least `bytes`, zero when new and afterwards as the last launch left them. Hold
    /// the result until the launch is queued, since another thread may replace it.
    Ref<Allocation> forTiles(DeviceState& device, Stream* owner, Index bytes) {
        // Reallocate before the 32-bit epoch wraps.
        constexpr Index mostUses = Index{1} << 30;
        std::lock_guard const lock{mutex_};
        if (bytes > tileBytes_ || ++tileUses_ > mostUses) {
            Index const roomy = roundUp(bytes + bytes / 8, 4096);
            tiles_ = Allocation::make(device, owner, Memory::device, roomy, Contents::zeros);
            tileBytes_ = roomy;
            tileUses_ = 0;
        }
        return tiles_;
    }

    /// After a fault, which may have left the tile state half written.
    void discardTiles() {
        std::lock_guard const lock{mutex_};
        tileBytes_ = 0;
    }

    /// When the queue ends.
    void clear() {
        gridOwner_ = {};
        tiles_ = {};
    }

    /// Held from `forTiles` to the launch where that runs the kernel, whose fault would spoil a tile state that
    /// another thread already has.
    LongMutex launchMutex;

private:
    Mutex mutex_;
    Ref<Allocation> gridOwner_;
    std::atomic<Allocation*> grid_{nullptr};
    Ref<Allocation> tiles_;
    Index tileBytes_ = 0;
    Index tileUses_ = 0;
};

} // namespace suri::detail
