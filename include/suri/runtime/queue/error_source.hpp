// The errors of a stream's own work that had nobody to throw to: a host function's, and a kernel's on the CPU.
#pragma once

#include <suri/runtime/device/device_state.hpp>

#include <cstdio>
#include <exception>
#include <set>

namespace suri::detail {

/// Some of a source's work: that up to the position `upTo`, less the failures up to the one numbered `after`.
struct WorkSpan {
    Index after = 0;
    Index upTo = 0;
};

/// It keeps the first failure until a wait has thrown it, and prints one that no wait ever does.
class ErrorSource final : public DeviceResource {
public:
    explicit ErrorSource(DeviceState& on) : DeviceResource{on} {}

    [[gnu::cold]] ~ErrorSource() override {
        if (number_ == 0)
            return;
        std::lock_guard const lock{singleton<Failed>().mutex};
        singleton<Failed>().sources.erase(this);
        printUnthrown();
    }

    /// The position of a new piece of work that may fail.
    Index addWork() { return ++queued_; }

    /// The work up to `position` has ended.
    void settle(Index position) {
        for (Index known = settled_; known < position && !settled_.compare_exchange_weak(known, position);) {
        }
    }

    /// Whether some of its work has failed, or still may, since the stream's last wait.
    bool mayFail() const { return queued_ != settled_ || pending_; }

    [[gnu::cold]] void fail(std::exception_ptr const& error, Index position, bool isFault) {
        printAtExit();
        std::lock_guard const lock{mutex_};
        faulted_ = isFault || (faulted_ && pending_);
        if (pending_ && !thrown_)
            return;
        error_ = error;
        position_ = position;
        ++number_;
        pending_ = true;
        thrown_ = false;
        device.orphanedErrors += orphaned_ ? 1 : 0;
    }

    /// Its queue has gone, so a failure now passes to the queues that use the same buffers.
    void orphan() {
        std::lock_guard const lock{mutex_};
        orphaned_ = true;
        device.orphanedErrors += thrown_ ? 0 : 1;
    }

    /// The work so far, less a failure that the stream's own wait has thrown.
    [[gnu::cold]] WorkSpan workSoFar() {
        std::lock_guard const lock{mutex_};
        return {number_ - (pending_ ? 1 : 0), queued_};
    }

    /// `span`, less a failure that any wait has thrown. Null if the rest is known to have gone well.
    [[gnu::cold]] std::optional<WorkSpan> stillOpen(WorkSpan span) {
        std::lock_guard const lock{mutex_};
        span.after = thrown_ ? number_ : span.after;
        return span.upTo > settled_ || covers(span) ? std::optional{span} : std::nullopt;
    }

    /// Whether `span` is known to have ended without a failure.
    bool wentWell(WorkSpan span) {
        std::lock_guard const lock{mutex_};
        return span.upTo <= settled_ && !covers(span);
    }

    bool hasOrphanedFailure() {
        std::lock_guard const lock{mutex_};
        return orphaned_ && !thrown_;
    }

    /// The failure of `span`, if a kernel has faulted.
    [[gnu::cold]] std::exception_ptr faultIn(WorkSpan span) {
        std::lock_guard const lock{mutex_};
        return faulted_ && covers(span) ? error_ : nullptr;
    }

    /// The failure of `span`, for a wait to throw. The stream's `own` wait is the last to do so.
    [[gnu::cold]] std::exception_ptr take(WorkSpan span, bool own) {
        std::lock_guard const lock{mutex_};
        if (!covers(span) || (own && !pending_))
            return nullptr;
        markThrown();
        pending_ = pending_ && !own;
        return error_;
    }

private:
    /// Those that have ever failed, for a process that ends while something still refers to them.
    struct Failed {
        Mutex mutex;
        std::set<ErrorSource*> sources;
        bool hooked = false;
    };

    bool covers(WorkSpan span) const { return number_ > span.after && position_ <= span.upTo; }

    void markThrown() {
        device.orphanedErrors -= orphaned_ && !thrown_ ? 1 : 0;
        thrown_ = true;
    }

    [[gnu::cold]] void printAtExit() {
        auto const printAll = [](int, void*) {
            std::lock_guard const lock{singleton<Failed>().mutex};
            for (ErrorSource* const source : singleton<Failed>().sources)
                source->printUnthrown();
        };
        Failed& failed = singleton<Failed>();
        std::lock_guard const lock{failed.mutex};
        failed.sources.insert(this);
        if (!std::exchange(failed.hooked, true))
            atExit(printAll, nullptr);
    }

    [[gnu::cold]] void printUnthrown() {
        std::lock_guard const lock{mutex_};
        // A GPU's fault comes out of every later call, so one of those may have thrown it.
        bool const known = thrown_ || (faulted_ && !device.api.has.runsOnHost && device.faultIsKnown.exchange(true));
        markThrown();
        if (known)
            return;
        char const* const format = "suri: work on %s failed, and nothing waited for it: %s\n";
        try {
            std::rethrow_exception(error_);
        } catch (std::exception const& error) {
            std::fprintf(stderr, format, device.properties.name.c_str(), error.what());
        } catch (...) {
            std::fprintf(stderr, format, device.properties.name.c_str(), "a host function threw an exception.");
        }
    }

    std::atomic<Index> queued_{0};
    std::atomic<Index> settled_{0};
    std::atomic<bool> pending_{false}; ///< Whether the stream's own wait has yet to throw `error_`.

    Mutex mutex_;
    std::exception_ptr error_;
    Index position_ = 0;
    Index number_ = 0; ///< Of `error_` among the source's failures, from 1.
    bool thrown_ = true;
    bool faulted_ = false;
    bool orphaned_ = false;
};

} // namespace suri::detail
