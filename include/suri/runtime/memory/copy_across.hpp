// Copies in which a buffer belongs to another device than the queue's, of the same API or another.
//
// Such a copy follows the work so far of every queue that allocated or used either buffer, and precedes their later
// work. Where the vendor can make the copy, events see to that; otherwise the caller waits.
#pragma once

#include <suri/runtime/memory/staging_buffer.hpp>
#include <suri/runtime/queue/queue_state.hpp>

namespace suri::detail {

class CopyAcross {
public:
    /// A side is null for memory that is not a buffer's, which the queue's device reaches.
    CopyAcross(QueueState& queue, Allocation* from, Allocation* to, ByteCopy const& bytes)
        : queue_{queue}, from_{from}, to_{to}, bytes_{bytes} {}

    [[gnu::cold]] void run() {
        queue_.requireLive("copy a buffer of another device");
        for (Allocation* const side : {from_.get(), to_.get()})
            if (side != nullptr)
                side->addStreamsTo(users_);
        for (RefCounted* const user : users_)
            if (static_cast<Stream*>(user)->isHiddenByCapture())
                refuse(ErrorKind::invalidArgument,
                       {"cannot copy a buffer of another device while a stream that has used it is being captured."});
        if (vendorCanCopy())
            enqueueInOrder();
        else
            copyAndWait();
    }

private:
    /// Whether the queue's plain copies can touch both buffers, which are of its API.
    bool reachesBoth() const {
        auto const reaches = [this](Allocation const& side) {
            return &side.device == &queue_.device || side.kind != Memory::device;
        };
        return reaches(*from_) && reaches(*to_);
    }

    bool vendorCanCopy() const {
        ApiTable const& api = queue_.device.api;
        if (!api.has.peering || !from_ || !to_ || !api.isOf(from_->device.api.name) || !api.isOf(to_->device.api.name))
            return false;
        return reachesBoth() || (bytes_.rank == 1 && from_->kind == Memory::device && to_->kind == Memory::device);
    }

    void enqueueInOrder() {
        Stream& own = *queue_.stream;
        for (RefCounted* const user : users_)
            putInOrder(*static_cast<Stream*>(user), own);
        DeviceScope const scope{own.device};
        from_->useIn(own);
        to_->useIn(own);
        if (reachesBoth())
            enqueueBytes(own, bytes_);
        else
            own.device.check(own.device.api.copyPeer(own.native, bytes_.from, from_->device.index, bytes_.to,
                                                     to_->device.index, bytes_.axes[0].extent),
                             "copy between devices");
        for (RefCounted* const user : users_)
            putInOrder(own, *static_cast<Stream*>(user));
        queue_.queued();
    }

    DeviceState& deviceOf(Ref<Allocation> const& side) const { return side ? side->device : queue_.device; }

    /// The queue's own, or a new one.
    [[gnu::cold]] Ref<Stream> streamOn(DeviceState& device) const {
        if (&device == &queue_.device)
            return queue_.stream;
        DeviceScope const scope{device};
        return Stream::open(device);
    }

    void copyAndWait() {
        queue_.wait();
        for (RefCounted* const user : users_) {
            auto& stream = *static_cast<Stream*>(user);
            if (Ref<EventState> const end = stream.recordEnd())
                end->wait();
            else if (stream.errors.own->hasOrphanedFailure())
                throwFirstError(stream.errors.soFar());
        }
        DeviceState& source = deviceOf(from_);
        DeviceState& target = deviceOf(to_);
        if (source.api.has.runsOnHost || &source == &target)
            StagingBuffer::move(*streamOn(target), bytes_);
        else if (target.api.has.runsOnHost)
            StagingBuffer::move(*streamOn(source), bytes_);
        else
            StagingBuffer{bytes_, *streamOn(source), *streamOn(target)}.pass(bytes_);
    }

    QueueState& queue_;
    // Held, since a host function that the copy waits for may drop the buffers.
    Ref<Allocation> const from_;
    Ref<Allocation> const to_;
    ByteCopy const& bytes_;
    RefSet users_; ///< The streams that have allocated or used either.
};

} // namespace suri::detail
