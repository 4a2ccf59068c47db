// What a graph needs besides the vendor's part: the memory and the host functions of the work that was captured.
#pragma once

#include <suri/runtime/allocation.hpp>

namespace suri::detail {

template <class TApi>
class Recording final : public Releasable {
public:
    void keep(Allocation<TApi>& allocation) {
        for (auto const* known = allocations_.first(); known != nullptr; known = known->next)
            if (known->held.get() == &allocation)
                return;
        allocations_.push(&allocation);
    }

    void keepFunction(Releasable* function) { functions_.push(function); }

    /// To be called before each replay, with the device current.
    void useIn(Ref<Stream<TApi>> const& stream) {
        for (auto const* each = allocations_.first(); each != nullptr; each = each->next)
            static_cast<Allocation<TApi>&>(*each->held).useIn(stream);
        Lock const lock{mutex_, functions_.first() != nullptr};
        if (functions_.first() != nullptr)
            latest_ = stream;
    }

    /// A host function's error goes to the queue of the latest replay.
    void keepError(std::exception_ptr const& error) {
        Lock const lock{mutex_};
        latest_->keepError(error);
    }

    /// After a fault, which may have left an algorithm's scratch memory in any state.
    void clearScratch(Stream<TApi>& stream) {
        for (auto const* each = allocations_.first(); each != nullptr; each = each->next)
            static_cast<Allocation<TApi>&>(*each->held).zeroAgain(stream);
    }

private:
    RefList allocations_;
    RefList functions_;
    Mutex mutex_;
    Ref<Stream<TApi>> latest_;
};

} // namespace suri::detail
