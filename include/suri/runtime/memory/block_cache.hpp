// Keeps the memory of dropped buffers for later ones, where the vendor has no pool for it and a free would wait for the
// whole device.
#pragma once

#include <suri/runtime/queue/stream.hpp>

namespace suri::detail {

/// One for each device and kind of memory, for the life of the process.
class BlockCache {
public:
    struct Block {
        void* data = nullptr;
        Index bytes = 0;
        Ref<EventState> end{}; ///< Of the work that still uses it. Null if there is none.
        Index stream = 0;      ///< The serial of the one that has that work.
    };

    /// Null where nothing is cached. Managed memory is not, since it would keep the advice that its last user gave.
    static BlockCache* of(DeviceState& device, Memory kind) {
        if (!device.properties.traits.freeWaitsForDevice || kind == Memory::managed)
            return nullptr;
        std::atomic<BlockCache*>& place = kind == Memory::pinned ? device.pinnedCache : device.deviceCache;
        if (BlockCache* known = place; known == nullptr) {
            auto* const made = new BlockCache{device, kind};
            if (!place.compare_exchange_strong(known, made))
                delete made;
        }
        return place;
    }

    /// The size of the block for `bytes`, or 0 if that is too large to keep. With eight sizes to each power of two,
    /// buffers of similar sizes share blocks, and at most an eighth is wasted.
    Index blockSizeFor(Index bytes) const {
        if (bytes > maxBytes_)
            return 0;
        Index step = 512;
        while (step * 16 < bytes)
            step *= 2;
        Index const rounded = roundUp(bytes, step);
        return rounded <= maxBytes_ ? rounded : 0;
    }

    /// A block of that size, which is free once `stream` has got to its `end`; or one without data.
    [[gnu::noinline]] Block take(Index bytes, Stream const& stream) {
        std::lock_guard const lock{mutex_};
        // The host may write to pinned memory at once, in no stream's order.
        if (kind_ == Memory::device)
            if (Block block = takeNewest(busy_, bytes, stream.serial); block.data != nullptr)
                return block;
        collect();
        return takeNewest(idle_, bytes, 0);
    }

    /// Makes room by freeing the idle blocks that were used longest ago. Says whether it has kept this one.
    [[gnu::noinline]] bool put(Block const& block) noexcept try {
        Blocks added{block};
        Blocks evicted;
        {
            std::lock_guard const lock{mutex_};
            if (!hasRoomFor(block))
                collect();
            while (!hasRoomFor(block) && !idle_.empty()) {
                bytes_ -= idle_.front().bytes;
                evicted.splice(evicted.end(), idle_, idle_.begin());
            }
            if (hasRoomFor(block)) {
                Blocks& list = block.end ? busy_ : idle_;
                list.splice(list.end(), added);
                bytes_ += block.bytes;
            }
        }
        for (Block const& old : evicted)
            free(old);
        return added.empty();
    } catch (...) {
        return false;
    }

    /// Waits for the work on all blocks and frees them, except where a capture hides that work.
    [[gnu::cold]] void trim() {
        Blocks all;
        {
            std::lock_guard const lock{mutex_};
            all.splice(all.end(), idle_);
            all.splice(all.end(), busy_);
            bytes_ = 0;
        }
        for (auto next = all.begin(); next != all.end();) {
            auto const block = next++;
            if (!block->end || block->end->hasPassed(EventState::Patience::waits)) {
                free(*block);
            } else {
                std::lock_guard const lock{mutex_};
                bytes_ += block->bytes;
                busy_.splice(busy_.end(), all, block);
            }
        }
    }

private:
    using Blocks = std::list<Block>;

    /// So few that a search of all costs less than the vendor's allocation.
    static constexpr std::size_t maxBlocks = 4096;
    static constexpr Index maxPinnedBytes = Index{256} << 20;

    BlockCache(DeviceState& device, Memory kind)
        : device_{device}, kind_{kind},
          maxBytes_{kind == Memory::pinned ? maxPinnedBytes : device.properties.memoryBytes / 4} {}

    bool hasRoomFor(Block const& block) const {
        return bytes_ + block.bytes <= maxBytes_ && idle_.size() + busy_.size() < maxBlocks;
    }

    Block takeNewest(Blocks& list, Index bytes, Index stream) {
        for (auto place = list.end(); place != list.begin();) {
            if (--place; place->bytes == bytes && place->stream == stream) {
                Block block = std::move(*place);
                list.erase(place);
                bytes_ -= bytes;
                return block;
            }
        }
        return {};
    }

    /// Finds blocks whose work has ended, with a constant number of vain queries. Those that are still busy go to the
    /// back, so that one slow stream hides no other's blocks for long.
    void collect() {
        int vainQueries = 0;
        for (std::size_t left = busy_.size(); left > 0 && vainQueries < 4; --left) {
            Block& block = busy_.front();
            bool const passed = block.end->hasPassed();
            if (passed)
                block = {block.data, block.bytes};
            else
                ++vainQueries;
            Blocks& list = passed ? idle_ : busy_;
            list.splice(list.end(), busy_, busy_.begin());
        }
    }

    void free(Block const& block) {
        if (CleanUpScope const scope{device_})
            device_.api.free(kind_, block.data);
    }

    DeviceState& device_;
    Memory const kind_;
    Index const maxBytes_;
    Mutex mutex_;
    Blocks idle_; ///< The oldest first.
    Blocks busy_;
    Index bytes_ = 0;
};

} // namespace suri::detail
