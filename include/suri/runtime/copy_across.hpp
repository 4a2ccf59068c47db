// Copies in which a buffer belongs to another device than the queue's, of the same API or another.
//
// Such a copy follows the work so far of every queue that allocated or used either buffer, and precedes their later
// work. Where the vendor can make the copy, events see to that; otherwise the caller waits.
#pragma once

#include <suri/runtime/queue_state.hpp>

namespace suri::detail {

/// An API whose devices share pinned and managed memory, and copy between each other's own. Its plain `copy` cannot
/// reach another device's pool.
template <class T>
concept Peering = requires(typename T::Stream stream, void* memory, int device, Index bytes) {
    T::copyPeer(stream, memory, device, memory, device, bytes);
};

template <class TApi>
bool isForeign(QueueState<TApi> const& queue, AnyAllocation const* allocation) {
    return allocation != nullptr && !allocation->isOn(queue.device);
}

/// Whether the queue's plain copies can touch a buffer of its API.
template <class TApi>
bool reaches(QueueState<TApi> const& queue, AnyAllocation const& allocation) {
    return allocation.isOn(queue.device) || allocation.kind() != Memory::device;
}

/// Holds the later work of `later` back until the work so far of `earlier` has ended.
template <class TApi>
void putInOrder(Stream<TApi>& earlier, Stream<TApi>& later) {
    if (&earlier == &later)
        return;
    if (auto const end = endOf(earlier))
        later.ifOpen([&later, &end] {
            DeviceScope const scope{later.device};
            later.device.check(TApi::streamWaitForEvent(later.native, end->native), "wait for another device");
        });
}

/// Queues the copy if the vendor can make it, and says so.
template <Peering TApi>
bool copyAsPeers(QueueState<TApi>& queue, Allocation<TApi>& from, Allocation<TApi>& to, ByteCopy const& bytes) {
    bool const plain = reaches(queue, from) && reaches(queue, to);
    if (!plain && (bytes.rank > 1 || from.kind() != Memory::device || to.kind() != Memory::device))
        return false;

    Stream<TApi>& own = *queue.stream;
    auto const follow = [&own](Stream<TApi>& user) { putInOrder(user, own); };
    from.forEachUser(follow);
    to.forEachUser(follow);
    {
        DeviceScope const scope{queue.device};
        from.useIn(queue.stream);
        to.useIn(queue.stream);
        if (plain)
            enqueueBytes(queue.device, own.native, bytes);
        else
            queue.device.check(TApi::copyPeer(own.native, bytes.from, from.device().index, bytes.to, to.device().index,
                                              bytes.axes[0].extent),
                               "copy between devices");
    }
    auto const lead = [&own](Stream<TApi>& user) { putInOrder(own, user); };
    from.forEachUser(lead);
    to.forEachUser(lead);
    queue.queued();
    return true;
}

/// Passes a copy through host memory, a piece at a time: `read` fills the staging area, and `write` empties it.
class Relay {
public:
    // Large enough that a piece's two waits do not count, and small enough for any host.
    static constexpr Index capacity = Index{16} << 20;

    explicit Relay(ByteCopy const& copy) : staging_{new char[suri::min(bytesOf(copy.axes, copy.rank), capacity)]} {}
    Relay(Relay const&) = delete;
    Relay& operator=(Relay const&) = delete;
    ~Relay() { delete[] staging_; }

    template <class Move>
    void pass(ByteCopy const& copy, Move const& read, Move const& write) const {
        CopyAxis const& slowest = copy.slowest();
        Index const slicesPerPiece = copy.rank > mostAxes ? 0 : capacity / bytesOf(copy.axes, copy.rank - 1);
        if (slicesPerPiece == 0) {
            for (Index i = 0; i < slowest.extent; ++i)
                pass(copy.slice(i), read, write);
            return;
        }
        for (Index first = 0; first < slowest.extent; first += slicesPerPiece) {
            CopyAxis in[mostAxes];
            CopyAxis out[mostAxes];
            for (int axis = 0; axis < copy.rank; ++axis) {
                CopyAxis const& whole = copy.axes[axis];
                Index const extent =
                    &whole == &slowest ? suri::min(slicesPerPiece, whole.extent - first) : whole.extent;
                in[axis] = {extent, whole.from, bytesOf(copy.axes, axis)};
                out[axis] = {extent, in[axis].to, whole.to};
            }
            read(ByteCopy{copy.slice(first).from, staging_, in, copy.rank});
            write(ByteCopy{staging_, copy.slice(first).to, out, copy.rank});
        }
    }

private:
    static constexpr int mostAxes = 3; ///< As in one call to a vendor.

    static Index bytesOf(CopyAxis const* axes, int rank) {
        Index bytes = 1;
        for (int axis = 0; axis < rank; ++axis)
            bytes *= axes[axis].extent;
        return bytes;
    }

    char* const staging_;
};

/// One side of a copy that the caller waits for: a buffer, or without one memory that the queue reaches.
template <class TApi>
struct CopySide {
    bool onHost() const { return allocation != nullptr ? allocation->isOf("cpu") : std::is_same_v<TApi, Cpu>; }

    /// Runs a copy on this side's device.
    void operator()(ByteCopy const& copy) const {
        if (isForeign(queue, allocation))
            return allocation->copyNow(copy);
        DeviceScope const scope{queue.device};
        moveBytes(*queue.stream, copy);
    }

    QueueState<TApi>& queue;
    AnyAllocation* allocation;
};

template <class TApi>
void copyAndWait(QueueState<TApi>& queue, AnyAllocation* from, AnyAllocation* to, ByteCopy const& bytes) {
    queue.wait();
    if (from != nullptr)
        from->waitForUsers();
    if (to != nullptr)
        to->waitForUsers();

    CopySide<TApi> const source{queue, from};
    CopySide<TApi> const target{queue, to};
    if (source.onHost() || (from != nullptr && to != nullptr && from->sharesDeviceWith(*to)))
        target(bytes);
    else if (target.onHost())
        source(bytes);
    else
        Relay{bytes}.pass(bytes, source, target);
}

/// A side is null for memory that is not a buffer's.
template <bool twoBuffers, class TApi>
[[gnu::cold]] void copyAcross(QueueState<TApi>& queue, AnyAllocation* from, AnyAllocation* to, ByteCopy const& bytes) {
    queue.requireLive("copy a buffer of another device");
    // A host function that the copy waits for may drop the buffers.
    Ref<Releasable> const held[] = {Ref<Releasable>{from}, Ref<Releasable>{to}};
    if constexpr (twoBuffers && Peering<TApi>)
        if (from != nullptr && to != nullptr && from->isOf(TApi::name) && to->isOf(TApi::name) &&
            copyAsPeers(queue, static_cast<Allocation<TApi>&>(*from), static_cast<Allocation<TApi>&>(*to), bytes))
            return;
    copyAndWait(queue, from, to, bytes);
}

} // namespace suri::detail
