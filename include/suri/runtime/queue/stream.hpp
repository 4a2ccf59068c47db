// A queue's stream. Buffers keep this part of a queue alive, so that they can learn that the queue has gone.
#pragma once

#include <suri/runtime/queue/event_handover.hpp>

#include <pthread.h>

namespace suri::detail {

class Stream final : public DeviceResource {
public:
    /// Makes a stream, unless one is given. The device must be current.
    [[gnu::noinline]] static Ref<Stream> open(DeviceState& device, Handle const* adopted = nullptr) {
        Ref stream{new Stream{device}};
        if (adopted == nullptr)
            stream->own_ = OwnedStream::make(device);
        stream->native = adopted != nullptr ? *adopted : stream->own_->native;
        stream->home_ = stream->native;
        stream->adopted_ = adopted != nullptr;
        stream->open_ = true;
        return stream;
    }

    /// Where work goes. It changes only while no thread is inside `calls` or has `lockIfOpen`.
    Handle native = nullptr;
    Gate calls;
    Index const serial = nextSerial();
    StreamErrors errors{device};
    /// Null unless the device's events need their stream.
    Ref<LiveEvents> const events{device.properties.traits.eventsNeedStream ? new LiveEvents : nullptr};

    /// To be called before this thread queues work or waits.
    void noteThread() {
        if (pthread_equal(maker_, pthread_self()) == 0 && !shared_.load(std::memory_order_relaxed)) [[unlikely]]
            shared_.store(true, std::memory_order_relaxed);
    }

    /// To be called after queueing work.
    void noteWork() { hasWork_.store(true, std::memory_order_relaxed); }

    /// Whether Suri has queued work since it last waited.
    bool hasWork() const { return hasWork_; }

    bool isAdopted() const { return adopted_; }
    bool isAt(Handle stream) const { return home_ == stream; }

    /// Other code knows the stream, and so may capture it.
    void expose() { exposed_.store(device.api.has.sharingStreams, std::memory_order_relaxed); }

    /// The capture that other code has begun on the stream, or 0. The device must be current.
    Index foreignCapture() const {
        Index capture = 0;
        if (exposed_.load(std::memory_order_relaxed))
            device.api.captureOf(native, capture);
        return capture;
    }

    /// Whether a capture by other code keeps Suri from learning when the work so far ends.
    [[gnu::noinline]] bool isHiddenByCapture() noexcept {
        if (!exposed_)
            return endsWithGraph;
        auto const open = lockIfOpen();
        CleanUpScope const scope{device};
        return endsWithGraph || (open && scope && foreignCapture() != 0);
    }

    /// Waits for the work so far. The device must be current.
    Problem wait() {
        hasWork_ = false;
        Problem problem = shared_.load(std::memory_order_relaxed) && device.api.waitsByEvent()
                              ? waitByEvent()
                              : device.api.waitForStream(native);
        if (problem)
            noteWork();
        return problem;
    }

    /// An event that carries no errors. The device must be current.
    [[gnu::noinline]] Ref<EventState> mark(bool timed = false) {
        Ref<EventState> event = EventState::record(device, native, timed);
        if (events)
            event->track(events, native == home_ ? own_ : spare_);
        return event;
    }

    /// The device must be current.
    [[gnu::noinline]] Ref<EventState> record(bool timed) {
        Dependencies earlier = errors.soFar();
        Ref<EventState> event = mark(timed);
        event->dependencies.swap(earlier);
        return event;
    }

    /// Holds later work back until an event of this API is done. The device must be current.
    [[gnu::noinline]] void follow(EventState& event) {
        event.holdBack(device, native);
        for (Dependency const& earlier : event.dependencies)
            errors.inherit(earlier);
    }

    /// The lock is true, and keeps the stream open, unless its queue has gone and with it all its work.
    std::unique_lock<Mutex> lockIfOpen() {
        std::unique_lock lock{openMutex_};
        if (!open_)
            lock.unlock();
        return lock;
    }

