// A sort by comparison on a queue. Blocks sort tiles in shared memory, by group/merge.hpp. Then each pass doubles the
// runs: one launch finds where each tile of the output starts in its two runs, and in the next each block merges a
// tile.
//
// Values stay in global memory. In shared memory each key carries only the place in the tile that it came from.
#pragma once

#include <suri/algorithm/group/merge.hpp>
#include <suri/algorithm/launch.hpp>
#include <suri/algorithm/spare_arrays.hpp>

namespace suri::detail {

struct MergeState {
    SURI_FN SURI_DETAIL_INLINE Index& failedPass() const { return words[0]; }

    /// The same as it was before this pass, which every thread can read from its cache.
    SURI_FN SURI_DETAIL_INLINE Index& failedEarlier() const { return words[1]; }

    /// How much of its first run has been taken where a tile starts.
    SURI_FN SURI_DETAIL_INLINE Index& split(Index tile) const { return words[2 + tile]; }

    /// Whether the arrays that a pass reads are the spare ones. The last pass writes the others.
    SURI_FN SURI_DETAIL_INLINE bool readsSpare(Index pass) const { return (passes - pass) % 2 != 0; }

    Index* words;
    int passes;
};

/// Where a tile's items come from: the first `middle` from `left` on, and the others from `right` on.
struct TileSources {
    /// That at `offset + step`. A thread's calls share their `offset`, and so most of the arithmetic.
    template <class Sequence>
    SURI_FN SURI_DETAIL_INLINE auto const& item(Sequence const& sequence, int offset, int step) const {
        auto const first = detail::cursorAt(sequence, left + offset);
        auto const second = detail::cursorAt(sequence, right - middle + offset);
        auto const chosen = step < middle - offset ? first : second;
        return chosen[step];
    }

    Index left;
    Index right;
    int middle;
};

template <class Policy, class Key, bool hasValues>
struct MergeShape {
    using Origin = unsigned short;

    static constexpr int mostItems =
        suri::max(Policy::tileBytes / 2 / (largestSize<int, Key> + (hasValues ? 2 : 0)), 1);
    static constexpr int threads = suri::min(Policy::threads, powerOfTwoIn(mostItems));
    /// Of a thread. An odd number keeps neighbouring lanes in different banks.
    static constexpr int items = mostItems / threads | 1;
    static constexpr int firstRun = suri::min(items, threads == 1 ? 3 : 17);
    static constexpr int tileItems = threads * items;

    struct Shared {
        SURI_FN SURI_DETAIL_INLINE auto arrays(int half) {
            if constexpr (hasValues)
                return detail::sortArrays(&keys[half][0].get(), &origins[half][0]);
            else
                return detail::sortArrays(&keys[half][0].get(), Nothing{});
        }

        Storage<Key> keys[2][tileItems];
        Origin origins[2][hasValues ? tileItems : 1];
    };

    /// Puts a tile's keys in the first half of shared memory, and waits for the block.
    template <class TBlock, class Keys>
    SURI_FN SURI_DETAIL_INLINE static void load(TBlock const& block, Shared& shared, Keys const& keys, int count,
                                                TileSources const& sources) {
        int const rank = block.rank();
        moveItems<Key>(
            count, rank, [&keys, &sources, rank](int step) -> Key const& { return sources.item(keys, rank, step); },
            [&shared, rank](int step, Key const& key) {
                shared.keys[0][rank + step].set(key);
                if constexpr (hasValues)
                    shared.origins[0][rank + step] = static_cast<Origin>(rank + step);
            });
        block.sync();
    }

