// Some lanes of a warp, presented as the `Thread` of a smaller warp: a sub-warp, or the peers of a value.
#pragma once

#include <suri/kernel/bit.hpp>
#include <suri/kernel/group.hpp>

namespace suri {

/// One bit for each lane of a warp, lane 0 lowest. It has 64 bits on every device.
using LaneMask = unsigned long;

namespace detail {

SURI_FN constexpr LaneMask lanesBelow(int lane) {
    return (LaneMask{1} << lane) - 1;
}

/// The lane of a mask that has `rank` others below it.
template <int width>
SURI_FN SURI_DETAIL_INLINE int laneOfRank(LaneMask lanes, int rank) {
    int lane = 0;
    SURI_UNROLL
    for (int step = width / 2; step > 0; step /= 2)
        lane += suri::popcount(lanes & detail::lanesBelow(lane + step)) <= rank ? step : 0;
    return lane;
}

/// N lanes side by side, or with an N of 0 any lanes. `lane()` and `lanes()` count within the part. The masks of
/// `Collectives` are of the whole warp.
template <class TWhole, int N>
class WarpPart {
public:
    using Whole = TWhole;
    template <Level>
    using Collectives = typename Whole::PartCollectives;

    static constexpr bool cooperative = false;
    static constexpr int fixedLanes = N;

    SURI_FN SURI_DETAIL_INLINE explicit WarpPart(Whole const& whole)
        : whole_{whole}, mask_{detail::lanesBelow(N) << firstLane()} {}

    SURI_FN SURI_DETAIL_INLINE WarpPart(Whole const& whole, LaneMask mask) : whole_{whole}, mask_{mask} {}

    SURI_FN SURI_DETAIL_INLINE Whole const& whole() const { return whole_; }

    /// A sub-warp's may have lanes that a partial warp lacks.
    SURI_FN SURI_DETAIL_INLINE LaneMask mask() const { return mask_; }

    SURI_FN SURI_DETAIL_INLINE int warpWidth() const { return N > 0 ? N : whole_.warpWidth(); }

    SURI_FN SURI_DETAIL_INLINE int lane() const {
        return N > 0 ? whole_.lane() & (N - 1) : suri::popcount(mask_ & detail::lanesBelow(whole_.lane()));
    }

    SURI_FN SURI_DETAIL_INLINE int lanes() const {
        constexpr int fixedThreads = fixedThreadsOf<typename Whole::Kernel>;
        if constexpr (N == 0)
            return suri::popcount(mask_);
        else
            return fixedThreads > 0 && fixedThreads % N == 0 ? N : suri::min(whole_.lanes() - firstLane(), N);
    }

    SURI_FN SURI_DETAIL_INLINE Index laneOrOwn(Index other) const {
        return other >= 0 && other < lanes() ? other : lane();
    }

    SURI_FN SURI_DETAIL_INLINE int laneInWarp(int rank) const {
        return N > 0 ? firstLane() + rank : detail::laneOfRank<Whole::maxWarpWidth>(mask_, rank);
    }

    /// From a mask of the warp's lanes to one of the part's.
    SURI_FN SURI_DETAIL_INLINE LaneMask ranksIn(LaneMask lanes) const {
        if constexpr (N > 0) {
            return lanes >> firstLane();
        } else {
            LaneMask ranks = 0;
            for (; lanes != 0; lanes &= lanes - 1)
                ranks |= LaneMask{1} << suri::popcount(mask_ & ~lanes & (lanes - 1));
            return ranks;
        }
    }

    template <Level level>
    SURI_FN SURI_DETAIL_INLINE auto nest(auto const& shares) const {
        return whole_.template nest<level>(shares);
    }

private:
    SURI_FN SURI_DETAIL_INLINE int firstLane() const { return whole_.lane() & -N; }

    Whole const& whole_;
    LaneMask mask_;
};

template <class Thread>
SURI_FN SURI_DETAIL_INLINE auto const& wholeOf(Thread const& thread) {
    if constexpr (PartOfWarp<Thread>)
        return thread.whole();
    else
        return thread; // NOLINT(bugprone-return-const-ref-from-parameter): it is never a temporary.
}

} // namespace detail
} // namespace suri
