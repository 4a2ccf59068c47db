// What becomes of a queue's events when it goes, on a device whose events need their stream.
//
// An event that has passed, and whose time nobody can ask for, needs the vendor no more. Any other keeps a stream of
// Suri's own alive. An adopted stream is its owner's to destroy, so its events move to the queue's spare one.
#pragma once

#include <suri/runtime/queue/event_state.hpp>

namespace suri::detail {

class EventHandover {
public:
    /// `spare` is made if it is null and needed. This waits for none of the queue's work.
    [[gnu::cold]] static void run(LiveEvents& live, Ref<OwnedStream>& spare) noexcept {
        EventHandover handover{spare};
        for (Ref<EventState> const& event : retained(live)) {
            if (event->stage_ != Stage::inStream || (event->timed_ && !isOnAdoptedStream(*event)))
                continue;
            if (CleanUpScope const scope{event->device})
                handover.take(*event);
        }
        // Users may hand these to the vendor themselves.
        for (Ref<EventState> const& event : handover.anchored_)
            if (CleanUpScope const scope{event->device})
                event->device.api.record(event->native, spare->native);
    }

    /// For an adopted stream that is being captured, whose events the vendor does not answer for. Says whether it has
    /// any.
    [[gnu::cold]] static bool lose(LiveEvents& live) {
        bool any = false;
        for (Ref<EventState> const& event : retained(live)) {
            if (event->stage_ == Stage::inStream && isOnAdoptedStream(*event)) {
                std::lock_guard const alone{event->gate_};
                event->stage_ = Stage::lost;
                any = true;
            }
        }
        return any;
    }

    /// After a wait for the device.
    [[gnu::cold]] static void passLost(LiveEvents& live) {
        for (Ref<EventState> const& event : retained(live))
            if (event->stage_ == Stage::lost)
                event->stage_ = Stage::passed;
    }

private:
    using Stage = EventState::Stage;
    using Events = std::list<Ref<EventState>>;

    explicit EventHandover(Ref<OwnedStream>& spare) : spare_{spare} {}

    static Events retained(LiveEvents& live) {
        Events result;
        std::lock_guard const lock{live.mutex};
        for (EventState* const event : live.events)
            if (!event->captured && event->retainIfAlive())
                result.emplace_back().object = event;
        return result;
    }

    /// The default stream, which is the one that cannot be captured, is never destroyed.
    static bool isOnAdoptedStream(EventState const& event) {
        return !event.kept_ && event.device.api.canCapture(event.stream_);
    }

    void take(EventState& event) noexcept {
        ApiTable const& api = event.device.api;
        std::lock_guard const alone{event.gate_};
        try {
            bool done = false;
            event.device.check(api.eventIsDone(event.native, done), "query an event");
            if (done && !event.timed_)
                markPassed(event);
            else if (isOnAdoptedStream(event))
                done ? anchor(event) : move(event);
        } catch (...) {
            api.waitForEvent(event.native);
            markPassed(event);
        }
    }

    static void markPassed(EventState& event) {
        event.stage_ = Stage::passed;
        event.kept_ = {};
    }

    Handle spareOn(DeviceState& device) {
        if (!spare_)
            spare_ = OwnedStream::make(device);
        return spare_->native;
    }

    /// The spare stream gets to the new point when the adopted one gets to the old, so its time stays about the same.
    void move(EventState& event) {
        DeviceState& device = event.device;
        Handle spare = spareOn(device);
        device.check(device.api.streamWaitForEvent(spare, event.native), "wait for an event");
        device.check(device.api.record(event.native, spare), "record an event");
        event.stream_ = spare;
        event.kept_ = spare_;
    }

    /// Keeps the time of an event that has passed as a distance from one in the spare stream. Vendors give times as
    /// floats, so each counts from the event before.
    void anchor(EventState& event) {
        if (anchored_.empty()) {
            anchor_ = EventState::record(event.device, spareOn(event.device), true);
            anchor_->kept_ = spare_;
            anchor_->wait();
            event.secondsBeforeAnchor_ = EventState::secondsBetween(event, *anchor_);
        } else {
            EventState const& previous = *anchored_.back();
            event.secondsBeforeAnchor_ = previous.secondsBeforeAnchor_ - EventState::secondsBetween(previous, event);
        }
        anchored_.emplace_back(&event);
        event.anchor_ = anchor_;
        event.stage_ = Stage::passed;
    }

    Ref<OwnedStream>& spare_;
    Ref<EventState> anchor_;
    Events anchored_;
};

} // namespace suri::detail
