// The runtime's side of a queue. Each function acts on the recorder if the calling thread is capturing the queue.
#pragma once

#include <suri/runtime/device/device.hpp>

namespace suri::detail {

class Allocation;
class EventState;
class QueueState;

using QueueRef = Unowned<QueueState>;

/// Makes a stream, unless one is given.
Ref<QueueState> makeQueue(DeviceState& device, Handle const* adopted, bool blocking);

Handle nativeStream(QueueRef queue);
void waitForQueue(QueueRef queue);
Ref<EventState> recordEvent(QueueRef queue);
void queueWaitForEvent(QueueRef queue, Unowned<EventState> event);

/// Refuses `action` during a capture.
void requireLive(QueueRef queue, char const* action);

/// The queue's memory for an algorithm's tile state, of at least `bytes`. Hold it until the launch is queued.
class ScratchLease {
public:
    ScratchLease(QueueRef queue, Index bytes);
    ScratchLease(ScratchLease const&) = delete;
    ScratchLease& operator=(ScratchLease const&) = delete;
    ~ScratchLease();

    void* data() const { return data_; }

private:
    QueueState* locked_ = nullptr;
    Ref<Allocation> memory_;
    void* data_ = nullptr;
};

/// Uninitialised device memory for the launches of one algorithm. It is freed after them, or with their graph.
class TemporaryMemory {
public:
    TemporaryMemory(QueueRef queue, Index bytes);

    char* data() const { return data_; }

private:
    Ref<Allocation> memory_;
    char* data_;
};

} // namespace suri::detail
