// Counts and times the kernels of one graph for the report. The graph has a mark before and after each of them, and
// each replay gives those marks events of its own, so that it need not wait until the last one's have been read.
#pragma once

#include <suri/profile/kernel_stats.hpp>
#include <suri/runtime/device/device_state.hpp>

#include <vector>

namespace suri::detail {

/// Empty if the API cannot tell. Both events have passed.
inline std::optional<Index> nanosecondsBetween(ApiTable const& api, Handle start, Handle stop) {
    float milliseconds = 0;
    if (api.elapsed(start, stop, milliseconds))
        return {};
    return milliseconds > 0 ? static_cast<Index>(static_cast<double>(milliseconds) * 1e6) : 0;
}

/// The device must be current for all its functions.
class GraphTimer final : public DeviceResource {
    using EventSets = std::list<std::vector<Handle>>; ///< Each has an event for each mark.

public:
    /// What is needed to report the kernels of one replay.
    class Replay {
    public:
        /// Sets the marks of `graph`. Hold `timer.turn` until the replay has been queued.
        [[gnu::cold]] Replay(GraphTimer& timer, Handle graph) : timer_{&timer}, events_{timer.lendEvents()} {
            try {
                timer.setMarks(graph, events_.empty() ? timer.unread_ : events_.front());
            } catch (...) {
                timer.takeBack(events_);
                throw;
            }
        }

        Replay(Replay const&) = delete;
        Replay& operator=(Replay const&) = delete;
        ~Replay() { timer_->takeBack(events_); }

        /// `whole` is the replay's own span, which began at the event `start`. Without that its kernels get no times.
        [[gnu::cold]] void report(LaunchSpan const& whole, std::optional<Handle> start) const {
            ApiTable const& api = timer_->device.api;
            std::size_t mark = 0;
            for (LaunchRecord const& launch : timer_->launches_) {
                LaunchSpan span{launch, launch.stats->admitsLaunch(), whole.track, whole.start};
                if (start && !events_.empty()) {
                    std::vector<Handle> const& events = events_.front();
                    span.start += nanosecondsBetween(api, *start, events[mark]).value_or(0);
                    span.nanoseconds = nanosecondsBetween(api, events[mark], events[mark + 1]);
                }
                launch.stats->add(span);
                mark += 2;
            }
        }

    private:
        Ref<GraphTimer> const timer_;
        EventSets events_; ///< One set, or none if its kernels are only counted.
    };

    explicit GraphTimer(DeviceState& on) : DeviceResource{on} {}

    LongMutex turn;

    struct Mark {
        Handle node = nullptr;
        Handle event = nullptr;
    };

    /// Adds a mark to the capture of `stream`, if the API has marks.
    [[gnu::cold]] Mark addMark(Handle stream) {
        Mark mark;
        if (device.api.has.graphMarks) {
            mark.event = makeEvent();
            device.check(device.api.addMark(stream, mark.event, mark.node), "time a kernel in a graph");
        }
        return mark;
    }

    /// For a launch that has been captured between the two.
    [[gnu::cold]] void addLaunch(LaunchRecord const& launch, Mark const& before, Mark const& after) {
        launches_.push_back(launch);
        if (!device.api.has.graphMarks)
            return;
        for (Mark const& mark : {before, after}) {
            marks_.push_back(mark.node);
            unread_.push_back(mark.event);
        }
    }

private:
    /// For the replays that are under way. Any further one has its kernels counted and not timed.
    static constexpr std::size_t mostEvents = std::size_t{1} << 17;

    Handle makeEvent() {
        Handle event = nullptr;
        device.check(device.api.createEvent(event, true), "create an event");
        allEvents_.push_back(event);
        return event;
    }

    [[gnu::cold]] EventSets lendEvents() {
        EventSets lent;
        if (std::lock_guard const lock{mutex_}; !spare_.empty())
            lent.splice(lent.end(), spare_, spare_.begin());
        if (!lent.empty() || marks_.empty() || allEvents_.size() >= unread_.size() + mostEvents)
            return lent;
        for (Handle& event : lent.emplace_back(marks_.size()))
            event = makeEvent();
        return lent;
    }

    void takeBack(EventSets& lent) {
        std::lock_guard const lock{mutex_};
        spare_.splice(spare_.end(), lent);
    }

    void setMarks(Handle graph, std::vector<Handle> const& events) const {
        for (std::size_t mark = 0; mark < marks_.size(); ++mark)
            device.check(device.api.setMark(graph, marks_[mark], events[mark]), "time a kernel in a graph");
    }

    bool dispose() noexcept override {
        if (CleanUpScope const scope{device})
            for (Handle event : allEvents_)
                device.api.destroyEvent(event);
        return true;
    }

    std::vector<LaunchRecord> launches_;
    std::vector<Handle> marks_;
    std::vector<Handle> unread_; ///< The events that the marks were captured with.
    std::vector<Handle> allEvents_;
    Mutex mutex_; ///< For `spare_`.
    EventSets spare_;
};

} // namespace suri::detail
