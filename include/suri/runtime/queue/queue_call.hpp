#pragma once

#include <suri/runtime/queue/queue_state.hpp>

namespace suri::detail {

/// One call on a queue. While it lives the device is current and the queue keeps its stream. It points to where the
/// calling thread's work goes: the queue, or the recorder of a capture.
class QueueCall {
public:
    SURI_DETAIL_INLINE explicit QueueCall(Unowned<QueueState> queue, Calls calls = Calls::any)
        : scope_{queue->device, calls}, pass_{queue->stream->calls}, target_{&queue->target()} {}

    QueueState& operator*() const { return *target_; }
    QueueState* operator->() const { return target_; }

private:
    DeviceScope const scope_;
    Gate::Pass const pass_;
    QueueState* const target_;
};

} // namespace suri::detail
