#pragma once

#include <suri/runtime/queue/owned_stream.hpp>
#include <suri/runtime/queue/stream_errors.hpp>

namespace suri::detail {

class EventState;

/// The living events of one queue, in the order of their recording. It does not keep them alive.
struct LiveEvents final : RefCounted {
    Mutex mutex;
    std::list<EventState*> events;
};

/// A point in a stream. On a device whose events need their stream, `EventHandover` changes it when its queue goes.
class EventState final : public DeviceResource {
public:
    /// The device must be current.
    [[gnu::noinline]] static Ref<EventState> record(DeviceState& device, Handle stream, bool timed) {
        Ref event{new EventState{device}};
        event->stream_ = stream;
        event->timed_ = timed;
        device.check(device.api.createEvent(event->native, timed), "create an event");
        event->created_ = true;
        device.check(device.api.record(event->native, stream), "record an event");
        return event;
    }

    /// Joins `live`, and keeps its stream if that is Suri's own.
    void track(Ref<LiveEvents> const& live, Ref<OwnedStream> const& stream) {
        kept_ = stream;
        std::lock_guard const lock{live->mutex};
        place_ = live->events.insert(live->events.end(), this);
        live_ = live;
    }

    bool isDone() {
        DeviceScope const scope{device};
        Gate::Pass const pass{gate_};
        bool done = true;
        if (isInStream("query an event"))
            device.check(device.api.eventIsDone(native, done), "query an event");
        return done;
    }

    void wait() {
        DeviceScope const scope{device};
        if (Gate::Pass const pass{gate_}; isInStream("wait for an event"))
            device.check(device.api.waitForEvent(native), "wait for an event");
        throwFirstError(dependencies);
    }

    /// Holds the later work of a stream of this API back until it is done. That stream's device must be current.
    void holdBack(DeviceState& on, Handle stream) {
        if (Gate::Pass const pass{gate_}; captured || isInStream("wait for an event"))
            on.check(on.api.streamWaitForEvent(stream, native), "wait for an event");
    }

    /// Both have been waited for, and are of one device.
    [[gnu::noinline]] double secondsSince(EventState& start) {
        if (&start == this)
            return 0;
        DeviceScope const scope{device};
        // In one order for all threads.
        bool const isFirst = std::less<>{}(this, &start);
        Gate::Pass const first{isFirst ? gate_ : start.gate_};
        Gate::Pass const second{isFirst ? start.gate_ : gate_};
        return secondsBetween(start.clock(), clock()) + start.secondsBeforeAnchor_ - secondsBeforeAnchor_;
    }

    enum class Patience : bool { none, waits };

    /// For clean-up, which must not disturb a capture: HIP spoils one if asked about any event of its stream. A device
    /// whose runtime has gone runs nothing any more. After a failure it waits, which takes no time after a fault.
    [[gnu::noinline]] bool hasPassed(Patience patience = Patience::none) noexcept {
        CleanUpScope const scope{device};
        if (!scope)
            return device.unloaded();
        Gate::Pass const pass{gate_};
        if (Stage const stage = stage_; stage != Stage::inStream)
            return stage == Stage::passed;
        Index capture = 0;
        if (live_ && device.api.has.sharingStreams)
            device.api.captureOf(stream_, capture);
        if (capture != 0)
            return false;
        bool done = false;
        Problem const problem = device.api.eventIsDone(native, done);
        if (problem ? isCaptureError(*problem) : done || patience == Patience::none)
            return !problem && done;
        device.api.waitForEvent(native);
        return true;
    }

    Handle native = nullptr;
    Dependencies dependencies;
    bool captured = false; ///< Whether it is a point in a capture by other code.

private:
    friend class EventHandover;
    using DeviceResource::DeviceResource;

    enum class Stage : unsigned char {
        inStream, ///< Only in this stage is the vendor asked.
        passed,
        lost ///< Its stream may have gone, and nothing short of a wait for the device shows that it has passed.
    };

    /// If not, it has passed by the time that this returns.
    [[gnu::noinline]] bool isInStream(char const* action) {
        if (captured && live_)
            refuse(ErrorKind::invalidArgument, {"cannot ", action, " that was recorded in a capture."});
        if (stage_ == Stage::lost) {
            DeviceScope const scope{device};
            device.check(device.api.waitForDevice(), action);
            stage_ = Stage::passed;
        }
        return stage_ == Stage::inStream;
    }

    /// The event whose time the vendor knows.
    EventState const& clock() const {
        if (stage_ != Stage::inStream && !anchor_)
            refuse(ErrorKind::invalidArgument,
                   {"cannot time an event whose queue went while its stream was being captured, or had failed."});
        return anchor_ ? *anchor_ : *this;
    }

    static double secondsBetween(EventState const& start, EventState const& stop) {
        float milliseconds = 0;
        if (&start != &stop)
            stop.device.check(stop.device.api.elapsed(start.native, stop.native, milliseconds), "time two events");
        return static_cast<double>(milliseconds) / 1e3;
    }

    bool dispose() noexcept override {
        if (live_) {
            std::lock_guard const lock{live_->mutex};
            live_->events.erase(place_);
        }
        if (CleanUpScope const scope{device}; scope && created_)
            device.api.destroyEvent(native);
        return true;
    }

    bool created_ = false;
    bool timed_ = false;
    Ref<LiveEvents> live_;
    std::list<EventState*>::iterator place_;

    Gate gate_; ///< For the rest, and for each use of `native`.
    std::atomic<Stage> stage_{Stage::inStream};
    Handle stream_ = nullptr;
    Ref<OwnedStream> kept_;
    Ref<EventState> anchor_;
    double secondsBeforeAnchor_ = 0;
};

} // namespace suri::detail
