// The memory of a buffer, which outlives the work that uses it.
//
// Nearly always only the allocating queue has used it, and then it is freed in that queue's order at no cost.
// Otherwise an event goes into each queue that used it, and the memory is freed once all have passed.
// Where the vendor has no pool, a `BlockCache` takes its place.
#pragma once

#include <suri/runtime/memory/allocation_map.hpp>
#include <suri/runtime/memory/block_cache.hpp>
#include <suri/runtime/queue/stream_uses.hpp>

namespace suri::detail {

enum class Contents : bool { any, zeros };

class Allocation final : public DeviceResource {
public:
    /// `bytes` is positive. The memory is ready in the order of `owner`; without one, on return. The device must be
    /// current, for `Calls::any`.
    [[gnu::noinline]] static Ref<Allocation> make(DeviceState& device, Stream* owner, Memory kind, Index bytes,
                                                  Contents contents = Contents::any) {
        Ref<Stream> const stream = owner != nullptr ? Ref{owner} : Stream::open(device);
        Ref allocation{new Allocation{*stream, kind}};
        allocation->allocate(bytes, contents);
        if (owner == nullptr) {
            device.check(stream->wait(), "allocate memory");
            allocation->ready_ = {};
            stream->close();
        }
        allocation->weak_ = AllocationMap::get().add(*allocation, allocation->data_, bytes);
        return allocation;
    }

    /// Null for an empty buffer. Throws `ErrorKind::invalidArgument` if the memory has gone.
    static Allocation* of(WeakAllocation const& weak) {
        if (!weak)
            return nullptr;
        if (weak.slot->serial != weak.serial || weak.slot->allocation->references() == 0) [[unlikely]]
            refuse(ErrorKind::invalidArgument,
                   {"cannot use a view whose buffer has gone. Keep the buffer until its work is queued."});
        return static_cast<Allocation*>(weak.slot->allocation);
    }

    ~Allocation() override { owner_->removeAllocation(); }

    Memory const kind;

    void* data() const { return data_; }
    WeakAllocation const& weak() const { return weak_; }

    /// To be called before work on this memory goes into `stream`, whose device must be current.
    void useIn(Stream& stream) {
        if (&stream != owner_.get() && !otherStreams_.contains(stream)) [[unlikely]]
            addOtherStream(stream);
        if (device.orphanedErrors.load(std::memory_order_relaxed) > 0) [[unlikely]]
            passOrphanedErrorsTo(stream);
    }

