// The collectives of a WarpPart on a GPU. Each instruction names the part's lanes, so other lanes may be elsewhere.
#pragma once

#include <suri/kernel/tree/match.hpp>

namespace suri::detail {

template <class Lanes>
struct PartTree {
    template <class Part>
    SURI_FN SURI_DETAIL_INLINE static void sync(Part const& part, SourceLine = {}) {
        Lanes::syncAmong(part.mask());
    }

    template <class Part>
    SURI_FN SURI_DETAIL_INLINE static LaneMask ballot(Part const& part, bool predicate, SourceLine = {}) {
        return Lanes::ballotAmong(part.mask(), predicate);
    }

    template <class Part>
    SURI_FN SURI_DETAIL_INLINE static int count(Part const& part, bool predicate, SourceLine = {}) {
        return suri::popcount(ballot(part, predicate));
    }

    template <class Part, class T>
    SURI_FN SURI_DETAIL_INLINE static LaneMask match(Part const& part, T const& value, SourceLine = {}) {
        return detail::matchAmong<Lanes>(part.mask(), ballot(part, true), value);
    }

    template <class Part, class T>
    SURI_FN SURI_DETAIL_INLINE static T shuffle(Part const& part, T value, int source, SourceLine = {}) {
        return detail::byWords(value, [mask = part.mask(), lane = part.laneInWarp(source)](unsigned word) {
            return Lanes::shuffleAmong(mask, word, lane);
        });
    }

    template <class Part, class T>
    SURI_FN SURI_DETAIL_INLINE static T broadcast(Part const& part, T value, int source, SourceLine = {}) {
        return shuffle(part, value, source);
    }

    template <class Part, class T>
    SURI_FN SURI_DETAIL_INLINE static T shuffleUp(Part const& part, T value, int distance, SourceLine = {}) {
        return shuffle(part, value, static_cast<int>(part.laneOrOwn(Index{part.lane()} - distance)));
    }

    template <class Part, class T>
    SURI_FN SURI_DETAIL_INLINE static T shuffleDown(Part const& part, T value, int distance, SourceLine = {}) {
        return shuffle(part, value, static_cast<int>(part.laneOrOwn(Index{part.lane()} + distance)));
    }

    template <class Part, class T>
    SURI_FN SURI_DETAIL_INLINE static T shuffleXor(Part const& part, T value, int mask, SourceLine = {}) {
        return shuffle(part, value, static_cast<int>(part.laneOrOwn(part.lane() ^ mask)));
    }

    template <class Part, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T reduce(Part const& part, T value, Op op, SourceLine = {}) {
        for (int distance = 1; distance < spanOf(part); distance *= 2) {
            T const above = shuffleDown(part, value, distance);
            if (part.lane() + distance < part.lanes())
                detail::assign(value, static_cast<T>(op(value, above)));
        }
        return Part::fixedLanes == 1 ? value : shuffle(part, value, 0);
    }

    template <class Part, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T inclusiveScan(Part const& part, T value, Op op, SourceLine = {}) {
        for (int distance = 1; distance < spanOf(part); distance *= 2) {
            T const below = shuffleUp(part, value, distance);
            if (part.lane() >= distance)
                detail::assign(value, static_cast<T>(op(below, value)));
        }
        return value;
    }

    template <class Part, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T exclusiveScan(Part const& part, T value, T init, Op op, SourceLine = {}) {
        bool const last = part.lane() == part.lanes() - 1;
        T const below = shuffleUp(part, inclusiveScan(part, value, detail::onlyIf<true>(!last, op)), 1);
        return part.lane() == 0 ? init : static_cast<T>(op(init, below));
    }

private:
    template <class Part>
    SURI_FN SURI_DETAIL_INLINE static int spanOf(Part const& part) {
        return Part::fixedLanes > 0 ? Part::fixedLanes : part.lanes();
    }
};

} // namespace suri::detail
