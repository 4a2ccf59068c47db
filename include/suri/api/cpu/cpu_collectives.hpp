// Collectives on the CPU. The group meets once, and the last thread to arrive works out everyone's result.
#pragma once

#include <suri/api/cpu/scheduler.hpp>

namespace suri::detail {

/// What a thread brings to a collective, and finds its result in.
template <class T, class Extra>
struct Contribution {
    static Contribution& of(Arrival* const* group, Index rank) {
        return *static_cast<Contribution*>(group[rank]->value);
    }

    T value;
    Extra extra;
};

inline void combineNothing(Arrival* const*, Index) {}

/// Neighbours first, as a GPU's warp does: the rounding error grows with the depth, not the size.
template <class T, class Op>
void combineAll(Arrival* const* group, Index size) {
    using Own = Contribution<T, Op>;
    Op op = Own::of(group, 0).extra;
    for (Index distance = 1; distance < size; distance *= 2)
        for (Index rank = 0; rank + distance < size; rank += 2 * distance) {
            T& left = Own::of(group, rank).value;
            detail::assign(left, static_cast<T>(op(left, Own::of(group, rank + distance).value)));
        }
    T const result = Own::of(group, 0).value;
    for (Index rank = 1; rank < size; ++rank)
        detail::assign(Own::of(group, rank).value, result);
}

template <class T, class Op>
void combineInclusive(Arrival* const* group, Index size) {
    using Own = Contribution<T, Op>;
    for (Index rank = 1; rank < size; ++rank) {
        Own& own = Own::of(group, rank);
        detail::assign(own.value, static_cast<T>(own.extra(Own::of(group, rank - 1).value, own.value)));
    }
}

template <class T, class Op>
struct InitAndOp {
    T init;
    Op op;
};

template <class T, class Op>
void combineExclusive(Arrival* const* group, Index size) {
    using Own = Contribution<T, InitAndOp<T, Op>>;
    T before = Own::of(group, 0).value;
    detail::assign(Own::of(group, 0).value, Own::of(group, 0).extra.init);
    for (Index rank = 1; rank < size; ++rank) {
        Own& own = Own::of(group, rank);
        T const value = own.value;
        detail::assign(own.value, static_cast<T>(own.extra.op(own.extra.init, before)));
        if (rank + 1 < size)
            detail::assign(before, static_cast<T>(own.extra.op(before, value)));
    }
}

template <class T>
struct Offer {
    T offered;
    Index source;
};

template <class T>
void combineShuffle(Arrival* const* group, Index size) {
    using Own = Contribution<T, Offer<T>>;
    for (Index rank = 0; rank < size; ++rank) {
        Own& own = Own::of(group, rank);
        detail::assign(own.value, Own::of(group, own.extra.source).extra.offered);
    }
}

/// Everyone gets the value that thread 0 asked for, and learns whose that is.
template <class T>
void combineBroadcast(Arrival* const* group, Index size) {
    using Own = Contribution<Offer<T>, Nothing>;
    Index const source = Own::of(group, 0).value.source;
    Offer<T> const result{Own::of(group, source).value.offered, source};
    for (Index rank = 0; rank < size; ++rank)
        detail::assign(Own::of(group, rank).value, result);
}

template <class T>
struct Matched {
    Storage<T> value;
    LaneMask own;
    LaneMask same;
};

template <class T>
void combineMatch(Arrival* const* group, Index size) {
    using Own = Contribution<Matched<T>, Nothing>;
    for (Index rank = 0; rank < size; ++rank)
        for (Index other = 0; other <= rank; ++other) {
            Matched<T>& a = Own::of(group, rank).value;
            Matched<T>& b = Own::of(group, other).value;
            if (__builtin_memcmp(a.value.bytes, b.value.bytes, sizeof(T)) == 0) {
                a.same |= b.own;
                b.same |= a.own;
            }
        }
}

/// Those of a warp also serve a WarpPart.
template <Level level>
struct CpuCollectives {
    template <class Thread>
    SURI_FN SURI_DETAIL_INLINE static void sync(Thread const& thread, SourceLine where) {
        Arrival arrival{where, "sync", nullptr, nullptr};
        if (!isAlone(thread))
            SURI_DETAIL_ON_HOST(wait(thread, arrival));
    }

    /// For what all of a GPU's warp must reach, though the CPU exchanges nothing.
    template <class Thread>
    SURI_FN SURI_DETAIL_INLINE static void converge(Thread const& thread, char const* what, SourceLine where) {
        meet<combineNothing>(thread, what, Nothing{}, Nothing{}, where);
    }

    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T reduce(Thread const& thread, T value, Op op, SourceLine where) {
        return meet<combineAll<T, Op>>(thread, "reduce", value, op, where);
    }

    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T inclusiveScan(Thread const& thread, T value, Op op, SourceLine where) {
        return meet<combineInclusive<T, Op>>(thread, "inclusiveScan", value, op, where);
    }

    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T exclusiveScan(Thread const& thread, T value, T init, Op op, SourceLine where) {
        return meet<combineExclusive<T, Op>>(thread, "exclusiveScan", value, InitAndOp<T, Op>{init, op}, where);
    }

    template <class Thread>
    SURI_FN SURI_DETAIL_INLINE static int count(Thread const& thread, bool predicate, SourceLine where) {
        return meet<combineAll<int, Plus>>(thread, "count, any or all", predicate ? 1 : 0, Plus{}, where);
    }