    /// Whether nothing that it has worked on need remember it.
    bool isOver() { return !open_ && !endsWithGraph && !errors.own->hasOrphanedFailure(); }

    /// An event after the work so far. Null if the stream is closed.
    [[gnu::noinline]] Ref<EventState> recordEnd() {
        auto const open = lockIfOpen();
        if (!open)
            return {};
        DeviceScope const scope{device};
        return record(false);
    }

    /// Moves later work to a spare stream, and gives the one that other code knows, for a capture. Null if it is lent
    /// already, or cannot be captured. The device must be current, and this thread outside `calls`.
    [[gnu::cold]] Handle lend() {
        if (!device.api.has.sharingStreams || !device.api.canCapture(home_))
            return nullptr;
        std::lock_guard const alone{calls};
        std::lock_guard const lock{openMutex_};
        if (native != home_)
            return nullptr;
        moveToSpare();
        return home_;
    }

    /// Undoes `lend`.
    [[gnu::cold]] void takeBack() {
        std::lock_guard const alone{calls};
        std::lock_guard const lock{openMutex_};
        moveTo(home_);
    }

    /// When the queue on an adopted stream goes: stays open on a stream of its own for as long as it has allocations,
    /// which are then freed after the owner's work. The device must be current.
    [[gnu::cold]] void outliveOwner() {
        // First, so that they do not follow all the owner's work, and again for those that other threads have added.
        handEventsOver();
        if (std::lock_guard const lock{openMutex_}; allocations_ > 0) {
            moveToSpare();
            exposed_ = false;
        }
        handEventsOver();
        closesWithAllocations_ = true;
        if (allocations_ == 0)
            close();
    }

    void addAllocation() { ++allocations_; }

    void removeAllocation() noexcept {
        if (--allocations_ == 0 && closesWithAllocations_)
            close();
    }

    /// Its work has ended, or needs nothing that Suri would free.
    [[gnu::noinline]] void close() noexcept {
        if (auto const open = lockIfOpen())
            open_ = false;
        else
            return;
        handEventsOver();
        spare_ = {};
        own_ = {};
    }

    /// Its queue went during the owner's capture, with work under way. See `ForeignCapture`.
    std::atomic<bool> endsWithGraph{false};

private:
    using DeviceResource::DeviceResource;

    void handEventsOver() noexcept {
        if (events)
            EventHandover::run(*events, spare_);
    }

    void moveToSpare() {
        if (!spare_)
            spare_ = OwnedStream::make(device);
        moveTo(spare_->native);
    }

    [[gnu::cold]] void moveTo(Handle other) {
        Ref<EventState> const end = EventState::record(device, native, false);
        device.check(device.api.streamWaitForEvent(other, end->native), "wait for an event");
        native = other;
    }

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

    Handle home_ = nullptr; ///< The one that was made or adopted.
    Ref<OwnedStream> own_;  ///< Null if that is adopted.
    Ref<OwnedStream> spare_;
    bool adopted_ = false;
    pthread_t const maker_ = pthread_self();
    std::atomic<bool> shared_{false}; ///< Whether another thread has used it.
    std::atomic<bool> exposed_{false};
    std::atomic<bool> hasWork_{false};
    std::atomic<Index> allocations_{0};
    std::atomic<bool> closesWithAllocations_{false};
    Mutex openMutex_;
    std::atomic<bool> open_{false};
};

/// Holds the later work of `later` back until the work so far of `earlier` has ended. They are of one API.
[[gnu::cold]] inline void putInOrder(Stream& earlier, Stream& later) {
    Ref<EventState> const end = &earlier != &later ? earlier.recordEnd() : Ref<EventState>{};
    if (auto const open = later.lockIfOpen(); open && end) {
        DeviceScope const scope{later.device};
        later.follow(*end);
    }
}

} // namespace suri::detail
