// A queue's stream. Buffers keep this part of a queue alive, so that they can learn that the queue has gone.
#pragma once

#include <suri/runtime/queue/event_state.hpp>
#include <suri/runtime/queue/pending_errors.hpp>

#include <pthread.h>

namespace suri::detail {

class Stream final : public DeviceResource {
public:
    /// Makes a stream, unless one is given. The device must be current.
    [[gnu::noinline]] static Ref<Stream> open(DeviceState& device, Handle const* adopted = nullptr) {
        Ref stream{new Stream{device}};
        if (adopted != nullptr)
            stream->native = *adopted;
        else
            device.check(device.api.createStream(stream->native), "create a queue");
        stream->owned_ = adopted == nullptr;
        return stream;
    }

    Handle native = nullptr;
    PendingErrors errors;

    /// To be called before this thread queues work or waits.
    void noteThread() {
        if (pthread_equal(maker_, pthread_self()) == 0 && !shared_.load(std::memory_order_relaxed)) [[unlikely]]
            shared_.store(true, std::memory_order_relaxed);
    }

    /// Waits for the work so far. The device must be current.
    Problem wait() {
        if (shared_.load(std::memory_order_relaxed) && device.api.waitsByEvent())
            return waitByEvent();
        return device.api.waitForStream(native);
    }

    /// The lock is true, and keeps the stream open, unless its queue has gone and with it all its work.
    std::unique_lock<std::mutex> lockIfOpen() {
        std::unique_lock lock{openMutex_};
        if (!open_)
            lock.unlock();
        return lock;
    }

    bool isOpen() const { return open_; }

    /// An event after the work so far. Null if the stream is closed.
    [[gnu::noinline]] Ref<EventState> recordEnd() {
        auto const open = lockIfOpen();
        if (!open)
            return {};
        DeviceScope const scope{device};
        return EventState::record(device, native, false);
    }

    /// Its work has ended.
    [[gnu::noinline]] void close() noexcept {
        if (auto const open = lockIfOpen())
            open_ = false;
        if (!std::exchange(owned_, false))
            return;
        if (CleanUpScope const scope{device})
            device.api.destroyStream(native);
    }

private:
    using DeviceResource::DeviceResource;

    /// It waits even if there is no event to be had, since a copy's memory may be about to go.
    [[gnu::noinline]] Problem waitByEvent() {
        ApiTable const& api = device.api;
        Handle event = nullptr;
        if (api.createEvent(event, false))
            return api.waitForStream(native);
        Problem problem = api.record(event, native) ? api.waitForStream(native) : api.waitForEvent(event);
        api.destroyEvent(event);
        return problem;
    }

    bool dispose() noexcept override {
        close();
        return true;
    }

    pthread_t const maker_ = pthread_self();
    std::atomic<bool> shared_{false}; ///< Whether another thread has used it.
    bool owned_ = false;
    std::mutex openMutex_;
    std::atomic<bool> open_{true};
};

} // namespace suri::detail
