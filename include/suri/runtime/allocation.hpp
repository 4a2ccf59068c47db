// The memory of a buffer, which outlives the work that uses it.
//
// Nearly always only the allocating queue has used it, and then it is freed in that queue's order at no cost.
// Otherwise an event goes into each queue that used it, and the memory is freed once all have passed.
#pragma once

#include <suri/runtime/stream.hpp>

namespace suri::detail {

template <class TApi>
class Allocation final : public Releasable, public std::enable_shared_from_this<Allocation<TApi>> {
public:
    using SharedStream = std::shared_ptr<Stream<TApi>>;

    /// `bytes` is positive.
    static std::shared_ptr<Allocation> make(SharedStream const& stream, Memory kind, Index bytes) {
        releasePostponed();
        DeviceScope const scope{stream->device};
        auto allocation = share(new Allocation{stream, kind});
        allocation->allocate(bytes);
        return allocation;
    }

    ~Allocation() override {
        for (Guest* guest = guests_; guest != nullptr;)
            delete std::exchange(guest, guest->next);
    }

    void* data() const { return data_; }
    Memory kind() const { return kind_; }
    DeviceState<TApi>& device() const { return owner_->device; }

    /// To be called before work on this memory goes into `stream`, whose device must be current.
    void useIn(SharedStream const& stream) {
        if (stream == owner_) [[likely]]
            return;
        for (Guest const* guest = guests_.load(std::memory_order_acquire); guest != nullptr; guest = guest->next)
            if (guest->key.load(std::memory_order_acquire) == stream.get())
                return;
        admit(stream);
    }

private:
    /// Another queue that has used the memory.
    struct Guest {
        std::atomic<Stream<TApi>*> key; ///< `stream`, for reading without the lock.
        SharedStream stream;
        Guest* next;
    };

    Allocation(SharedStream owner, Memory kind) : owner_{std::move(owner)}, kind_{kind} {}

    void allocate(Index bytes) {
        DeviceProperties const& properties = device().properties;
        if (kind_ == Memory::device && bytes > properties.memoryBytes)
            throw cannotAllocate(bytes, Error{ErrorKind::outOfMemory, "out of memory."});
        auto const status = [&] {
            if constexpr (Pooling<TApi>) {
                pooled_ = kind_ == Memory::device && device().pool() != nullptr;
                if (pooled_)
                    return TApi::allocateInOrder(device().pool(), owner_->native, bytes, data_);
            }
            return TApi::allocate(properties, kind_, bytes, data_);
        }();
        if (TApi::failed(status)) {
            data_ = nullptr;
            throw cannotAllocate(bytes, TApi::error(status));
        }
        // Until its queue gets here, pooled memory may still belong to an earlier buffer.
        if (pooled_)
            ready_ = EventState<TApi>::record(device(), owner_->native, false);
    }

    [[gnu::cold]] Error cannotAllocate(Index bytes, Error const& reason) const {
        DeviceProperties const& properties = device().properties;
        if (kind_ == Memory::pinned)
            return within({"cannot allocate ", bytes, " bytes of pinned host memory for ", properties.name}, reason);
        return within(
            {"cannot allocate ", bytes, " bytes on ", properties.name, ", which has ", properties.memoryBytes}, reason);
    }

    [[gnu::cold]] void admit(SharedStream const& stream) {
        if (ready_)
            stream->device.check(TApi::streamWaitForEvent(stream->native, ready_->native), "wait for an allocation");
        Lock const lock{mutex_};
        // Taking over from a queue that has gone keeps the list short.
        for (Guest* guest = guests_; guest != nullptr; guest = guest->next)
            if (!guest->stream->isOpen()) {
                guest->key = stream.get();
                guest->stream = stream;
                return;
            }
        guests_ = new Guest{{stream.get()}, stream, guests_};
    }

    bool release() noexcept override {
        if (data_ == nullptr || freeInOwnersOrder())
            return true;
        if (!std::exchange(marked_, true)) {
            markEnd(*owner_);
            for (Guest* guest = guests_; guest != nullptr; guest = guest->next)
                markEnd(*guest->stream);
        }
        for (; !ends_.empty(); ends_.pop_back()) {
            // An event that cannot be asked belongs to a device that has faulted, and runs nothing any more.
            bool done = false;
            auto& end = *ends_.back();
            if (quietly(end.device, [&] { return TApi::eventIsDone(end.native, done); }) && !done)
                return false;
        }
        quietly(device(), [&] { return TApi::free(kind_, data_); });
        return true;
    }

    bool freeInOwnersOrder() noexcept {
        bool freed = false;
        if constexpr (Pooling<TApi>)
            if (pooled_ && guests_ == nullptr)
                owner_->ifOpen(
                    [&] { freed = quietly(device(), [&] { return TApi::freeInOrder(owner_->native, data_); }); });
        return freed;
    }

    void markEnd(Stream<TApi>& stream) noexcept {
        stream.ifOpen([&] {
            bool const marked = quietly(stream.device, [&] {
                ends_.push_back(EventState<TApi>::record(stream.device, stream.native, false));
                return typename TApi::Status{};
            });
            if (!marked)
                quietly(stream.device, [&] { return TApi::waitForStream(stream.native); });
        });
    }

    SharedStream const owner_;
    Memory const kind_;
    bool pooled_ = false;
    bool marked_ = false;
    void* data_ = nullptr;
    std::shared_ptr<EventState<TApi>> ready_;
    std::vector<std::shared_ptr<EventState<TApi>>> ends_;
    std::atomic<Guest*> guests_{nullptr};
    Mutex mutex_;
};

} // namespace suri::detail
