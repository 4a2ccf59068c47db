#pragma once

#include <suri/plan/extents.hpp>
#include <suri/runtime/memory/buffer.hpp>
#include <suri/runtime/queue/queue_call.hpp>

namespace suri::detail {

/// An empty axis counts as 1: even an empty buffer needs strides that fit.
inline Index bytesOfBuffer(IndexSpan extent, Index elementBytes) {
    if (leastAxis(extent) < 0)
        refuse(ErrorKind::invalidArgument, {"cannot allocate the negative extent ", extent, "."});
    Index bytes = elementBytes;
    for (int axis = 0; axis < extent.rank; ++axis)
        if (extent[axis] > 0 && __builtin_mul_overflow(bytes, extent[axis], &bytes))
            refuse(ErrorKind::invalidArgument, {"cannot allocate ", extent, " elements of ", elementBytes,
                                                " bytes: that is more bytes than an Index can count."});
    return bytes;
}

SURI_DETAIL_RUNTIME BufferMemory allocateBuffer(QueueRef queue, Memory kind, IndexSpan extent, Index elementBytes) {
    Index const bytes = bytesOfBuffer(extent, elementBytes);
    if (leastAxis(extent) == 0)
        return {};
    QueueCall const call{queue};
    if (!call->isForeignRecorder())
        RefCounted::retireSomePostponed();
    Ref<Allocation> const allocation = Allocation::make(call->device, call->memoryStream, kind, bytes);
    return {allocation, allocation->weak(), allocation->data()};
}

SURI_DETAIL_RUNTIME Memory handOver(QueueRef queue, WeakAllocation const& memory) {
    Allocation* const allocation = Allocation::of(memory);
    if (allocation == nullptr)
        return Memory::device;
    if (&allocation->device != &queue->device)
        refuse(ErrorKind::invalidArgument, {"cannot give away a buffer of ", allocation->device.properties.name,
                                            " on a queue of another device, ", queue->device.properties.name, "."});
    QueueCall const call{queue};
    RefSet users;
    if (!call->recording)
        allocation->addStreamsTo(users);
    for (RefCounted* const user : users) {
        if (user != call->stream.get() && static_cast<Stream*>(user)->isHiddenByCapture())
            refuse(ErrorKind::invalidArgument,
                   {"cannot give away a buffer while another stream that has used it is being captured."});
        putInOrder(*static_cast<Stream*>(user), *call->stream);
    }
    call->use(*allocation);
    if (call->device.api.has.runsOnHost || allocation->kind != Memory::device)
        call->wait();
    return allocation->kind;
}

SURI_DETAIL_RUNTIME DeviceState* deviceOf(WeakAllocation const& allocation) {
    return allocation ? &Allocation::of(allocation)->device : nullptr;
}

} // namespace suri::detail
