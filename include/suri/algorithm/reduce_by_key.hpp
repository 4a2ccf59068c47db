// The reduction of runs of equal keys, in one launch and one pass. A warp's part of a tile is rows of one pack a lane,
// as in a scan. It parks the runs that end in it side by side. Once look_back.hpp has told it how many ended before,
// and what the earlier parts have of its first, it copies them out.
#pragma once

#include <suri/algorithm/group/reduce_span.hpp>
#include <suri/algorithm/launch.hpp>
#include <suri/algorithm/look_back.hpp>
#include <suri/algorithm/order.hpp>

namespace suri {
namespace detail {

/// It needs no padding beside a value of 4 bytes, so lanes exchange a word less. A packed struct will not do: nvcc
/// copies that by an aligned load.
struct PackedIndex {
    PackedIndex() = default;
    SURI_FN PackedIndex(Index number) : low{static_cast<unsigned>(number)}, high{static_cast<int>(number >> 32)} {}
    SURI_FN operator Index() const { return Index{high} << 32 | low; }

    unsigned low;
    int high;
};

/// Of some neighbouring elements: how many start a run, and the total from the last that does.
template <class Count, class T>
struct Runs {
    Conditional<isSame<Count, Index>, PackedIndex, Count> starts;
    T open;
};

template <class Op>
struct JoinRuns {
    template <class Count, class T>
    SURI_FN SURI_DETAIL_INLINE Runs<Count, T> operator()(Runs<Count, T> const& a, Runs<Count, T> const& b) const {
        return {a.starts + b.starts, b.starts > 0 ? T(b.open) : static_cast<T>(op(a.open, b.open))};
    }

    Op const& op;
};

template <class Policy, class Key, class T>
struct ReduceByKey {
    using EndsSoon = void;

    // A step across lanes costs a key and a value, so half a scan's threads take twice the elements in a row.
    static constexpr int mostItems =
        suri::max(Policy::tileBytes / 2 / (largestSize<int, Key> + largestSize<int, T>), 1);
    static constexpr int threads = suri::min((Policy::threads + 1) / 2, powerOfTwoIn(mostItems));
    static constexpr int width = suri::min(powerOfTwoIn(mostItems / threads), threads == 1 ? 8 : 16);
    static constexpr int rows = mostItems / threads / width;
    static constexpr int tileItems = threads * rows * width;

    static constexpr Vec block{threads};
    static constexpr int minBlocksPerMultiprocessor = Policy::minBlocks;

    using Tiles = LookBack<Runs<Index, T>, threads, Policy::ordersMemory>;

    struct Shared {
        typename Tiles::Shared tiles;
        Storage<Key> nextKeys[tileItems]; ///< That of the run after each.
        Storage<T> totals[tileItems];
    };

    template <class Keys, class Values, class OutKeys, class OutValues, class Op>
    SURI_FN void operator()(auto const& acc, Keys const& keys, Values const& values, OutKeys const& outKeys,
                            OutValues const& outValues, Op const& op, View<Index> total, Tiles const& tiles) const {
        int const lane = acc.warp.rank();
        int const lanes = acc.warp.size();
        int const offset = (acc.block.rank() - lane) * rows * width;
        Storage<Key>* const nextKeys = acc.shared().nextKeys + offset;
        Storage<T>* const totals = acc.shared().totals + offset;

        Row held[rows];
        Part latest;
        Part parked;
        auto const read = [&acc, &held, &keys, &values, &op, &latest, &lane, &lanes, &offset](Index tile) {
            Index const first = tile * tileItems + offset + lane * width;
            SURI_UNROLL
            for (int row = 0; row < rows; ++row)
                held[row].load(keys, values, first + row * lanes * width);
            Maybe<Runs<int, T>> runs;
            SURI_UNROLL
            for (int row = 0; row < rows; ++row)
                runs = Maybe{held[row].scan(acc.warp, runs, op)};
            latest.continues = acc.warp.broadcast(held[0].startsAt(0) ? 0 : 1, 0);
            latest.ends = acc.warp.broadcast(held[rows - 1].startsAt(width) ? 1 : 0, lanes - 1) + (*runs).starts +
                          latest.continues - 1;
            return Runs<Index, T>{(*runs).starts, (*runs).open};
        };
        auto const park = [&acc, &held, &nextKeys, &totals, &latest, &parked] {
            acc.warp.sync();
            parked = latest;
            SURI_UNROLL
            for (int row = 0; row < rows; ++row)
                held[row].park(nextKeys, totals, parked.continues - 1);
        };
        auto const write = [&acc, &keys, &outKeys, &outValues, &op, &total, &nextKeys, &totals, &parked, &lane, &lanes,
                            &offset](Index tile, Maybe<Runs<Index, T>> const& before) {
            Index const first = before.present ? (*before).starts - parked.continues : 0;
            // Each place past the end counts as a run of its own.
            Index const past = tile * tileItems + offset + lanes * rows * width - keys.size();
            int const count = parked.ends - static_cast<int>(suri::clamp(past, 0, lanes * rows * width));
            for (int i = lane; i < count; i += lanes) {
                T const own = totals[i].get();
                detail::assign(outValues[first + i],
                               i < parked.continues ? static_cast<T>(op((*before).open, own)) : T(own));
                if (past < 0 || i + 1 < count)
                    detail::assign(outKeys[first + i + 1], nextKeys[i].get());
            }
            if (acc.block.rank() == 0 && tile == 0)
                detail::assign(outKeys[0], keys[0]);
            if (lane == 0 && past >= 0 && count > 0)
                total[0] = first + count;
        };
        tiles.run(acc, acc.shared().tiles, JoinRuns<Op>{op}, read, park, write, [](Index) { return true; });
    }

private:
    /// A warp's part of a tile.
    struct Part {
        int ends = 0;      ///< How many runs end in it.
        int continues = 0; ///< 1 if its first run started earlier.
    };