    /// Stores a half of shared memory from `first` on, with each key's value from `from`.
    template <class TBlock, class From, class To>
    SURI_FN SURI_DETAIL_INLINE static void store(TBlock const& block, Shared& shared, int half, From const& from,
                                                 To const& to, Index first, int count, TileSources const& sources) {
        int const rank = block.rank();
        moveItems<Key>(
            count, rank, [&shared, half, rank](int step) -> Key const& { return shared.keys[half][rank + step].get(); },
            [keys = detail::cursorAt(to.keys, first + rank)](int step, Key const& key) {
                detail::assign(keys[step], key);
            });
        if constexpr (hasValues) {
            using Value = ValueIn<decltype(from.values)>;
            moveItems<Value>(
                count, rank,
                [&shared, &from, &sources, half, rank](int step) -> Value const& {
                    return sources.item(from.values, 0, shared.origins[half][rank + step]);
                },
                [values = detail::cursorAt(to.values, first + rank)](int step, Value const& value) {
                    detail::assign(values[step], value);
                });
        }
    }

private:
    /// Calls `put(step, take(step))` for this thread's items, which are at `rank + step`. On a GPU it takes all
    /// before it puts any, unless they are large, and a whole tile needs no test.
    template <class T, class Take, class Put>
    SURI_FN SURI_DETAIL_INLINE static void moveItems(int count, int rank, Take const& take, Put const& put) {
        constexpr int batch = threads > 1 && sizeof(T) * items <= 160 ? items : 1;
        if (batch > 1 && count == tileItems) {
            Uninitialized<T> taken[batch];
            SURI_UNROLL
            for (int row = 0; row < batch; ++row)
                taken[row].set(take(row * threads));
            SURI_UNROLL
            for (int row = 0; row < batch; ++row)
                put(row * threads, taken[row].get());
        } else {
            SURI_UNROLL_BY(1)
            for (int first = 0; first < count - rank; first += batch * threads) {
                Uninitialized<T> taken[batch];
                SURI_UNROLL
                for (int row = 0; row < batch; ++row)
                    taken[row].set(take(suri::min(first + row * threads, count - 1 - rank)));
                SURI_UNROLL
                for (int row = 0; row < batch; ++row)
                    if (first + row * threads < count - rank)
                        put(first + row * threads, taken[row].get());
            }
        }
    }
};

template <class Shape>
struct SortTiles {
    using EndsSoon = void;
    using Shared = typename Shape::Shared;

    static constexpr Vec block{Shape::threads};

    template <class Less>
    SURI_FN void operator()(auto const& acc, auto const& keys, auto const& values, auto const& spareKeys,
                            auto const& spareValues, Less const& less, MergeState state) const {
        auto const team = detail::teamOf(acc.block);
        auto const home = detail::sortArrays(keys, values);
        auto const spare = detail::sortArrays(spareKeys, spareValues);
        Shared& shared = acc.shared();
        Index const first = acc.grid.block()[0] * Shape::tileItems;
        auto const count = static_cast<int>(suri::min(keys.size() - first, +Shape::tileItems));
        TileSources const sources{first, first + count, count};
        bool const toSpare = state.readsSpare(0);
        if (acc.grid.rank() == 0)
            state.failedPass() = state.passes;
        // Values cannot be gathered in place.
        for (int i = team.rank(); i < (toSpare ? 0 : count); i += Shape::threads)
            spare.takeValue(first + i, home, first + i);

        Shape::load(team, shared, keys, count, sources);
        constexpr bool padded = Shape::tileItems % Shape::firstRun == 0;
        bool const inSecond =
            detail::mergeSort<Shape::firstRun, padded>(team, count, shared.arrays(0), shared.arrays(1), less);
        Shape::store(team, shared, inSecond ? 1 : 0, detail::arraysIn(home, spare, !toSpare),
                     detail::arraysIn(home, spare, toSpare), first, count, sources);
    }
};

template <class Shape, int lanesPerTile>
struct FindSplits {
    using EndsSoon = void;

    static constexpr int lanes = lanesPerTile;
    static constexpr Vec block{Shape::threads == 1 ? 1 : 128};

    template <class Less>
    SURI_FN void operator()(auto const& acc, auto const& keys, auto const& spareKeys, Less const& less,
                            MergeState state, int pass) const {
        auto const group = suri::subwarp<lanes>(acc);
        auto const from = detail::oneOf(keys, spareKeys, state.readsSpare(pass));
        if (acc.grid.rank() == 0)
            state.failedEarlier() = state.failedPass();
        for (Index const tile : acc.grid.each(suri::ceilDiv(keys.size(), Shape::tileItems), group)) {
            Index const first = tile * Shape::tileItems;
            auto const pair = RunPair<Index>::around<Shape::tileItems>(first, pass, keys.size());
            Index const split = detail::partitionPoint(
                group, {pair.leastTaken(first), pair.mostTaken(first)},
                [&pair, &from, &less, first](Index taken) { return pair.takesMore(from, first, taken, less); });
            if (group.rank() == 0)
                state.split(tile) = split;
        }
    }
};

/// Where the splits of a pass do not join up, later passes do nothing. One more then brings home what that pass read.
template <class Shape>
struct MergeTiles {
    using EndsSoon = void;
    using Shared = typename Shape::Shared;

