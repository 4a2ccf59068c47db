// A GPU warp's collectives, as trees of shuffles. `Thread::Lanes` has the vendor's instructions, for one 32-bit word.
#pragma once

#include <suri/kernel/bit.hpp>
#include <suri/kernel/tree/match.hpp>
#include <suri/kernel/tree/row_scan.hpp>
#include <suri/kernel/warp.hpp>

namespace suri::detail {

template <Level level>
struct Tree;

template <>
struct Tree<Level::warp> {
    template <class Thread>
    SURI_FN SURI_DETAIL_INLINE static void sync(Thread const&, SourceLine = {}) {
        Thread::Lanes::syncWarp();
    }

    template <class Thread>
    SURI_FN SURI_DETAIL_INLINE static LaneMask ballot(Thread const&, bool predicate, SourceLine = {}) {
        return Thread::Lanes::ballot(predicate);
    }

    template <class Thread>
    SURI_FN SURI_DETAIL_INLINE static int count(Thread const& thread, bool predicate, SourceLine = {}) {
        return suri::popcount(ballot(thread, predicate));
    }

    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static LaneMask match(Thread const& thread, T const& value, SourceLine = {}) {
        constexpr LaneMask all = ~LaneMask{0} >> (64 - Thread::Lanes::width);
        return detail::matchAmong<typename Thread::Lanes>(all, Thread::fullWarps ? all : ballot(thread, true), value);
    }

    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static T shuffle(Thread const&, T value, int source, SourceLine = {}) {
        return detail::byWords(value, [source](unsigned word) { return Thread::Lanes::shuffle(word, source); });
    }

    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static T broadcast([[maybe_unused]] Thread const& thread, T value, int source,
                                                  SourceLine = {}) {
        if constexpr (Thread::Lanes::hasRows)
            return RowScan<typename Thread::Lanes>::broadcast(value, source);
        else
            return shuffle(thread, value, source);
    }

    // In the three relative shuffles the hardware's own rule, that a lane beyond the warp keeps its value, is enough
    // for a full warp and a distance within it. The test folds away where both are known.

    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static T shuffleUp(Thread const& thread, T value, int distance, SourceLine = {}) {
        if (!withinWarp<Thread>(distance))
            return shuffleOrKeep(thread, value, Index{thread.lane()} - distance);
        return detail::byWords(value, [distance](unsigned word) { return Thread::Lanes::shuffleUp(word, distance); });
    }

    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static T shuffleDown(Thread const& thread, T value, int distance, SourceLine = {}) {
        return shuffleOrKeep(thread, value, Index{thread.lane()} + distance, distance,
                             [distance](unsigned word) { return Thread::Lanes::shuffleDown(word, distance); });
    }

    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static T shuffleXor(Thread const& thread, T value, int mask, SourceLine = {}) {
        return shuffleOrKeep(thread, value, thread.lane() ^ mask, mask,
                             [mask](unsigned word) { return Thread::Lanes::shuffleXor(word, mask); });
    }

    /// The values of the first `lanes` lanes combined, in lane 0 at least. `lanes` is at most `atMost`.
    template <int atMost = maxWarpSize, class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T reduceToFirst(Thread const& thread, T value, Op op, int lanes) {
        using Lanes = typename Thread::Lanes;
        constexpr int limit = suri::min(atMost, +Lanes::width);
        if constexpr (Lanes::template reducesAtOnce<T, Op>)
            if (lanes == thread.lanes())
                return Lanes::reduce(value, op);
        if constexpr (Lanes::hasRows)
            return RowScan<Lanes>::template reduce<limit>(value, op, thread.lane(), lanes);
        else
            return reduceByShuffles<limit>(thread, value, op, lanes);
    }

    /// The same in every lane.
    template <int atMost = maxWarpSize, class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T reduceFirst(Thread const& thread, T value, Op op, int lanes) {
        T const result = reduceToFirst<atMost>(thread, value, op, lanes);
        return Thread::Lanes::hasRows ? result : shuffle(thread, result, 0);
    }

    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T reduce(Thread const& thread, T value, Op op, SourceLine = {}) {
        if constexpr (Thread::Lanes::template reducesAtOnce<T, Op>) {
            return Thread::Lanes::reduce(value, op);
        } else if constexpr (Commutes<Op, T> && Thread::fullWarps && !Thread::Lanes::hasRows) {
            SURI_UNROLL
            for (int mask = 1; mask < Thread::Lanes::width; mask *= 2)
                detail::assign(value, op(value, shuffleXor(thread, value, mask)));
            return value;
        } else {
            return reduceFirst(thread, value, op, thread.lanes());
        }
    }

    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T inclusiveScan(Thread const& thread, T value, Op op, SourceLine = {}) {
        using Lanes = typename Thread::Lanes;
        if constexpr (Lanes::hasRows) {
            return RowScan<Lanes>::template scan<Lanes::width>(value, op, thread.lane(), Lanes::width);
        } else {
            SURI_UNROLL
            for (int distance = 1; distance < Lanes::width; distance *= 2) {
                T const below = shuffleUp(thread, value, distance);
                if (thread.lane() >= distance)
                    detail::assign(value, static_cast<T>(op(below, value)));
            }
            return value;
        }
    }

    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T exclusiveScan(Thread const& thread, T value, T init, Op op, SourceLine = {}) {
        bool const last = thread.lane() == thread.lanes() - 1;
        T const below =
            shuffleUp(thread, inclusiveScan(thread, value, detail::onlyIf<!Unobservable<Op, T>>(!last, op)), 1);
        return thread.lane() == 0 ? init : static_cast<T>(op(init, below));
    }

private:
    template <int atMost, class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T reduceByShuffles(Thread const& thread, T value, Op op, int lanes) {
        // Lane 0 meets no absent lane when all are present, and harmless sums in the others need no guard.
        bool const unguarded = Unobservable<Op, T> && lanes == atMost && has_single_bit(static_cast<unsigned>(lanes));
        SURI_UNROLL
        for (int distance = 1; distance < atMost; distance *= 2) {
            T const above = detail::byWords(
                value, [distance](unsigned word) { return Thread::Lanes::shuffleDown(word, distance); });
            if (unguarded || thread.lane() + distance < lanes)
                detail::assign(value, static_cast<T>(op(value, above)));
        }
        return value;
    }

    template <class Thread>
    SURI_FN SURI_DETAIL_INLINE static bool withinWarp(int distance) {
        return distance >= 0 && distance < Thread::Lanes::width;
    }

    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static T shuffleOrKeep(Thread const& thread, T value, Index source) {
        return shuffle(thread, value,
                       source >= 0 && source < thread.lanes() ? static_cast<int>(source) : thread.lane());
    }

    /// The same by `move`, the hardware's relative shuffle over `distance`, where that is quicker.
    template <class Thread, class T, class Move>
    SURI_FN SURI_DETAIL_INLINE static T shuffleOrKeep(Thread const& thread, T value, Index source, int distance,
                                                      Move move) {
        if (!withinWarp<Thread>(distance) || !(Thread::fullWarps || Thread::Lanes::hasRows))
            return shuffleOrKeep(thread, value, source);
        T const moved = detail::byWords(value, move);
        return Thread::fullWarps || source < thread.lanes() ? moved : value;
    }
};

} // namespace suri::detail
