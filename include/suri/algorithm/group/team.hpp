// A warp, block or grid as the algorithms use it. They ask the thread itself for its place, since what a kernel asks of
// its accessor decides the division that `over` gives it (kernel/usage.hpp).
#pragma once

#include <suri/algorithm/maybe.hpp>
#include <suri/algorithm/sequence.hpp>
#include <suri/kernel/acc.hpp>
#include <suri/kernel/atomic.hpp>

namespace suri::detail {

/// Positions from `first` up to `end`.
struct Span {
    Index first;
    Index end;
};

template <class TThread, Level level>
class Team : public Group<TThread, level> {
    using Base = Group<TThread, level>;
    using Base::thread_;

public:
    using Thread = TThread;
    using Count = Conditional<level == Level::grid, Index, int>;

    SURI_FN SURI_DETAIL_INLINE explicit Team(Thread const& thread) : Base{thread} {}

    SURI_FN SURI_DETAIL_INLINE Thread const& thread() const { return thread_; }
    SURI_FN SURI_DETAIL_INLINE auto warp() const { return Team<Thread, Level::warp>{thread_}; }
    SURI_FN SURI_DETAIL_INLINE auto block() const { return Team<Thread, Level::block>{thread_}; }

    SURI_FN SURI_DETAIL_INLINE Count rank() const {
        if constexpr (level == Level::grid)
            return thread_.blockRank() * thread_.threadCount() + thread_.threadRank();
        else
            return level == Level::block ? thread_.threadRank() : thread_.lane();
    }

    SURI_FN SURI_DETAIL_INLINE Count size() const {
        if constexpr (level == Level::grid)
            return thread_.blockCount() * thread_.threadCount();
        else
            return level == Level::block ? thread_.threadCount() : thread_.lanes();
    }

    /// The part of `items` that falls to this thread's warp, if the warps take theirs in order.
    SURI_FN SURI_DETAIL_INLINE Span stretchOfWarp(Index items) const {
        Index const each = suri::ceilDiv(items, size());
        Index const first = suri::min((rank() - thread_.lane()) * each, items);
        return {first, suri::min(first + thread_.lanes() * each, items)};
    }

    /// For a warp.
    template <class T>
    SURI_FN SURI_DETAIL_INLINE LaneMask match(T const& value, SourceLine where = {}) const {
        return Base::Collectives::match(thread_, value, where);
    }

    /// For a warp, of which just the first `lanes` have a value. A GPU need then not ask of each whether it is there.
    template <class T, class Op>
    SURI_FN SURI_DETAIL_INLINE Maybe<T> reduceFirst(Maybe<T> const& own, Op const& op, int lanes) const {
        if constexpr (Thread::onHost)
            return Base::reduce(own, OnMaybes<Op>{op});
        else
            return lanes > 0 ? Maybe<T>{Base::Collectives::reduceFirst(thread_, *own, op, lanes)} : own;
    }

    /// For a warp.
    SURI_FN SURI_DETAIL_INLINE LaneMask ballot(bool predicate, SourceLine where = {}) const {
        return Base::Collectives::ballot(thread_, predicate, where);
    }
};

template <class Thread, Level level>
SURI_FN SURI_DETAIL_INLINE Team<Thread, level> teamOf(Group<Thread, level> const& group) {
    return Team<Thread, level>{Group<Thread, level>::threadOf(group)};
}

template <class T, class Thread>
SURI_FN SURI_DETAIL_INLINE T& workspaceOf(Thread const& thread) {
    detail::noteWorkspace<Thread, T>();
    return thread.template workspace<T>();
}

/// Counts in shared memory.
template <class Thread>
SURI_FN SURI_DETAIL_INLINE void increment(Thread const& thread, unsigned& counter) {
    if (Thread::onHost && thread.threadCount() == 1)
        ++counter;
    else
        suri::atomicAdd(counter, 1U, Scope::block);
}

/// The first position of a span at which `holds` does not, for a predicate that holds up to some point. For any other
/// it is still within the span, or its end. Each lane of the group probes one place in each round.
template <class Lanes, class Predicate>
SURI_FN SURI_DETAIL_INLINE Index partitionPoint(Lanes const& lanes, Span span, Predicate const& holds) {
    while (span.first < span.end) {
        auto const step = static_cast<Index>(static_cast<unsigned long>(span.end - span.first) /
                                             static_cast<unsigned>(lanes.size() + 1)) +
                          1;
        Index const probe = span.first + (lanes.rank() + 1) * step - 1;
        span.first += lanes.count(probe < span.end && holds(probe)) * step;
        span.end = suri::min(span.end, span.first + step - 1);
    }
    return span.first;
}

} // namespace suri::detail
