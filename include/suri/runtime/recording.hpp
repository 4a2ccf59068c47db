// What a graph needs besides the vendor's part: the memory and the host functions of the work that was captured.
#pragma once

#include <suri/runtime/allocation.hpp>

namespace suri::detail {

template <class TApi>
class Recording {
public:
    using SharedAllocation = std::shared_ptr<Allocation<TApi>>;

    void keep(SharedAllocation const& allocation) {
        for (SharedAllocation const& known : allocations_)
            if (known == allocation)
                return;
        allocations_.push_back(allocation);
    }

    void keep(std::shared_ptr<HostCall> function) { functions_.push_back(std::move(function)); }

    /// To be called before each replay, with the device current.
    void useIn(std::shared_ptr<Stream<TApi>> const& stream) {
        for (SharedAllocation const& allocation : allocations_)
            allocation->useIn(stream);
        Lock const lock{mutex_, !functions_.empty()};
        if (!functions_.empty())
            latest_ = stream;
    }

    /// A host function's error goes to the queue of the latest replay.
    void keepError(std::exception_ptr error) {
        Lock const lock{mutex_};
        latest_->keepError(std::move(error));
    }

    /// After a fault, which may have left an algorithm's scratch memory in any state.
    void clearScratch(Stream<TApi>& stream) {
        for (SharedAllocation const& allocation : allocations_)
            allocation->zeroAgain(stream);
    }

private:
    std::vector<SharedAllocation> allocations_;
    std::vector<std::shared_ptr<HostCall>> functions_;
    Mutex mutex_;
    std::shared_ptr<Stream<TApi>> latest_;
};

/// While a thread captures a queue, its calls on that queue go to a second one, the recorder. So other threads go on
/// using the queue, and the graph has scratch memory of its own.
struct Capture {
    void const* origin;
    void* recorder;
    Capture const* outer;
};

inline thread_local Capture const* innermostCapture = nullptr;

} // namespace suri::detail
