#pragma once

#include <suri/runtime/memory/copy_across.hpp>
#include <suri/runtime/memory/copy_layout.hpp>
#include <suri/runtime/memory/memory_order.hpp>
#include <suri/runtime/queue/queue_call.hpp>

namespace suri::detail {

/// Each side is a buffer of the queue's own device, or null for other memory, which is never left in flight.
inline void copyWithin(QueueState& queue, Allocation* from, Allocation* to, ByteCopy const& bytes) {
    bool const asynchronous = from != nullptr && to != nullptr;
    if (!asynchronous)
        queue.requireLive("copy memory that is not a buffer's");
    // HIP 5 copies a box between two pieces of ordinary host memory at once, ahead of the stream's earlier work.
    if (from == nullptr && to == nullptr && bytes.rank > 1)
        queue.wait();
    for (Allocation* const side : {from, to})
        if (side != nullptr)
            queue.use(*side);
    if (asynchronous) {
        enqueueBytes(*queue.stream, bytes);
        return queue.queued();
    }
    Dependencies const ended = queue.stream->errors.soFar();
    moveBytes(*queue.stream, bytes);
    RefCounted::retirePostponed();
    queue.stream->errors.throwFirst(ended);
}

/// Null for an empty view too. Ask before the check for an overlap, since the other side may have the address of a
/// buffer that has gone.
inline Allocation* allocationIn(ErasedView const& view) {
    return leastAxis(view.extent) > 0 ? Allocation::of(view.allocation) : nullptr;
}

inline bool isRecording(QueueRef queue) {
    QueueCall const call{queue};
    return static_cast<bool>(call->recording);
}

[[gnu::cold]] inline void copyScrambled(QueueRef queue, ErasedView const& from, ErasedView const& to) {
    InMemoryOrder source{from};
    InMemoryOrder target{to};
    copyViews(queue, source.original(), source.onHost());
    for (Index left = checkedProduct(to.extent); left > 0; --left)
        __builtin_memcpy(target.next(), source.next(), static_cast<std::size_t>(to.elementBytes));
    copyViews(queue, target.onHost(), target.original());
}

SURI_DETAIL_RUNTIME bool isCopyOnDevice(QueueRef queue, ErasedView const& from, ErasedView const& to) {
    Allocation const* const source = allocationIn(from);
    Allocation const* const target = allocationIn(to);
    return !CopyLayout{from, to}.empty() && &source->device == &queue->device && &target->device == &queue->device;
}

SURI_DETAIL_RUNTIME void copyViews(QueueRef queue, ErasedView const& from, ErasedView const& to) {
    Allocation* const source = allocationIn(from);
    Allocation* const target = allocationIn(to);
    CopyLayout const layout{from, to};
    if (layout.empty())
        return;
    if ((isScrambled(from) || isScrambled(to)) && !isRecording(queue))
        return copyScrambled(queue, from, to);
    QueueCall const call{queue};
    auto const isForeign = [&call](Allocation const* side) {
        return side != nullptr && &side->device != &call->device;
    };
    if (isForeign(source) || isForeign(target))
        CopyAcross{*call, source, target, layout.bytes()}.run();
    else
        copyWithin(*call, source, target, layout.bytes());
}

} // namespace suri::detail
