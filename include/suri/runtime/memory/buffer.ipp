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

SURI_DETAIL_RUNTIME DeviceState* deviceOf(WeakAllocation const& allocation) {
    return allocation ? &Allocation::of(allocation)->device : nullptr;
}

} // namespace suri::detail
