// One pass over tiles, in which each learns the total of all tiles before it.
//
// Decoupled look-back (Merrill and Garland, 2016) stops at whichever prefix happens to be ready, so its rounding
// differs from run to run. Here the sum has a fixed shape. Tiles form groups of 32 and groups form spans of 32, and
// what precedes a tile is
//
//     the prefix up to its span  +  the earlier groups of its span  +  the earlier tiles of its group.
//
// Three warps fetch these at once. The last tile of a group publishes the group's total, which needs only the group's
// own tiles, so the only chain of waits runs from span to span: one link in 1024 tiles. A short pass, with no more
// groups than a block has warps, publishes no group's total: each warp adds up the tiles of one group itself.
//
// Waiting for the slowest of hundreds of earlier loads would leave the memory idle. So a block has two tiles under way:
// it parks one in shared memory, reads and publishes the next, and only then asks what came before the first.
#pragma once

#include <suri/algorithm/group/team.hpp>
#include <suri/algorithm/tile_state.hpp>

namespace suri::detail {

template <class T, int threads, bool ordersMemory>
class LookBack {
    static constexpr int fanOut = 32;
    static constexpr int levels = 3;
    static constexpr int maxWarps = (threads + minWarpSize - 1) / minWarpSize;

public:
    struct Shared {
        Storage<T> warpTotals[2][maxWarps]; ///< Of the parked tile and of the next, in turn.
        Storage<Maybe<T>> before[maxWarps > levels ? maxWarps : levels];
    };

    static constexpr Index scratchBytes(Index tiles) {
        return TileState<T, ordersMemory>::bytesFor(tiles + tiles / fanOut + tiles / fanOut / fanOut);
    }

    /// With fewer blocks than tiles, each block takes IDs until it gets one past the end.
    LookBack(void* scratch, Index tiles, Index blocks)
        : state_{scratch, blocks == tiles ? tiles : tiles + blocks}, tiles_{static_cast<unsigned>(tiles)} {}

    /// Has the block do its tiles. `read(tile)` gives the total of the calling warp's part, in all its lanes. `park()`
    /// moves what was read to shared memory. `write(tile, before)` gets the total of everything before the warp's part,
    /// and finds that part parked. A warp for which `needsBefore(tile)` is false gets any value instead.
    template <class Acc, class Op, class Read, class Park, class Write, class NeedsBefore>
    SURI_FN SURI_DETAIL_INLINE void run(Acc const& acc, Shared& shared, Op const& op, Read const& read,
                                        Park const& park, Write const& write, NeedsBefore const& needsBefore) const {
        bool const leader = acc.block.rank() == 0 && tiles_ > 1;
        bool const repeats = acc.grid.blocks() != tiles_;
        TileId taken = leader ? state_.nextTileId() : TileId{};
        TileId parked{tiles_, 0};
        for (int turn = 0;; turn ^= 1) {
            TileId const next = acc.block.broadcast(leader ? state_.resetIfLast(taken) : taken, 0);
            if (next.number < tiles_)
                publish(acc, shared.warpTotals[turn], next, read(Index{next.number}), op);
            taken = {tiles_, 0};

            bool const waiting = parked.number < tiles_;
            Maybe<T> const before = waiting ? precede(acc, shared, shared.warpTotals[turn ^ 1], parked, op,
                                                      needsBefore(Index{parked.number}))
                                            : Maybe<T>{};
            // The stores hide the counter's latency. Taken any earlier, it would keep later tiles waiting.
            if (leader && repeats && next.number < tiles_)
                taken = state_.nextTileId();
            if (waiting)
                write(Index{parked.number}, before);
            if (next.number >= tiles_)
                return;
            park();
            parked = next;
        }
    }

private:
    template <class Acc>
    SURI_FN SURI_DETAIL_INLINE static int warpOf(Acc const& acc) {
        return acc.block.rank() / acc.warp.width();
    }

    template <class Acc>
    SURI_FN SURI_DETAIL_INLINE static int warpsOf(Acc const& acc) {
        return (threads + acc.warp.width() - 1) / acc.warp.width();
    }

    /// Whether there is a warp for every group. Each then reads its group's tiles itself, which saves a trip to memory.
    template <class Acc>
    SURI_FN SURI_DETAIL_INLINE bool isShort(Acc const& acc) const {
        return tiles_ <= static_cast<unsigned>(fanOut * warpsOf(acc));
    }

