// A report's launches and ranges, as the events of a Chrome trace.
#pragma once

#include <suri/support/json.hpp>
#include <suri/support/mutex.hpp>

#include <atomic>
#include <cerrno>
#include <ctime>

namespace suri::detail {

/// A row of the trace: a queue or a host thread.
struct Track {
    int pid = 0;
    int tid = 0; ///< 0 for none.
};

class Timeline {
public:
    /// The "pid" of the host, and below the first "tid". A device's pid is its place in the report plus 1, and
    /// Perfetto takes a tid that equals any pid for that process's main thread.
    static constexpr int hostPid = 1000;

    Timeline() { nameProcess(hostPid, program_invocation_short_name); }

    /// Nanoseconds since it began.
    Index now() const { return clock() - origin_; }

    /// Whether there is room for one more launch, or range. A yes takes that room.
    bool admitsLaunch() { return launches_++ < mostEvents; }
    bool admitsRange() { return ranges_++ < mostEvents; }

    void nameProcess(int pid, std::string_view name) { addName("process_name", {pid, pid}, name); }

    Track addTrack(int pid, std::string_view name) {
        Track const track{pid, hostPid + ++tracks_};
        addName("thread_name", track, name);
        return track;
    }

    /// `event` has its category, name and arguments. Without a duration it is an instant.
    [[gnu::cold]] void addSpan(Json event, Track track, Index start, std::optional<Index> nanoseconds) {
        event.add("ph", nanoseconds ? "X" : "i").add("ts", Json::decimal(start > 0 ? start : 0, 3));
        if (nanoseconds)
            event.add("dur", Json::decimal(*nanoseconds, 3));
        add(event, track);
    }

    Json events() {
        std::lock_guard const lock{mutex_};
        return events_;
    }

private:
    /// Of launches, and again of ranges: a few megabytes, which any viewer opens at once.
    static constexpr Index mostEvents = 20'000;

    static Index clock() {
        timespec time{};
        clock_gettime(CLOCK_MONOTONIC, &time);
        return time.tv_sec * 1'000'000'000 + time.tv_nsec;
    }

    [[gnu::cold]] void addName(char const* kind, Track track, std::string_view name) {
        Json event = Json::object({{"ph", "M"}, {"name", kind}, {"args", Json::object({{"name", name}})}});
        add(event, track);
    }

    [[gnu::cold]] void add(Json& event, Track track) {
        event.add("pid", track.pid).add("tid", track.tid);
        std::lock_guard const lock{mutex_};
        events_.push(event);
    }

    Index const origin_ = clock();
    std::atomic<Index> launches_{0};
    std::atomic<Index> ranges_{0};
    std::atomic<int> tracks_{0};
    Mutex mutex_;
    Json events_ = Json::array();
};

} // namespace suri::detail
