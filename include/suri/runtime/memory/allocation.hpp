// The memory of a buffer, which outlives the work that uses it.
//
// Nearly always only the allocating queue has used it, and then it is freed in that queue's order at no cost.
// Otherwise an event goes into each queue that used it, and the memory is freed once all have passed.
#pragma once

#include <suri/runtime/queue/stream_uses.hpp>

namespace suri::detail {

enum class Contents : bool { any, zeros };

class Allocation final : public DeviceResource {
public:
    /// `bytes` is positive.
    [[gnu::noinline]] static Ref<Allocation> make(Stream& owner, Memory kind, Index bytes,
                                                  Contents contents = Contents::any) {
        DeviceScope const scope{owner.device};
        Ref allocation{new Allocation{owner, kind}};
        allocation->allocate(bytes, contents);
        return allocation;
    }

    Memory const kind;

    void* data() const { return data_; }

    /// To be called before work on this memory goes into `stream`, whose device must be current.
    void useIn(Stream& stream) {
        if (&stream != owner_.get() && !otherStreams_.contains(stream)) [[unlikely]]
            addOtherStream(stream);
    }

    /// Adds the stream of each queue that has allocated or used it.
    void addStreamsTo(RefSet& streams) {
        streams.insert(*owner_);
        otherStreams_.copyTo(streams);
    }

    /// If it started as zeros, makes it so again. The device must be current.
    void zeroAgain(Stream& stream) {
        if (zeroBytes_ > 0)
            device.check(device.api.zero(stream.native, data_, zeroBytes_), "clear memory");
    }

private:
    Allocation(Stream& owner, Memory memory) : DeviceResource{owner.device}, kind{memory}, owner_{&owner} {}

    [[gnu::noinline]] void addOtherStream(Stream& stream) {
        if (ready_)
            stream.device.check(stream.device.api.streamWaitForEvent(stream.native, ready_->native),
                                "wait for an allocation");
        otherStreams_.add(stream);
    }

    void allocate(Index bytes, Contents contents) {
        if (kind == Memory::device && bytes > device.properties.memoryBytes)
            fail(bytes, Error{ErrorKind::outOfMemory, "out of memory."});
        Handle pool = kind == Memory::device ? device.pool() : nullptr;
        pooled_ = pool != nullptr;
        if (Problem const problem =
                pooled_ ? allocateFromPool(pool, bytes) : device.api.allocate(device.properties, kind, bytes, data_))
            fail(bytes, *problem);
        zeroBytes_ = contents == Contents::zeros ? bytes : 0;
        zeroAgain(*owner_);
        // Until its queue gets here, pooled memory may still belong to an earlier buffer.
        if (pooled_ || zeroBytes_ > 0)
            ready_ = EventState::record(device, owner_->native, false);
    }

    Problem allocateFromPool(Handle pool, Index bytes) {
        Problem problem = device.api.allocateInOrder(pool, owner_->native, bytes, data_);
        if (!problem || problem->kind() != ErrorKind::outOfMemory)
            return problem;
        // The pool may be full of freed blocks: HIP's reuses only those of nearly the same size.
        data_ = nullptr;
        device.check(owner_->wait(), "finish the work");
        device.check(device.api.trimPool(pool), "trim the memory pool");
        return device.api.allocateInOrder(pool, owner_->native, bytes, data_);
    }

    [[noreturn, gnu::cold]] void fail(Index bytes, Error const& reason) {
        data_ = nullptr;
        DeviceProperties const& on = device.properties;
        if (kind == Memory::pinned)
            throw within({"cannot allocate ", bytes, " bytes of pinned host memory for ", on.name}, reason);
        throw within({"cannot allocate ", bytes, " bytes on ", on.name, ", which has ", on.memoryBytes}, reason);
    }

    bool dispose() noexcept override {
        if (data_ == nullptr || freeInOwnersOrder())
            return true;
        if (!otherStreams_.finished(owner_.get()))
            return false;
        if (CleanUpScope const scope{device})
            device.api.free(kind, data_);
        return true;
    }

    bool freeInOwnersOrder() noexcept {
        if (!pooled_ || !otherStreams_.empty())
            return false;
        auto const open = owner_->lockIfOpen();
        CleanUpScope const scope{device};
        return open && scope && !device.api.freeInOrder(owner_->native, data_);
    }

    Ref<Stream> const owner_;
    bool pooled_ = false;
    Index zeroBytes_ = 0;
    void* data_ = nullptr;
    Ref<EventState> ready_;
    StreamUses otherStreams_; ///< That have used it.
};

} // namespace suri::detail
