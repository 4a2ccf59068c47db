#pragma once

#include <suri/runtime/queue/queue_calls.hpp>
#include <suri/runtime/queue/queue_state.hpp>

namespace suri::detail {

SURI_DETAIL_RUNTIME Ref<QueueState> makeQueue(DeviceState& device, Handle const* adopted, bool blocking) {
    if (adopted != nullptr && *adopted == nullptr && !device.api.has.defaultStream)
        refuse(ErrorKind::invalidArgument,
               {"cannot make a queue on a null stream: ", device.api.name, " has no default stream."});
    return QueueState::make(device, adopted, blocking);
}

SURI_DETAIL_RUNTIME Handle nativeStream(QueueRef queue) {
    return queue->current().stream->native;
}

SURI_DETAIL_RUNTIME void waitForQueue(QueueRef queue) {
    queue->current().wait();
}

SURI_DETAIL_RUNTIME void requireLive(QueueRef queue, char const* action) {
    queue->current().requireLive(action);
}

SURI_DETAIL_RUNTIME Ref<EventState> recordEvent(QueueRef queue) {
    requireLive(queue, "record an event");
    DeviceScope const scope{queue->device};
    Ref<EventState> event = EventState::record(queue->device, queue->stream->native, true);
    event->fault = queue->stream->errors.fault();
    return event;
}

SURI_DETAIL_RUNTIME void queueWaitForEvent(QueueRef queue, Unowned<EventState> event) {
    requireLive(queue, "wait for an event");
    DeviceState& device = queue->device;
    if (device.api.isOf(event->device.api.name)) {
        DeviceScope const scope{device};
        device.check(device.api.streamWaitForEvent(queue->stream->native, event->native), "wait for an event");
    } else {
        event->wait();
    }
    queue->queued();
}

SURI_DETAIL_RUNTIME ScratchLease::ScratchLease(QueueRef queue, Index bytes) {
    QueueState& current = queue->current();
    std::unique_lock lock{current.scratch.launchMutex, std::defer_lock};
    if (current.device.api.has.runsOnHost && !insideHostFunction)
        lock.lock();
    memory_ = current.scratch.forTiles(*current.memoryStream, bytes);
    current.use(*memory_);
    data_ = memory_->data();
    locked_ = lock ? &current : nullptr;
    lock.release();
}

SURI_DETAIL_RUNTIME ScratchLease::~ScratchLease() {
    if (locked_ != nullptr)
        locked_->scratch.launchMutex.unlock();
}

} // namespace suri::detail