    static constexpr Vec block{Shape::threads};

    template <class Less>
    SURI_FN void operator()(auto const& acc, auto const& keys, auto const& values, auto const& spareKeys,
                            auto const& spareValues, Less const& less, MergeState state, int pass) const {
        auto const home = detail::sortArrays(keys, values);
        auto const spare = detail::sortArrays(spareKeys, spareValues);
        if (pass == state.passes) {
            if (state.readsSpare(state.failedPass()))
                detail::copyHome(detail::teamOf(acc.grid), home, spare);
            return;
        }

        Index const tile = acc.grid.block();
        Index const first = tile * Shape::tileItems;
        auto const pair = RunPair<Index>::around<Shape::tileItems>(first, pass, keys.size());
        auto const count = static_cast<int>(suri::min(pair.end - first, +Shape::tileItems));
        Index const split = state.split(tile);
        Index const fromLeft = (first + count < pair.end ? state.split(tile + 1) : pair.middle - pair.first) - split;
        if (state.failedEarlier() < pass)
            return;
        if (fromLeft < 0 || fromLeft > count)
            return suri::atomicStore(state.failedPass(), pass);

        RunPair<int> const runs{0, static_cast<int>(fromLeft), count};
        TileSources const sources{pair.first + split, pair.middle + (first - pair.first - split), runs.middle};
        auto const team = detail::teamOf(acc.block);
        auto const from = detail::arraysIn(home, spare, state.readsSpare(pass));
        Shared& shared = acc.shared();
        Shape::load(team, shared, from.keys, count, sources);
        int const own = team.rank() * Shape::items;
        Seam<int> seam{};
        constexpr int unit = Shape::threads == 1 ? 1 : Shape::items;
        if (own < count)
            seam = detail::mergePart<unit, true>(shared.arrays(0), shared.arrays(1), runs, own,
                                                 suri::min(own + Shape::items, count), less);
        bool const merged = team.reduce(seam, JoinSeams{}).start >= 0;
        Shape::store(team, shared, merged ? 1 : 0, from, detail::arraysIn(home, spare, !state.readsSpare(pass)), first,
                     count, sources);
    }
};

template <class Policy, class TApi, class Keys, class Values, class Less>
void launchMergeSort(Queue<TApi> const& queue, Keys const& keys, Values const& values, Less const& less) {
    using Value = typename ValueTypeOf<Values>::Type;
    using Shape = MergeShape<Policy, ValueIn<Keys>, !isSame<Value, Nothing>>;
    Index const tiles = suri::ceilDiv(keys.size(), Shape::tileItems);
    SpareArrays<ValueIn<Keys>, Value> const spare{Access::stateOf(queue), keys.size(),
                                                  (2 + tiles) * Index{sizeof(Index)}};
    MergeState state{static_cast<Index*>(spare.rest), 0};
    while (Index{1} << state.passes < tiles)
        ++state.passes;

    queue.launch(WorkDiv{tiles, Shape::threads}, SortTiles<Shape>{}, keys, values, spare.keys, spare.values, less,
                 state);
    auto const merge = [&queue, &keys, &values, &spare, &less, &state](Index blocks, int pass) {
        queue.launch(WorkDiv{blocks, Shape::threads}, MergeTiles<Shape>{}, keys, values, spare.keys, spare.values, less,
                     state, pass);
    };
    auto const findSplits = [&queue, &keys, &spare, &less, &state, tiles]<class Splits>(Splits kernel, int pass) {
        Index const blocks = suri::ceilDiv(tiles * Splits::lanes, suri::max(Splits::block[0], 64));
        queue.launch(WorkDiv{blocks, Splits::block}, kernel, keys, spare.keys, less, state, pass);
    };
    for (int pass = 0; pass < state.passes; ++pass) {
        // More lanes take fewer rounds, but read more keys.
        if (tiles > 256)
            findSplits(FindSplits<Shape, suri::min(+Shape::threads, 8)>{}, pass);
        else
            findSplits(FindSplits<Shape, suri::min(+Shape::threads, 16)>{}, pass);
        merge(tiles, pass);
    }
    if (state.passes > 0)
        merge(suri::min(tiles, queue.device().properties().multiprocessors), state.passes);
}

} // namespace suri::detail
