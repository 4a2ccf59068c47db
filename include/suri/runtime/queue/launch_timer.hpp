// Times the launches of one queue for the report. It never waits: a time is read once its events have passed.
#pragma once

#include <suri/profile/report.hpp>
#include <suri/runtime/device/device_state.hpp>
#include <suri/support/mutex.hpp>

namespace suri::detail {

/// The CPU gives a kernel's fault as the result of its launch, where a GPU gives it at a later wait.
inline bool isKernelFault(Problem const& problem) {
    return problem && (problem->kind() == ErrorKind::kernelFault || problem->kind() == ErrorKind::divergence);
}

class LaunchTimer : FlushHook {
    struct Span {
        Handle start = nullptr;
        Handle stop = nullptr;
        KernelStats* stats = nullptr;
        std::optional<Json> event;
        Index queuedAt = 0;
    };

    using Spans = std::list<Span>;

public:
    /// A launch between its two events. No other thread's launch gets in between.
    struct Timing {
        std::unique_lock<LongMutex> lock;
        Spans span;
        bool started;
    };

    /// The device's context must be open.
    /// `stream` is read at each launch.
    [[gnu::cold]] LaunchTimer(Report& to, DeviceState& on, Handle const& stream)
        : FlushHook{flushPending, to.addDevice(on, on.api.name, on.index, on.properties)}, report{to}, state_{on},
          stream_{stream} {
        report.addHook(*this);
    }

    LaunchTimer(LaunchTimer const&) = delete;
    LaunchTimer& operator=(LaunchTimer const&) = delete;

    /// The queue's work has ended.
    [[gnu::cold]] ~LaunchTimer() {
        report.removeHook(*this);
        flushPending(*this);
        spare_.splice(spare_.end(), pending_);
        spare_.splice(spare_.end(), anchor_);
        if (CleanUpScope const scope{state_})
            for (Span const& span : spare_) {
                state_.api.destroyEvent(span.start);
                state_.api.destroyEvent(span.stop);
            }
    }

    Report& report;

    int deviceInReport() const { return device; }

    /// `event` is for the timeline, if that has room. The device must be current until `stop`.
    [[gnu::cold]] Timing start(KernelStats& stats, std::optional<Json> event) {
        Timing timing{std::unique_lock{order_}, takeSpan(), false};
        Span& span = timing.span.front();
        span.stats = &stats;
        span.event = std::move(event);
        span.queuedAt = report.timeline.now();
        timing.started = !state_.api.record(span.start, stream_);
        return timing;
    }

    /// `result` is the launch's.
    [[gnu::cold]] void stop(Timing& timing, Problem const& result) {
        Span& span = timing.span.front();
        bool const launched = !result || isKernelFault(result);
        span.stats->launches += launched ? 1 : 0;
        bool const timed = launched && timing.started && !state_.api.record(span.stop, stream_);
        std::lock_guard const lock{mutex_};
        Spans& list = timed ? pending_ : spare_;
        list.splice(list.end(), timing.span);
        collect();
    }

private:
    [[gnu::cold]] static void flushPending(FlushHook& hook) {
        auto& self = static_cast<LaunchTimer&>(hook);
        if (CleanUpScope const scope{self.state_}) {
            std::lock_guard const lock{self.mutex_};
            self.collect();
        }
    }

    Spans takeSpan() {
        Spans taken;
        if (std::lock_guard const lock{mutex_}; !spare_.empty()) {
            taken.splice(taken.end(), spare_, spare_.begin());
            return taken;
        }
        Span& made = taken.emplace_back();
        state_.check(state_.api.createEvent(made.start, true), "create an event");
        Problem const problem = state_.api.createEvent(made.stop, true);
        if (problem)
            state_.api.destroyEvent(made.start);
        state_.check(problem, "create an event");
        return taken;
    }

    Index nanosecondsBetween(Handle start, Handle stop) const {
        float milliseconds = 0;
        bool const known = !state_.api.elapsed(start, stop, milliseconds);
        return known && milliseconds > 0 ? static_cast<Index>(static_cast<double>(milliseconds) * 1e6) : 0;
    }

    [[gnu::cold]] void collect() {
        bool done = false;
        while (!pending_.empty() && !state_.api.eventIsDone(pending_.front().stop, done) && done) {
            Span const& span = pending_.front();
            Index const nanoseconds = nanosecondsBetween(span.start, span.stop);
            span.stats->nanoseconds += nanoseconds;
            if (span.event)
                addToTimeline(span, nanoseconds);
            spare_.splice(spare_.end(), anchor_);
            anchor_.splice(anchor_.end(), pending_, pending_.begin());
        }
    }

    /// Vendors give times as floats, so each start counts from the launch before, not from some first event. No launch
    /// starts before the host has queued it, which ties the device's clock to the host's.
    void addToTimeline(Span const& span, Index nanoseconds) {
        Index const afterAnchor =
            anchor_.empty() ? 0 : anchorEnd_ + nanosecondsBetween(anchor_.front().stop, span.start);
        Index const start = afterAnchor > span.queuedAt ? afterAnchor : span.queuedAt;
        if (track_.tid == 0)
            track_ = report.timeline.addTrack(device + 1, "queue");
        report.timeline.addSpan(*span.event, track_, start, nanoseconds);
        anchorEnd_ = start + nanoseconds;
    }

    DeviceState& state_;
    Handle const& stream_;
    LongMutex order_;
    Mutex mutex_; ///< For the rest. Nothing under it can block.
    Track track_; ///< Made for its first event.
    Spans pending_;
    Spans spare_;
    Spans anchor_; ///< The latest that has ended, at `anchorEnd_`.
    Index anchorEnd_ = 0;
};

} // namespace suri::detail
