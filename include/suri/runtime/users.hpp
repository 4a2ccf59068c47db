// The queues that have work on something, so that it can be released once all that work has ended.
#pragma once

#include <suri/runtime/stream.hpp>

namespace suri::detail {

/// An event after the work so far in `stream`. Null if its queue has gone, and with it all that work.
template <class TApi>
Ref<EventState<TApi>> endOf(Stream<TApi>& stream) {
    Ref<EventState<TApi>> end;
    stream.ifOpen([&stream, &end] {
        DeviceScope const scope{stream.device};
        end = EventState<TApi>::record(stream.device, stream.native, false);
    });
    return end;
}

template <class TApi>
class Users {
public:
    using SharedStream = Ref<Stream<TApi>>;

    Users() = default;
    Users(Users const&) = delete;
    Users& operator=(Users const&) = delete;

    ~Users() {
        for (Entry* entry = first_; entry != nullptr;)
            delete swapIn(entry, entry->next);
    }

    bool empty() const { return first_ == nullptr; }

    /// It takes no lock.
    bool contains(SharedStream const& stream) const {
        for (Entry const* entry = first_; entry != nullptr; entry = entry->next)
            if (entry->key == stream.get())
                return true;
        return false;
    }

    [[gnu::cold]] void add(SharedStream const& stream) {
        Lock const lock{mutex_};
        // Taking over from a queue that has gone keeps the list short.
        for (Entry* entry = first_; entry != nullptr; entry = entry->next)
            if (!entry->stream->isOpen()) {
                entry->key = stream.get();
                entry->stream = stream;
                return;
            }
        first_ = new Entry{Atomic{stream.get()}, stream, first_};
    }

    /// Calls `action(stream)` for each, with no lock held.
    void forEach(Callback<void, Stream<TApi>&> action) {
        for (Entry* entry = first_; entry != nullptr; entry = entry->next)
            action(*streamOf(*entry));
    }

    /// Whether all work that the users, and `owner` if there is one, had at the first such call has ended.
    bool finished(Stream<TApi>* owner = nullptr) noexcept {
        if (!swapIn(marked_, true)) {
            if (owner != nullptr)
                markEnd(*owner);
            for (Entry* entry = first_; entry != nullptr; entry = entry->next)
                markEnd(*entry->stream);
        }
        for (; ends_.first() != nullptr; ends_.pop()) {
            // An event that cannot be asked belongs to a device that has faulted, and runs nothing any more.
            bool done = false;
            auto& end = static_cast<EventState<TApi>&>(*ends_.first()->held);
            if (quietly(end.device, [&end, &done] { return TApi::eventIsDone(end.native, done); }) && !done)
                return false;
        }
        return true;
    }

private:
    struct Entry {
        Atomic<Stream<TApi>*> key; ///< `stream`, for reading without the lock.
        SharedStream stream;
        Entry* next;
    };

    SharedStream streamOf(Entry const& entry) {
        Lock const lock{mutex_};
        return entry.stream;
    }

    void markEnd(Stream<TApi>& stream) noexcept {
        stream.ifOpen([this, &stream] {
            bool const marked = quietly(stream.device, [this, &stream] {
                ends_.push(EventState<TApi>::record(stream.device, stream.native, false).get());
                return typename TApi::Status{};
            });
            if (!marked)
                quietly(stream.device, [&stream] { return stream.wait(); });
        });
    }

    Atomic<Entry*> first_{nullptr};
    Mutex mutex_;
    bool marked_ = false;
    RefList ends_; ///< Events.
};

} // namespace suri::detail