    /// For work that Suri cannot put in order, but which follows the work so far of `stream`.
    [[gnu::cold]] void waitUntilReadyFor(Handle stream) {
        if (ready_ && !owner_->isAt(stream))
            ready_->wait();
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
    Allocation(Stream& owner, Memory memory) : DeviceResource{owner.device}, kind{memory}, owner_{&owner} {
        owner.addAllocation();
    }

    [[gnu::noinline]] void addOtherStream(Stream& stream) {
        if (ready_ && stream.device.api.isOf(device.api.name))
            stream.follow(*ready_);
        else if (ready_)
            ready_->wait();
        otherStreams_.add(stream);
    }

    /// The memory may hold the results of work that failed in a queue that has gone, and can no longer say so.
    [[gnu::cold, gnu::noinline]] void passOrphanedErrorsTo(Stream& stream) {
        RefSet users;
        addStreamsTo(users);
        for (RefCounted* const user : users)
            if (Ref<ErrorSource> const& source = static_cast<Stream*>(user)->errors.own; source->hasOrphanedFailure())
                stream.errors.inherit({source, source->workSoFar()});
    }

    void allocate(Index bytes, Contents contents) {
        if (kind == Memory::device && bytes > device.properties.memoryBytes)
            fail(bytes, Error{ErrorKind::outOfMemory, "out of memory."});
        Handle pool = kind == Memory::device ? device.pool() : nullptr;
        pooled_ = pool != nullptr;
        cache_ = pooled_ ? nullptr : BlockCache::of(device, kind);
        blockBytes_ = cache_ != nullptr ? cache_->blockSizeFor(bytes) : 0;
        Problem problem = blockBytes_ > 0 ? takeBlock() : tryToAllocate(pool, bytes);
        if (problem && problem->kind() == ErrorKind::outOfMemory) {
            data_ = nullptr;
            blockBytes_ = 0; // No room is left to round up.
            makeRoom(pool);
            problem = tryToAllocate(pool, bytes);
        }
        if (problem)
            fail(bytes, *problem);
        zeroBytes_ = contents == Contents::zeros ? bytes : 0;
        zeroAgain(*owner_);
        // Until its queue gets here, pooled memory may still belong to an earlier buffer.
        if (pooled_ || zeroBytes_ > 0)
            ready_ = owner_->mark();
    }

    Problem takeBlock() {
        BlockCache::Block const block = cache_->take(blockBytes_, *owner_);
        data_ = block.data;
        ready_ = block.end;
        return data_ != nullptr ? Problem{} : tryToAllocate(nullptr, blockBytes_);
    }

    Problem tryToAllocate(Handle pool, Index bytes) {
        return pooled_ ? device.api.allocateInOrder(pool, owner_->native, bytes, data_)
                       : device.api.allocate(device.properties, kind, bytes, data_);
    }

    /// Dropped buffers may be waiting for their work. And a pool may be full of freed blocks: HIP's reuses only those
    /// of nearly the same size.
    [[gnu::cold]] void makeRoom(Handle pool) {
        device.check(owner_->wait(), "finish the work");
        retirePostponed();
        if (pooled_)
            device.check(device.api.trimPool(pool), "trim the memory pool");
        for (Memory const cached : {Memory::device, Memory::pinned})
            if (BlockCache* const cache = BlockCache::of(device, cached))
                cache->trim();
    }

    [[noreturn, gnu::cold]] void fail(Index bytes, Error const& reason) {
        data_ = nullptr;
        DeviceProperties const& on = device.properties;
        if (kind == Memory::pinned)
            throw within({"cannot allocate ", bytes, " bytes of pinned host memory for ", on.name}, reason);
        throw within({"cannot allocate ", bytes, " bytes on ", on.name, ", which has ", on.memoryBytes}, reason);
    }

    bool dispose() noexcept override {
        AllocationSlot* const slot = std::exchange(weak_.slot, nullptr);
        if (slot != nullptr)
            AllocationMap::get().remove(*slot);
        // Only at the first try, since a later one would also wait for the work since.
        if (data_ == nullptr || freeInOwnersOrder() || (slot != nullptr && cacheInOwnersOrder()))
            return true;
        if (!otherStreams_.finished(owner_.get()))
            return false;
        if (blockBytes_ > 0 && cache_->put({data_, blockBytes_}))
            return true;
        if (CleanUpScope const scope{device})
            device.api.free(kind, data_);
        return true;
    }

    bool freeInOwnersOrder() noexcept {
        if (!pooled_ || !otherStreams_.empty())
            return false;
        auto const open = owner_->lockIfOpen();
        CleanUpScope const scope{device};
        return open && scope && owner_->foreignCapture() == 0 && !device.api.freeInOrder(owner_->native, data_);
    }

    bool cacheInOwnersOrder() noexcept try {
        if (blockBytes_ == 0 || !otherStreams_.empty())
            return false;
        CleanUpScope const scope{device};
        Ref<EventState> end;
        if (auto const open = owner_->lockIfOpen(); open && scope && owner_->foreignCapture() == 0)
            end = owner_->mark();
        return end && cache_->put({data_, blockBytes_, end, owner_->serial});
    } catch (...) {
        return false;
    }

    Ref<Stream> const owner_;
    BlockCache* cache_ = nullptr;
    Index blockBytes_ = 0; ///< 0 unless the memory goes back to the cache.
    bool pooled_ = false;
    Index zeroBytes_ = 0;
    void* data_ = nullptr;
    WeakAllocation weak_;
    Ref<EventState> ready_;
    StreamUses otherStreams_; ///< That have used it.
};

} // namespace suri::detail
