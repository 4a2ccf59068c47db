#pragma once

#include <suri/runtime/queue/queue_call.hpp>
#include <suri/runtime/queue/queue_calls.hpp>

namespace suri::detail {

SURI_DETAIL_RUNTIME Ref<QueueState> makeQueue(DeviceState& device, Handle const* adopted, bool blocking) {
    if (adopted != nullptr && *adopted == nullptr && !device.api.has.defaultStream)
        refuse(ErrorKind::invalidArgument,
               {"cannot make a queue on a null stream: ", device.api.name, " has no default stream."});
    return QueueState::make(device, adopted, blocking);
}

SURI_DETAIL_RUNTIME Handle nativeStream(QueueRef queue) {
    queue->stream->expose();
    QueueState const* const recorder = queue->captures.recorder();
    Stream& stream = recorder != nullptr ? *recorder->stream : *queue->stream;
    auto const unchanging = stream.lockIfOpen();
    return stream.native;
}

SURI_DETAIL_RUNTIME void waitForQueue(QueueRef queue) {
    QueueCall const call{queue};
    call->wait();
}

SURI_DETAIL_RUNTIME void requireLive(QueueRef queue, char const* action) {
    QueueCall const call{queue};
    call->requireLive(action);
}

// Other code's capture takes events: they fork it to further streams, and join those again.

SURI_DETAIL_RUNTIME Ref<EventState> recordEvent(QueueRef queue) {
    QueueCall const call{queue};
    if (!call->isForeignRecorder())
        call->requireLive("record an event");
    Ref<EventState> event = queue->stream->record(true);
    event->captured = call->isForeignRecorder();
    return event;
}

SURI_DETAIL_RUNTIME void queueWaitForEvent(QueueRef queue, Unowned<EventState> event) {
    QueueCall const call{queue};
    bool const sameApi = queue->device.api.isOf(event->device.api.name);
    if (!call->isForeignRecorder() || !sameApi)
        call->requireLive("wait for an event");
    if (event->captured)
        queue->stream->expose();
    if (sameApi)
        queue->stream->follow(*event);
    else
        event->wait();
    if (!event->captured)
        call->queued();
}

SURI_DETAIL_RUNTIME ScratchLease::ScratchLease(QueueRef queue, Index bytes) {
    QueueCall const call{queue};
    std::unique_lock lock{call->scratch.launchMutex, std::defer_lock};
    if (call->device.api.has.runsOnHost)
        lock.lock();
    memory_ = call->scratch.forTiles(call->device, call->memoryStream, bytes);
    data_ = memory_->data();
    locked_ = lock ? &*call : nullptr;
    lock.release();
}

SURI_DETAIL_RUNTIME ScratchLease::~ScratchLease() {
    if (locked_ != nullptr)
        locked_->scratch.launchMutex.unlock();
}

SURI_DETAIL_RUNTIME TemporaryMemory::TemporaryMemory(QueueRef queue, Index bytes) {
    QueueCall const call{queue};
    memory_ = call->recording ? call->scratch.forGraph(call->device, call->memoryStream, bytes)
                              : Allocation::make(call->device, call->memoryStream, Memory::device, bytes);
    data_ = static_cast<char*>(memory_->data());
}

} // namespace suri::detail
