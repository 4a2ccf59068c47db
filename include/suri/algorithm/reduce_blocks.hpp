// The end of a reduction in one launch. Each block publishes its total, and the block that started last combines
// those. What each has depends only on the size and the device, and they are combined in order, so the bits are the
// same on every run and the operation need not commute.
#pragma once

#include <suri/algorithm/group/reduce_span.hpp>
#include <suri/algorithm/tile_state.hpp>

namespace suri::detail {

/// Makes the result of a total.
template <class T>
struct AfterInit {
    template <class Op>
    SURI_FN SURI_DETAIL_INLINE T operator()(Maybe<T> const& total, Op const& op) const {
        return total.present ? static_cast<T>(op(init, *total)) : init;
    }

    T init;
};

/// Ask before the block's own work, which hides the latency. Only its first thread gets the ID.
template <class Totals>
SURI_FN SURI_DETAIL_INLINE TileId takeBlockId(auto const& acc, Totals const& totals) {
    return acc.block.rank() == 0 && acc.grid.blocks() > 1 ? totals.nextTileId() : TileId{};
}

/// Takes each thread's part, and leaves `finish(total, op)` in `out`. Of several blocks each must have some.
template <class T, class Op, class Totals, class Finish, class Out>
SURI_FN SURI_DETAIL_INLINE void combineBlocks(auto const& acc, Maybe<T> total, Op const& op, Totals const& totals,
                                              TileId id, Finish const& finish, View<Out> out) {
    static_assert(sizeof(Maybe<T>) <= maxCollectiveBytes, "a reduction's value must be smaller than 1024 bytes");
    constexpr int totalsPerThread = 4; // What the last block fetches at once.
    auto const blocks = static_cast<int>(acc.grid.blocks());
    bool const leader = acc.block.rank() == 0;

    total = acc.block.reduce(total, OnMaybes<Op>{op});
    if (blocks > 1) {
        if (leader)
            totals.publish(acc.grid.block(), *total, totals.resetIfLast(id).epoch);
        id = acc.block.broadcast(id, 0);
        if (static_cast<int>(id.number) != blocks - 1)
            return;
        int const run = (blocks + acc.block.size() - 1) / acc.block.size();
        int const first = acc.block.rank() * run;
        total = totals.template collect<totalsPerThread>(first, suri::min(run, blocks - first), id.epoch, op);
        acc.warp.sync();
        total = acc.block.reduce(total, OnMaybes<Op>{op});
    }
    if (leader)
        detail::assign(out[0], finish(total, op));
}

} // namespace suri::detail