    template <class Thread>
    SURI_FN SURI_DETAIL_INLINE static LaneMask ballot(Thread const& thread, bool predicate, SourceLine where) {
        LaneMask const own = LaneMask{predicate} << detail::wholeOf(thread).lane();
        return meet<combineAll<LaneMask, Plus>>(thread, "ballot", own, Plus{}, where);
    }

    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static LaneMask match(Thread const& thread, T const& value, SourceLine where) {
        Matched<T> own{suri::bit_cast<Storage<T>>(value), LaneMask{1} << detail::wholeOf(thread).lane(), 0};
        return isAlone(thread) ? own.own : meet<combineMatch<T>>(thread, "match or peers", own, Nothing{}, where).same;
    }

    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static T broadcast(Thread const& thread, T value, Index source, SourceLine where) {
        requirePresent(thread, "broadcast", source, where);
        auto const got = meet<combineBroadcast<T>>(thread, "broadcast", Offer<T>{value, source}, Nothing{}, where);
        if (got.source != source)
            SURI_DETAIL_ON_HOST(
                otherSource(detail::wholeOf(thread).scheduler(), nameOf<Thread>(), source, got.source, where));
        return got.offered;
    }

    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static T shuffle(Thread const& thread, T value, int source, SourceLine where) {
        return fetch(thread, "shuffle", value, source, where);
    }

    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static T shuffleUp(Thread const& thread, T value, int distance, SourceLine where) {
        return fetch(thread, "shuffleUp", value, thread.laneOrOwn(Index{thread.lane()} - distance), where);
    }

    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static T shuffleDown(Thread const& thread, T value, int distance, SourceLine where) {
        return fetch(thread, "shuffleDown", value, thread.laneOrOwn(Index{thread.lane()} + distance), where);
    }

    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static T shuffleXor(Thread const& thread, T value, int mask, SourceLine where) {
        return fetch(thread, "shuffleXor", value, thread.laneOrOwn(thread.lane() ^ mask), where);
    }

private:
    template <class Thread>
    SURI_FN SURI_DETAIL_INLINE static bool isAlone([[maybe_unused]] Thread const& thread) {
        if constexpr (level == Level::warp)
            return thread.lanes() == 1;
        else
            return level == Level::block && Thread::alone;
    }

    template <class Thread>
    SURI_DETAIL_INLINE static void wait(Thread const& thread, Arrival& arrival) {
        if constexpr (PartOfWarp<Thread>) {
            LaneMask const present = ~LaneMask{0} >> (64 - thread.whole().lanes());
            PartArrival part{arrival, nameOf<Thread>(), thread.mask() & present, nullptr};
            thread.whole().scheduler().meetInPart(part);
        } else {
            thread.scheduler().template meet<level>(arrival);
        }
    }

    template <Arrival::Combine combine, class Thread, class T, class Extra>
    SURI_FN SURI_DETAIL_INLINE static T meet(Thread const& thread, char const* what, T value, Extra extra,
                                             SourceLine where) {
        Contribution<T, Extra> own{value, extra};
        Arrival arrival{where, what, nullptr, &own};
        Arrival* const group[] = {&arrival};
        if (!isAlone(thread))
            SURI_DETAIL_ON_HOST(arrival.combine = combine, wait(thread, arrival));
        else
            SURI_DETAIL_ON_HOST(combine(group, 1));
        return own.value;
    }

    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static T fetch(Thread const& thread, char const* what, T value, Index source,
                                              SourceLine where) {
        requirePresent(thread, what, source, where);
        return meet<combineShuffle<T>>(thread, what, value, Offer<T>{value, source}, where);
    }

    template <class Thread>
    SURI_FN SURI_DETAIL_INLINE static void requirePresent(Thread const& thread, char const* what, Index source,
                                                          SourceLine where) {
        auto const& whole = detail::wholeOf(thread);
        Index size = level == Level::warp ? thread.lanes() : whole.threadCount();
        if constexpr (level == Level::grid)
            size *= whole.blockCount();
        if (source < 0 || source >= size)
            SURI_DETAIL_ON_HOST(absentSource(whole.scheduler(), nameOf<Thread>(), what, source, size, where));
    }

    [[gnu::cold, gnu::noinline]] static void absentSource(Scheduler& scheduler, char const* groupName, char const* what,
                                                          Index source, Index size, SourceLine where) {
        scheduler.fault(
            {groupName, ".", what, " reads ", memberName, " ", source, " of a ", groupName, " that has ", size}, where);
    }

    [[gnu::cold, gnu::noinline]] static void otherSource(Scheduler& scheduler, char const* groupName, Index source,
                                                         Index first, SourceLine where) {
        scheduler.fault({groupName, ".broadcast reads ", memberName, " ", source, ", while for the first of the ",
                         groupName, " it reads ", first},
                        where);
    }

    template <class Thread>
    SURI_FN static constexpr char const* nameOf() {
        if constexpr (PartOfWarp<Thread>)
            return Thread::fixedLanes > 0 ? "subwarp" : "peers";
        else
            return level == Level::warp ? "warp" : level == Level::block ? "block" : "grid";
    }

    static constexpr char const* memberName = level == Level::warp ? "lane" : "thread";
};

} // namespace suri::detail
