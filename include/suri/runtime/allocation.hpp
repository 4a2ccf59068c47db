// The memory of a buffer, which outlives the work that uses it.
//
// Nearly always only the allocating queue has used it, and then it is freed in that queue's order at no cost.
// Otherwise an event goes into each queue that used it, and the memory is freed once all have passed.
#pragma once

#include <suri/runtime/any_allocation.hpp>
#include <suri/runtime/users.hpp>

namespace suri::detail {

enum class Contents : bool { any, zeros };

[[gnu::cold]] inline Error cannotAllocate(DeviceProperties const& device, Memory kind, Index bytes,
                                          Error const& reason) {
    if (kind == Memory::pinned)
        return within({"cannot allocate ", bytes, " bytes of pinned host memory for ", device.name}, reason);
    return within({"cannot allocate ", bytes, " bytes on ", device.name, ", which has ", device.memoryBytes}, reason);
}

template <class TApi>
class Allocation final : public AnyAllocation {
public:
    using SharedStream = Ref<Stream<TApi>>;

    /// `bytes` is positive.
    static Ref<Allocation> make(SharedStream const& stream, Memory kind, Index bytes,
                                Contents contents = Contents::any) {
        DeviceScope const scope{stream->device};
        auto allocation = Ref{new Allocation{stream, kind}};
        allocation->allocate(bytes, contents);
        return allocation;
    }

    void* data() const { return data_; }
    DeviceState<TApi>& device() const { return owner_->device; }

    /// To be called before work on this memory goes into `stream`, whose device must be current.
    void useIn(SharedStream const& stream) {
        if (stream == owner_ || guests_.contains(stream)) [[likely]]
            return;
        if (ready_)
            stream->device.check(TApi::streamWaitForEvent(stream->native, ready_->native), "wait for an allocation");
        guests_.add(stream);
    }

    /// Calls `action(stream)` for each queue that has allocated or used it.
    void forEachUser(Callback<void, Stream<TApi>&> action) {
        action(*owner_);
        guests_.forEach(action);
    }

    void waitForUsers() override {
        forEachUser([](Stream<TApi>& user) {
            if (auto const end = endOf(user)) {
                end->fault = user.keptFault();
                end->wait();
            }
        });
    }

    void copyNow(ByteCopy const& copy) override {
        DeviceScope const scope{device()};
        Stream<TApi> stream{device(), {}};
        device().check(TApi::createStream(stream.native), "create a queue for a copy");
        try {
            moveBytes(stream, copy);
        } catch (...) {
            static_cast<void>(TApi::destroyStream(stream.native));
            throw;
        }
        quietly(device(), [&stream] { return TApi::destroyStream(stream.native); });
    }

    /// If it started as zeros, makes it so again. The device must be current.
    void zeroAgain(Stream<TApi>& stream) {
        if (zeroBytes_ > 0)
            device().check(TApi::zero(stream.native, data_, zeroBytes_), "clear memory");
    }

private:
    Allocation(SharedStream const& owner, Memory kind)
        : AnyAllocation{&owner->device, TApi::name, kind}, owner_{owner} {}

    void allocate(Index bytes, Contents contents) {
        DeviceProperties const& properties = device().properties;
        if (kind() == Memory::device && bytes > properties.memoryBytes)
            throw cannotAllocate(properties, kind(), bytes, Error{ErrorKind::outOfMemory, "out of memory."});
        auto const status = [this, &properties, bytes] {
            if constexpr (Pooling<TApi>) {
                pooled_ = kind() == Memory::device && device().pool() != nullptr;
                if (pooled_)
                    return allocateFromPool(bytes);
            }
            return TApi::allocate(properties, kind(), bytes, data_);
        }();
        if (TApi::failed(status)) {
            data_ = nullptr;
            throw cannotAllocate(properties, kind(), bytes, TApi::error(status));
        }
        zeroBytes_ = contents == Contents::zeros ? bytes : 0;
        zeroAgain(*owner_);
        // Until its queue gets here, pooled memory may still belong to an earlier buffer.
        if (pooled_ || zeroBytes_ > 0)
            ready_ = EventState<TApi>::record(device(), owner_->native, false);
    }

    typename TApi::Status allocateFromPool(Index bytes) {
        auto const pool = device().pool();
        auto const status = TApi::allocateInOrder(pool, owner_->native, bytes, data_);
        if (!TApi::failed(status) || TApi::error(status).kind() != ErrorKind::outOfMemory)
            return status;
        // The pool may be full of freed blocks: HIP's reuses only those of nearly the same size.
        device().check(owner_->wait(), "finish the work");
        device().check(TApi::trimPool(pool), "trim the memory pool");
        return TApi::allocateInOrder(pool, owner_->native, bytes, data_);
    }

    bool release() noexcept override {
        if (data_ == nullptr || freeInOwnersOrder())
            return true;
        if (!guests_.finished(owner_.get()))
            return false;
        quietly(device(), [this] { return TApi::free(kind(), data_); });
        return true;
    }

    bool freeInOwnersOrder() noexcept {
        bool freed = false;
        if constexpr (Pooling<TApi>)
            if (pooled_ && guests_.empty())
                owner_->ifOpen([this, &freed] {
                    freed = quietly(device(), [this] { return TApi::freeInOrder(owner_->native, data_); });
                });
        return freed;
    }

    SharedStream const owner_;
    bool pooled_ = false;
    Index zeroBytes_ = 0;
    void* data_ = nullptr;
    Ref<EventState<TApi>> ready_;
    Users<TApi> guests_; ///< The other queues that have used it.
};

/// Points to an Allocation<TApi>, in files that lack the API's header too.
template <class TApi>
struct AllocationPointer {
    operator Allocation<TApi>*() const { return static_cast<Allocation<TApi>*>(any); }

    AnyAllocation* any = nullptr;
};

} // namespace suri::detail
