#pragma once

#include <suri/plan/extents.hpp>
#include <suri/runtime/memory/buffer.hpp>
#include <suri/runtime/queue/queue_state.hpp>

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
    RefCounted::retirePostponed();
    if (leastAxis(extent) == 0)
        return {};
    Ref<Allocation> allocation = Allocation::make(*queue->stream, kind, bytes);
    void* const data = allocation->data();
    return {std::move(allocation), data};
}

} // namespace suri::detail