    /// A lane's neighbouring elements.
    struct Row {
        template <class Keys, class Values>
        SURI_FN SURI_DETAIL_INLINE void load(Keys const& from, Values const& values, Index first) {
            Index const last = from.size() - 1;
            items = static_cast<int>(suri::clamp(from.size() - first, 0, width + 1));
            isFirst = first == 0;
            first = suri::min(first, last);
            keys[0].set(from[suri::max(first - 1, 0)]);
            loadItems(keys + 1, from, first);
            keys[width + 1].set(from[suri::min(first + width, last)]);
            loadItems(sums, values, first);
        }

        SURI_FN SURI_DETAIL_INLINE bool startsAt(int k) const { return (starts >> k & 1) != 0; }

        /// Takes what the warp has before this row, and gives that with the row.
        template <class TWarp, class Op>
        SURI_FN SURI_DETAIL_INLINE Runs<int, T> scan(TWarp const& warp, Maybe<Runs<int, T>> const& rowsBefore,
                                                     Op const& op) {
            starts = ~0U << items | (isFirst ? 1 : 0);
            SURI_UNROLL
            for (int k = 0; k <= width; ++k)
                starts |= keys[k].get() == keys[k + 1].get() ? 0 : 1U << k;
            T open = sums[0].get();
            SURI_UNROLL
            for (int k = 1; k < width; ++k)
                detail::assign(open, startsAt(k) ? T(sums[k].get()) : static_cast<T>(op(open, sums[k].get())));

            JoinRuns<Op> const join{op};
            auto const scanned = rowsBefore.then(
                warp.inclusiveScan(Runs<int, T>{suri::popcount(starts & ((1U << width) - 1)), open}, join), join);
            auto const below = warp.shuffleUp(scanned, 1);
            auto const before = warp.rank() == 0 ? rowsBefore : Maybe{below};
            startsBefore = before.present ? (*before).starts : 0;
            if (before.present && !startsAt(0))
                sums[0].set(static_cast<T>(op((*before).open, sums[0].get())));
            SURI_UNROLL
            for (int k = 1; k < width; ++k)
                if (!startsAt(k))
                    sums[k].set(static_cast<T>(op(sums[k - 1].get(), sums[k].get())));
            return warp.shuffle(scanned, warp.size() - 1);
        }

        /// The run that the warp's first start opens has the place `shift + 1`.
        SURI_FN SURI_DETAIL_INLINE void park(Storage<Key>* nextKeys, Storage<T>* totals, int shift) const {
            int place = startsBefore + (startsAt(0) ? 1 : 0) + shift;
            SURI_UNROLL
            for (int k = 0; k < width; ++k)
                if (startsAt(k + 1)) {
                    nextKeys[place].set(keys[k + 2].get());
                    totals[place++].set(sums[k].get());
                }
        }

