// How an error finds the waits that depend on the failed work: through its own queue, through events, and once its
// queue has gone through the buffers that the queue used.
#pragma once

#include <suri/kernel/operations.hpp>
#include <suri/runtime/queue/error_source.hpp>

#include <list>

namespace suri::detail {

struct Dependency {
    Ref<ErrorSource> source;
    WorkSpan span;
};

/// The work before some point that may fail. It is empty in a program without host functions and faults.
using Dependencies = std::list<Dependency>;

/// Throws the first failure of work that has ended. `own` is the source of the queue that waited, if one did.
[[gnu::noinline]] inline void throwFirstError(Dependencies const& ended, ErrorSource const* own = nullptr) {
    std::exception_ptr first;
    for (auto const& [source, span] : ended) {
        source->settle(span.upTo);
        if (std::exception_ptr const error = source->take(span, source.get() == own); !first)
            first = error;
    }
    if (first)
        std::rethrow_exception(first);
}

class StreamErrors {
public:
    explicit StreamErrors(DeviceState& device) : own{new ErrorSource{device}} {}

    Ref<ErrorSource> const own;

    /// What the stream's work so far depends on.
    [[gnu::noinline]] Dependencies soFar() {
        Dependencies result;
        if (hasInherited_) {
            std::lock_guard const lock{mutex_};
            result.insert(result.end(), inherited_.begin(), inherited_.end());
        }
        if (own->mayFail())
            result.push_back({own, own->workSoFar()});
        return result;
    }

    /// The stream's later work follows that of others.
    [[gnu::cold]] void inherit(Dependency const& earlier) {
        std::optional<WorkSpan> span = earlier.source->stillOpen(earlier.span);
        if (!span || earlier.source == own)
            return;
        Dependencies dropped; // Released once the lock is.
        std::lock_guard const lock{mutex_};
        for (auto known = inherited_.begin(); known != inherited_.end();) {
            auto const place = known++;
            bool const same = place->source == earlier.source;
            if (same)
                span = {suri::min(span->after, place->span.after), suri::max(span->upTo, place->span.upTo)};
            if (same || place->source->wentWell(place->span))
                dropped.splice(dropped.end(), inherited_, place);
        }
        inherited_.push_back({earlier.source, *span});
        hasInherited_ = true;
    }

    /// After a wait for the stream, with what `soFar` gave before it.
    void throwFirst(Dependencies const& ended) {
        if (ended.empty())
            return;
        forget(ended);
        throwFirstError(ended, own.get());
    }

    /// Whether a kernel before this point has faulted, so that a host function must not run. The fault then counts as
    /// that function's failure too.
    [[gnu::noinline]] bool skipsHostFunction() {
        for (auto const& [source, span] : soFar())
            if (std::exception_ptr const fault = source->faultIn(span)) {
                own->fail(fault, own->addWork(), true);
                return true;
            }
        return false;
    }

private:
    /// The sources stay alive, since `ended` holds them.
    [[gnu::noinline]] void forget(Dependencies const& ended) {
        std::lock_guard const lock{mutex_};
        // Both lists are in one order, from which `inherit` only moves entries to the end.
        for (Dependency const& done : ended)
            if (!inherited_.empty() && inherited_.front().source == done.source &&
                inherited_.front().span.upTo <= done.span.upTo)
                inherited_.pop_front();
        hasInherited_ = !inherited_.empty();
    }

    std::atomic<bool> hasInherited_{false};
    Mutex mutex_;
    Dependencies inherited_;
};

} // namespace suri::detail
