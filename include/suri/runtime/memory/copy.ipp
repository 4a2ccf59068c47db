#pragma once

#include <suri/runtime/memory/copy_across.hpp>
#include <suri/runtime/memory/copy_layout.hpp>

namespace suri::detail {

/// Each side is a buffer of the queue's own device, or null for other memory, which is never left in flight.
inline void copyWithin(QueueState& queue, Allocation* from, Allocation* to, ByteCopy const& bytes) {
    bool const asynchronous = from != nullptr && to != nullptr;
    if (!asynchronous)
        queue.requireLive("copy memory that is not a buffer's");
    // HIP 5 copies a box between two pieces of ordinary host memory at once, ahead of the stream's earlier work.
    if (from == nullptr && to == nullptr && bytes.rank > 1)
        queue.wait();
    DeviceScope const scope{queue.device};
    for (Allocation* const side : {from, to})
        if (side != nullptr)
            queue.use(*side);
    if (asynchronous) {
        enqueueBytes(*queue.stream, bytes);
        return queue.queued();
    }
    moveBytes(*queue.stream, bytes);
    RefCounted::retirePostponed();
    queue.stream->errors.rethrow();
}

SURI_DETAIL_RUNTIME void copyViews(QueueRef queue, ErasedView const& from, ErasedView const& to, Index elementBytes) {
    QueueState& current = queue->current();
    CopyLayout const layout{from, to, elementBytes};
    if (layout.empty())
        return;
    auto const isForeign = [&current](Unowned<Allocation> side) { return side && &side->device != &current.device; };
    if (isForeign(from.allocation) || isForeign(to.allocation))
        CopyAcross{current, from.allocation.get(), to.allocation.get(), layout.bytes()}.run();
    else
        copyWithin(current, from.allocation.get(), to.allocation.get(), layout.bytes());
}

} // namespace suri::detail
