// The device memory that a queue keeps for Suri's own use. Kernels of one queue never overlap, so they share it.
#pragma once

#include <suri/kernel/config.hpp>
#include <suri/runtime/memory/allocation.hpp>
#include <suri/support/mutex.hpp>

#include <bit>

namespace suri::detail {

class ScratchMemory {
public:
    /// The GridScratch of a cooperative grid. There is one for each power of two that has been needed, since another
    /// thread may be about to launch with a smaller one.
    Allocation& forGrid(DeviceState& device, Stream* owner, Index blocks) {
        constexpr Index fewestBlocks = 16;
        auto const size = std::bit_width(static_cast<unsigned long>((blocks - 1) / fewestBlocks));
        if (Allocation* const known = grids_[size])
            return *known;
        std::lock_guard const lock{mutex_};
        if (!gridOwners_[size]) {
            DeviceScope const scope{device};
            Index const bytes = gridBarrierBytes + (fewestBlocks << size) * gridScratchBytesPerBlock;
            gridOwners_[size] = Allocation::make(device, owner, Memory::device, bytes, Contents::zeros);
            grids_[size] = gridOwners_[size].get();
        }
        return *gridOwners_[size];
    }

    /// A graph's memory for what its algorithms need only while each runs. They share it, as far as it reaches.
    Ref<Allocation> forGraph(DeviceState& device, Stream* owner, Index bytes) {
        std::lock_guard const lock{mutex_};
        if (bytes > temporaryBytes_) {
            temporary_ = Allocation::make(device, owner, Memory::device, bytes);
            temporaryBytes_ = bytes;
        }
        return temporary_;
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
        for (Ref<Allocation>& owner : gridOwners_)
            owner = {};
        tiles_ = {};
    }

    /// Held from `forTiles` to the launch where that runs the kernel, whose fault would spoil a tile state that
    /// another thread already has.
    LongMutex launchMutex;

private:
    static constexpr int gridSizes = 28; ///< A resident grid has fewer than 2^31 threads.

    Mutex mutex_;
    Ref<Allocation> gridOwners_[gridSizes];
    std::atomic<Allocation*> grids_[gridSizes] = {};
    Ref<Allocation> temporary_;
    Index temporaryBytes_ = 0;
    Ref<Allocation> tiles_;
    Index tileBytes_ = 0;
    Index tileUses_ = 0;
};

} // namespace suri::detail
