// Times the launches of one queue for the report. It never waits: a time is read once its events have passed.
#pragma once

#include <suri/profile/report.hpp>
#include <suri/runtime/queue/graph_timer.hpp>

namespace suri::detail {

/// The CPU gives a kernel's fault as the result of its launch, where a GPU gives it at a later wait.
inline bool isKernelFault(Problem const& problem) {
    return problem && (problem->kind() == ErrorKind::kernelFault || problem->kind() == ErrorKind::divergence);
}

/// The device's place in the report. Its context must be open.
inline int placeIn(Report& report, DeviceState& device) {
    return report.addDevice(device, device.api.name, device.index, device.properties);
}

class LaunchTimer : FlushHook {
    /// A launch between two events.
    struct Timing {
        Handle start = nullptr;
        Handle stop = nullptr;
        LaunchSpan span; ///< Until it has ended, it starts when it was queued.
        std::optional<GraphTimer::Replay> replay;
        bool started = false;
        bool faulted = false;
        bool reported = false;
    };

    using Timings = std::list<Timing>;

public:
    /// The device's context must be open.
    /// `stream` is read at each launch.
    [[gnu::cold]] LaunchTimer(Report& to, DeviceState& on, Handle const& stream)
        : FlushHook{flushPending, placeIn(to, on)}, report{to}, state_{on}, stream_{stream} {
        report.addHook(*this);
    }

    LaunchTimer(LaunchTimer const&) = delete;
    LaunchTimer& operator=(LaunchTimer const&) = delete;

    /// The queue's work has ended.
    [[gnu::cold]] ~LaunchTimer() {
        report.removeHook(*this);
        flushPending(*this);
        for (Timings* const timings : {&next_, &current_, &pending_, &anchor_})
            spare_.splice(spare_.end(), *timings);
        if (CleanUpScope const scope{state_})
            for (Timing const& timing : spare_) {
                state_.api.destroyEvent(timing.start);
                state_.api.destroyEvent(timing.stop);
            }
    }

    Report& report;

    /// Hold the lock until `stop`, so that no other thread's launch gets in between. The device must be current until
    /// then. A replay of `graph` has its `kernels` reported too.
    [[gnu::cold]] std::unique_lock<LongMutex> start(LaunchRecord const& launch, GraphTimer* kernels = nullptr,
                                                    Handle graph = nullptr) {
        std::unique_lock order{order_};
        if (next_.empty())
            next_ = takeSpare();
        Timing& timing = next_.front();
        if (kernels != nullptr)
            timing.replay.emplace(*kernels, graph);
        if (track_.tid == 0)
            track_ = report.timeline.addTrack(device + 1, "queue");
        timing.span = {launch, launch.stats->admitsLaunch(), track_, report.timeline.now()};
        timing.reported = false;
        timing.started = !state_.api.record(timing.start, stream_);
        std::lock_guard const lock{mutex_};
        current_.splice(current_.begin(), next_);
        return order;
    }

    /// `result` is the launch's.
    [[gnu::cold]] void stop(Problem const& result) {
        Timing& timing = current_.front();
        bool const launched = !result || isKernelFault(result);
        bool const timed = launched && timing.started && !state_.api.record(timing.stop, stream_);
        std::lock_guard const lock{mutex_};
        timing.faulted = static_cast<bool>(result);
        if (launched && !timed)
            addToReport(timing);
        if (!timed)
            timing.replay.reset();
        Timings& list = timed ? pending_ : spare_;
        list.splice(list.end(), current_, current_.begin());
        collect();
    }

private:
    /// What has not ended by now has no time.
    [[gnu::cold]] static void flushPending(FlushHook& hook) {
        auto& self = static_cast<LaunchTimer&>(hook);
        CleanUpScope const scope{self.state_};
        std::lock_guard const lock{self.mutex_};
        if (scope)
            self.collect();
        for (Timings* const timings : {&self.pending_, &self.current_})
            for (Timing& timing : *timings)
                addToReport(timing);
    }

    Timings takeSpare() {
        Timings taken;
        if (std::lock_guard const lock{mutex_}; !spare_.empty()) {
            taken.splice(taken.end(), spare_, spare_.begin());
            return taken;
        }
        Timing& timing = taken.emplace_back();
        state_.check(state_.api.createEvent(timing.start, true), "create an event");
        Problem const problem = state_.api.createEvent(timing.stop, true);
        if (problem)
            state_.api.destroyEvent(timing.start);
        state_.check(problem, "create an event");
        return taken;
    }

    [[gnu::cold]] void collect() {
        bool done = false;
        while (!pending_.empty() && !state_.api.eventIsDone(pending_.front().stop, done) && done) {
            Timing& timing = pending_.front();
            readTimes(timing);
            addToReport(timing);
            timing.replay.reset();
            spare_.splice(spare_.end(), anchor_);
            anchor_.splice(anchor_.end(), pending_, pending_.begin());
        }
    }

    /// Vendors give times as floats, so each start counts from the launch before, not from some first event. No launch
    /// starts before the host has queued it, which ties the device's clock to the host's.
    void readTimes(Timing& timing) const {
        timing.span.nanoseconds = nanosecondsBetween(state_.api, timing.start, timing.stop);
        if (anchor_.empty())
            return;
        Timing const& before = anchor_.front();
        Index const gap = nanosecondsBetween(state_.api, before.stop, timing.start).value_or(0);
        Index const start = before.span.start + before.span.nanoseconds.value_or(0) + gap;
        timing.span.start = start > timing.span.start ? start : timing.span.start;
    }

    static void addToReport(Timing& timing) {
        if (std::exchange(timing.reported, true))
            return;
        timing.span.launch.stats->add(timing.span);
        // A replay that faults does not reach all its marks.
        bool const whole = timing.span.nanoseconds && !timing.faulted;
        if (timing.replay)
            timing.replay->report(timing.span, whole ? std::optional{timing.start} : std::nullopt);
    }

    DeviceState& state_;
    Handle const& stream_;
    LongMutex order_; ///< For the next two.
    Track track_;     ///< Made for its first event.
    Timings next_;    ///< Keeps its events if `start` throws.
    Mutex mutex_;     ///< For the rest. Nothing under it can block.
    Timings current_; ///< The first is being queued, or on the CPU is running.
    Timings pending_;
    Timings spare_;
    Timings anchor_; ///< The latest that has ended.
};

} // namespace suri::detail