    template <class Acc, class Op>
    SURI_FN SURI_DETAIL_INLINE static Maybe<T> firstWarps(Acc const& acc, Storage<T>* warpTotals, int count,
                                                          Op const& op) {
        Maybe<T> result;
        SURI_UNROLL
        for (int warp = 0; warp < warpsOf(acc); ++warp)
            if (warp < count)
                result.append(warpTotals[warp].get(), op);
        return result;
    }

    template <class Acc, class Op>
    SURI_FN SURI_DETAIL_INLINE void publish(Acc const& acc, Storage<T>* warpTotals, TileId id, T const& warpTotal,
                                            Op const& op) const {
        if (acc.warp.rank() == 0)
            warpTotals[warpOf(acc)].set(warpTotal);
        acc.block.sync();
        int warp = warpOf(acc);
        SURI_DETAIL_NO_HOIST(warp);
        // The last tile is nobody's predecessor.
        if (warp != warpsOf(acc) - 1 || id.number + 1 == tiles_)
            return;

        auto const publishAt = [this, &acc, &id](Index slot, T const& value) {
            if (acc.warp.rank() == 0)
                state_.publish(slot, value, id.epoch);
        };
        T total = *firstWarps(acc, warpTotals, maxWarps, op);
        publishAt(id.number, total);
        // Closing a group or a span now, not with this tile's own look-back, has it ready by the time others ask.
        if ((id.number + 1) % fanOut != 0 || isShort(acc))
            return;
        detail::assign(total, fetch(acc, id, 0, op).then(total, op));
        publishAt(firstGroupSlot() + id.number / fanOut, total);
        if ((id.number + 1) % (fanOut * fanOut) != 0)
            return;
        for (int part = 1; part < levels; ++part)
            detail::assign(total, fetch(acc, id, part, op).then(total, op));
        publishAt(firstSpanSlot() + id.number / (fanOut * fanOut), total);
    }

    template <class Acc, class Op>
    SURI_FN SURI_DETAIL_INLINE Maybe<T> precede(Acc const& acc, Shared& shared, Storage<T>* warpTotals, TileId id,
                                                Op const& op, bool needed) const {
        Maybe<T> before;
        if (tiles_ > 1) {
            int const parts = isShort(acc) ? static_cast<int>(id.number / fanOut) + 1 : levels;
            for (int part = warpOf(acc); part < parts; part += warpsOf(acc)) {
                Maybe<T> const fetched = fetch(acc, id, part, op);
                if (acc.warp.rank() == 0)
                    shared.before[part].set(fetched);
            }
            acc.block.sync();
            for (int part = parts - 1; part >= 0; --part)
                before.append(shared.before[part].get(), op);
        }
        int warp = warpOf(acc);
        SURI_DETAIL_NO_HOIST(warp);
        if (needed)
            before.append(firstWarps(acc, warpTotals, warp, op), op);
        return before;
    }

    /// One warp fetches one part, counted backwards: 0 for the tiles of the tile's group; then 1 for the groups and 2
    /// for the prefix up to the span, or in a short pass one for the tiles of each earlier group.
    template <class Acc, class Op>
    SURI_FN SURI_DETAIL_INLINE Maybe<T> fetch(Acc const& acc, TileId id, int part, Op const& op) const {
        Index const group = id.number / fanOut;
        Index const span = group / fanOut;
        Index end = id.number;
        Index count = id.number % fanOut;
        if (part > 0 && isShort(acc)) {
            end = (group - part + 1) * fanOut;
            count = fanOut;
        } else if (part > 0) {
            end = part == 1 ? firstGroupSlot() + group : firstSpanSlot() + span;
            count = part == 1 ? group % fanOut : suri::min(span, 1);
        }

        int const run = (fanOut + acc.warp.size() - 1) / acc.warp.size();
        int const skipped = acc.warp.rank() * run;
        Maybe<T> const own = state_.template collect<1>(
            end - count + skipped, suri::min(run, static_cast<int>(count) - skipped), id.epoch, op);
        if constexpr (!ordersMemory)
            acc.warp.sync();
        return detail::teamOf(acc.warp).reduceFirst(own, op, (static_cast<int>(count) + run - 1) / run);
    }

    SURI_FN SURI_DETAIL_INLINE Index firstGroupSlot() const { return tiles_; }
    SURI_FN SURI_DETAIL_INLINE Index firstSpanSlot() const { return firstGroupSlot() + tiles_ / fanOut; }

    TileState<T, ordersMemory> state_;
    unsigned tiles_;
};

} // namespace suri::detail
