// What a graph needs besides the vendor's part: the memory, the code and the host functions of the captured work.
#pragma once

#include <suri/runtime/memory/allocation.hpp>
#include <suri/runtime/queue/graph_timer.hpp>

namespace suri::detail {

class Recording final : public RefCounted {
public:
    /// Says whether it is new to the graph.
    [[gnu::noinline]] bool keepMemory(Allocation& allocation) {
        std::lock_guard const lock{mutex_};
        return allocations_.insert(allocation);
    }

    [[gnu::noinline]] void keepCode(RefCounted& code) {
        std::lock_guard const lock{mutex_};
        code_.insert(code);
    }

    bool hasHostFunctions = false;
    Ref<GraphTimer> timer; ///< Under SURI_REPORT, if it has kernels.

    /// To be called before each replay, with the device current.
    void useIn(Stream& stream) {
        for (RefCounted* const allocation : allocations_)
            static_cast<Allocation*>(allocation)->useIn(stream);
        if (hasHostFunctions) {
            stream.errors.own->addWork();
            sendErrorsTo(stream.errors.own);
        }
    }

    /// A host function's error goes to the queue of the latest replay.
    [[gnu::noinline]] void sendErrorsTo(Ref<ErrorSource> source) {
        std::lock_guard const lock{mutex_};
        std::swap(errors_, source);
    }

    /// It does not know its replay, so it counts as the earliest work.
    void addError(std::exception_ptr const& error) {
        std::lock_guard const lock{mutex_};
        errors_->fail(error, 0, false);
    }

    /// After a fault, which may have left an algorithm's scratch memory in any state.
    void clearScratch(Stream& stream) {
        for (RefCounted* const allocation : allocations_)
            static_cast<Allocation*>(allocation)->zeroAgain(stream);
    }

private:
    Mutex mutex_;
    RefSet allocations_;
    RefSet code_;
    Ref<ErrorSource> errors_;
};

} // namespace suri::detail
