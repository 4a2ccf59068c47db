// What a graph needs besides the vendor's part: the memory, the code and the host functions of the captured work.
#pragma once

#include <suri/runtime/memory/allocation.hpp>

namespace suri::detail {

class Recording final : public RefCounted {
public:
    void keepMemory(Allocation& allocation) { allocations_.insert(allocation); }
    void keepCode(RefCounted& code) { code_.insert(code); }

    /// To be called before each replay, with the device current.
    void useIn(Stream& stream) {
        for (RefCounted* const allocation : allocations_)
            static_cast<Allocation*>(allocation)->useIn(stream);
        if (code_.size() == 0)
            return;
        std::lock_guard const lock{mutex_};
        latest_ = Ref{&stream};
    }

    /// A host function's error goes to the queue of the latest replay.
    void addError(std::exception_ptr const& error) {
        std::lock_guard const lock{mutex_};
        latest_->errors.add(error);
    }

    /// After a fault, which may have left an algorithm's scratch memory in any state.
    void clearScratch(Stream& stream) {
        for (RefCounted* const allocation : allocations_)
            static_cast<Allocation*>(allocation)->zeroAgain(stream);
    }

private:
    RefSet allocations_;
    RefSet code_;
    std::mutex mutex_;
    Ref<Stream> latest_;
};

} // namespace suri::detail
