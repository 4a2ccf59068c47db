// Finds an allocation from an address in it, or from a view that may have outlived it.
#pragma once

#include <suri/kernel/operations.hpp>
#include <suri/runtime/memory/weak_allocation.hpp>
#include <suri/runtime/ref_counted.hpp>
#include <suri/support/mutex.hpp>

#include <cstdint>
#include <set>

namespace suri::detail {

/// Never freed, only used again, so that any view can ask it.
struct AllocationSlot {
    std::atomic<Index> serial{0}; ///< Of the allocation that has it; 0 for none.
    RefCounted* allocation = nullptr;
    std::uintptr_t begin = 0;
    std::uintptr_t end = 0;
    AllocationSlot* nextSpare = nullptr;
};

/// The process's live allocations, of all devices.
class AllocationMap {
public:
    static AllocationMap& get() { return singleton<AllocationMap>(); }

    [[gnu::noinline]] WeakAllocation add(RefCounted& allocation, void const* data, Index bytes) {
        std::lock_guard const lock{mutex_};
        AllocationSlot* const slot = spare_ != nullptr ? std::exchange(spare_, spare_->nextSpare) : new AllocationSlot;
        slot->allocation = &allocation;
        slot->begin = reinterpret_cast<std::uintptr_t>(data);
        slot->end = slot->begin + static_cast<std::uintptr_t>(bytes);
        byAddress_.insert(slot);
        lowest_ = suri::min(lowest_.load(), slot->begin);
        highest_ = suri::max(highest_.load(), slot->end);
        slot->serial = ++added_;
        return {slot, slot->serial};
    }

    [[gnu::noinline]] void remove(AllocationSlot& slot) {
        std::lock_guard const lock{mutex_};
        byAddress_.erase(&slot);
        slot.serial = 0;
        slot.nextSpare = std::exchange(spare_, &slot);
    }

    /// A quick test, which most numbers fail.
    bool mayHold(std::uintptr_t address) const {
        return address >= lowest_.load(std::memory_order_relaxed) &&
               address <= highest_.load(std::memory_order_relaxed);
    }

    /// While this stays the same, an address leads to the same allocation or to none.
    Index generation() const { return added_.load(std::memory_order_relaxed); }

    /// The allocation that holds `address` or ends there, if any.
    [[gnu::noinline]] Ref<Allocation> find(std::uintptr_t address) {
        AllocationSlot key;
        key.begin = address;
        Ref<Allocation> found;
        std::lock_guard const lock{mutex_};
        auto const place = byAddress_.lower_bound(&key);
        if (place != byAddress_.end() && address <= (*place)->end && (*place)->allocation->retainIfAlive())
            found.object = (*place)->allocation;
        return found;
    }

private:
    struct HigherFirst {
        bool operator()(AllocationSlot const* a, AllocationSlot const* b) const {
            return a->begin != b->begin ? a->begin > b->begin : a->end < b->end;
        }
    };

    std::atomic<std::uintptr_t> lowest_{~std::uintptr_t{0}};
    std::atomic<std::uintptr_t> highest_{0};
    std::atomic<Index> added_{0};
    Mutex mutex_;
    std::set<AllocationSlot*, HigherFirst> byAddress_;
    AllocationSlot* spare_ = nullptr;
};

} // namespace suri::detail
