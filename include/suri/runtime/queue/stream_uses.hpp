// The streams that have work on something, so that it can be released once all that work has ended.
#pragma once

#include <suri/runtime/queue/stream.hpp>
#include <suri/support/mutex.hpp>

#include <cstdint>

namespace suri::detail {

class StreamUses {
public:
    /// It takes no lock for a stream that was asked about lately.
    bool contains(Stream& stream) { return recentFor(stream) == &stream || findSlowly(stream); }

    [[gnu::noinline]] void add(Stream& stream) {
        RefSet closed; // Released once the lock is.
        std::lock_guard const lock{mutex_};
        if (streams_.size() >= pruneAt_)
            dropClosedStreams(closed);
        streams_.insert(stream);
        recentFor(stream) = &stream;
    }

    /// Only for the holder of the last reference.
    bool empty() const { return streams_.size() == 0; }

    void copyTo(RefSet& result) {
        std::lock_guard const lock{mutex_};
        for (RefCounted* const stream : streams_)
            result.insert(*stream);
    }

    /// Whether all work that the streams, and `owner` if there is one, had at the first such call has ended. Only for
    /// the holder of the last reference.
    [[gnu::noinline]] bool finished(Stream* owner = nullptr) noexcept {
        if (!marked_) {
            if (isHiddenByCapture(owner))
                return false;
            marked_ = true;
            if (owner != nullptr)
                markEnd(*owner);
            for (RefCounted* const stream : streams_)
                markEnd(*static_cast<Stream*>(stream));
        }
        for (RefCounted* const event : ends_)
            if (!static_cast<EventState*>(event)->hasPassed())
                return false;
        return true;
    }

private:
    static constexpr int recentBits = 2;

    std::atomic<Stream*>& recentFor(Stream const& stream) {
        return recent_[reinterpret_cast<std::uintptr_t>(&stream) * 0x9e37'79b9'7f4a'7c15 >> (64 - recentBits)];
    }

    [[gnu::noinline]] bool findSlowly(Stream& stream) {
        std::lock_guard const lock{mutex_};
        bool const found = streams_.contains(stream);
        if (found)
            recentFor(stream) = &stream;
        return found;
    }

    /// Each time that the set has doubled, which keeps its size to that of the living queues at a constant cost.
    [[gnu::cold]] void dropClosedStreams(RefSet& all) {
        all.swap(streams_);
        for (std::atomic<Stream*>& recent : recent_)
            recent = nullptr;
        for (RefCounted* const stream : all)
            if (!static_cast<Stream*>(stream)->isOver())
                streams_.insert(*stream);
        pruneAt_ = 2 * streams_.size() + 4;
    }

    bool isHiddenByCapture(Stream* owner) const noexcept {
        for (RefCounted* const stream : streams_)
            if (static_cast<Stream*>(stream)->isHiddenByCapture())
                return true;
        return owner != nullptr && owner->isHiddenByCapture();
    }

    void markEnd(Stream& stream) noexcept {
        try {
            if (Ref<EventState> const end = stream.device.unloaded() ? Ref<EventState>{} : stream.recordEnd())
                ends_.insert(*end);
        } catch (...) {
            auto const open = stream.lockIfOpen();
            if (CleanUpScope const scope{stream.device}; scope && open)
                stream.wait();
        }
    }

    std::atomic<Stream*> recent_[1 << recentBits] = {};
    Mutex mutex_;
    RefSet streams_;
    std::size_t pruneAt_ = 4;
    bool marked_ = false;
    RefSet ends_; ///< Events.
};

} // namespace suri::detail