        Uninitialized<Key> keys[width + 2]; ///< With a neighbour on either side.
        Uninitialized<T> sums[width];       ///< In the end, what the warp has of each one's run up to it.
        int items;
        bool isFirst;
        unsigned starts; ///< A bit for each element that starts a run, and for the one after the last.
        int startsBefore;
    };

    /// The last element stands for those past the end.
    template <class Held, class Sequence>
    SURI_FN SURI_DETAIL_INLINE static void loadItems(Held* items, Sequence const& from, Index first) {
        using Item = RemoveCvref<decltype(items->get())>;
        constexpr int packed = isView<Sequence> ? suri::min(packWidth<ValueIn<Sequence>>, +width) : 1;
        if constexpr (packed > 1) {
            if (first + width <= from.size() && detail::packsAlign<packed>(from.data() + first)) {
                SURI_UNROLL
                for (int k = 0; k < width; k += packed) {
                    auto const pack = detail::loadBundle<packed>(from, first + k);
                    for (int i = 0; i < packed; ++i)
                        items[k + i].set(static_cast<Item>(pack[i]));
                }
                return;
            }
        }
        auto const last = static_cast<int>(suri::min(from.size() - 1 - first, +width));
        SURI_UNROLL
        for (int k = 0; k < width; ++k)
            items[k].set(static_cast<Item>(detail::cursorAt(from, first)[suri::min(k, last)]));
    }
};

} // namespace detail

/// For each run of neighbouring keys that are equal by `==`, writes its first key to `outKeys`, and its values,
/// combined in order by `op`, to `outValues`. It leaves the number of runs in the one Index of `count`. Both outputs
/// must have room for a run for each key.
template <class TApi, detail::Readable Keys, detail::Readable Values, detail::Writable OutKeys,
          detail::Writable OutValues, class Op, detail::Writable Count, class Apis = detail::LaunchApis<TApi, Keys>>
void reduceByKey(Queue<TApi> const& queue, Keys&& keys, Values&& values, OutKeys&& outKeys, OutValues&& outValues,
                 Op const& op, Count&& count) {
    using Key = detail::ElementIn<Keys>;
    using T = detail::Accumulated<detail::ElementIn<OutValues>, Op>;
    constexpr char const* name = "suri::reduceByKey";
    static_assert(detail::isSame<Key, detail::ElementIn<OutKeys>>,
                  "suri::reduceByKey reads and writes one type of key");
    detail::requireSameExtent(name, keys, values, " keys and ", " values");
    auto const fromKeys = detail::input(name, keys);
    auto const fromValues = detail::input(name, values);
    auto const toKeys = detail::output(name, outKeys);
    auto const toValues = detail::output(name, outValues);
    auto const total = detail::indexIn(name, count);
    detail::requireRoom(name, fromKeys.size(), suri::min(toKeys.size(), toValues.size()));
    detail::requireApart(name, toKeys, fromKeys, fromValues, toValues, total);
    detail::requireApart(name, toValues, fromKeys, fromValues, total);
    detail::requireApart(name, total, fromKeys, fromValues);
    detail::requireEquality<detail::HasEquality<Key>>();
    detail::requireOperation<detail::Combines<Op, T>>();
    if (fromKeys.size() == 0)
        return queue.fill(total, 0);
    if constexpr (detail::HasEquality<Key> && detail::Combines<Op, T>)
        detail::withKernelTypes<Apis>(
            name, queue,
            [&op, &total, size = fromKeys.size()]<class Policy>(auto const& typed, Policy, auto const&... arrays) {
                using Kernel = detail::ReduceByKey<Policy, Key, T>;
                detail::launchOverTiles<typename Kernel::Tiles>(typed, suri::ceilDiv(size, Kernel::tileItems), Kernel{},
                                                                arrays..., op, total);
            },
            fromKeys, fromValues, toKeys, toValues);
}

/// The same, which waits and returns the number of runs.
template <class TApi, detail::Readable Keys, detail::Readable Values, detail::Writable OutKeys,
          detail::Writable OutValues, class Op = detail::Plus, class = detail::LaunchApis<TApi, Keys>>
Index reduceByKey(Queue<TApi> const& queue, Keys&& keys, Values&& values, OutKeys&& outKeys, OutValues&& outValues,
                  Op const& op = {}) {
    return detail::awaitResult<Index>(queue, [&queue, &keys, &values, &outKeys, &outValues, &op](auto& count) {
        suri::reduceByKey(queue, keys, values, outKeys, outValues, op, count);
    });
}

} // namespace suri
