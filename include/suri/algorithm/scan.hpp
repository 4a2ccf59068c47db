// Scan, in one launch and one pass. A block loads a tile into its registers and scans it there. Once look_back.hpp has
// told it what came before, it adds that and stores. A warp's part of the tile is rows of one 16-byte pack a lane, so
// loads and stores coalesce without a trip through shared memory.
#pragma once

#include <suri/algorithm/group/reduce_span.hpp>
#include <suri/algorithm/launch.hpp>
#include <suri/algorithm/look_back.hpp>

namespace suri {
namespace detail {

/// It is `flat` if both sequences are Views.
template <class Policy, class In, class T, bool exclusive, bool flat>
struct Scan {
    using EndsSoon = void;

    static constexpr int threads = threadsPerTile<Policy, In, T>;
    static constexpr int width = flat ? packWidth<In, T> : 1;
    static constexpr int rows = suri::max(itemsPerTile<Policy, In, T> / threads / width, 1);
    static constexpr Index tileItems = threads * rows * width;

    static constexpr Vec block{threads};
    static constexpr int minBlocksPerMultiprocessor = Policy::minBlocks;

    using Tiles = LookBack<T, threads, Policy::ordersMemory>;
    using Row = Uninitialized<Bundle<T, width>>;

    struct Shared {
        typename Tiles::Shared tiles;
        Storage<Row> parked[rows][threads]; ///< A warp reads only what it parked itself.
    };

    template <class From, class To, class Op>
    SURI_FN void operator()(auto const& acc, From const& in, To const& out, Maybe<T> const& init, Op const& op,
                            Tiles const& tiles) const {
        int const lane = acc.warp.rank();
        int const stride = acc.warp.size() * width;
        int const offset = ((acc.block.rank() - lane) * rows + lane) * width;
        auto const itemsFrom = [&in](Index tile) {
            return static_cast<int>(suri::min(in.size() - tile * tileItems, +tileItems));
        };

        Row values[rows];
        auto const read = [&acc, &values, &in, &op, &itemsFrom, &offset, &stride](Index tile) {
            load(values, detail::cursorAt(in, tile * tileItems), itemsFrom(tile), offset, stride);
            if constexpr (guarded<Op>)
                return in.size() > (tile + 1) * tileItems ? scanWarp<false>(acc, values, op, 0)
                                                          : scanWarp<true>(acc, values, op, itemsFrom(tile) - offset);
            else
                return scanWarp<false>(acc, values, op, 0);
        };
        auto& parked = acc.shared().parked;
        auto const park = [&acc, &parked, &values] {
            SURI_UNROLL
            for (int row = 0; row < rows; ++row)
                parked[row][acc.block.rank()].get() = values[row];
        };
        auto const write = [&acc, &parked, &out, &init, &op, &itemsFrom, &lane, &offset,
                            &stride](Index tile, Maybe<T> const& earlier) {
            Maybe<T> before = exclusive ? init : earlier;
            if constexpr (exclusive)
                before.append(earlier, op);
            auto const finished = [&acc, &parked, &before, &op, &lane](int row, int count) {
                auto pack = parked[row][acc.block.rank()].get().get();
                // This pack still starts with its own element, which may be the last of all if it stands alone.
                bool const opens = exclusive && row == 0 && lane == 0;
                for (int k = 0; k < width; ++k)
                    if (!guarded<Op> || (k < count && !(opens && count == 1)))
                        detail::assign(pack[k], before.then(pack[k], op));
                if (opens)
                    detail::assign(pack[0], *before);
                return pack;
            };
            store(acc, finished, detail::cursorAt(out, tile * tileItems), itemsFrom(tile), offset, stride);
        };
        auto const hasOutputs = [&itemsFrom, &lane, &offset](Index tile) {
            return !guarded<Op> || offset - lane * width < itemsFrom(tile);
        };
        tiles.run(acc, acc.shared().tiles, op, read, park, write, hasOutputs);
    }

private:
    /// Whether the last tile must keep `op` from values that no result needs, since it could assert or trap on them.
    template <class Op>
    static constexpr bool guarded = !Unobservable<Op, T> || (Real<T> && Policy::realsTrap);

    /// The last tile is filled up with its last element, which changes no result that is stored.
    SURI_FN SURI_DETAIL_INLINE static void load(Row* values, auto const& tile, int items, int offset, int stride) {
        if constexpr (flat) {
            if (items == tileItems && detail::packsAlign<width>(tile)) {
                SURI_UNROLL
                for (int row = 0; row < rows; ++row) {
                    auto const loaded = Bundle<In, width>::at(tile + offset + row * stride);
                    for (int k = 0; k < width; ++k)
                        detail::assign(values[row].get()[k], static_cast<T>(loaded[k]));
                }
                return;
            }
        }
        T const last = static_cast<T>(tile[items - 1]);
        SURI_UNROLL
        for (int row = 0; row < rows; ++row)
            for (int k = 0; k < width; ++k)
                // A copy of `last`: a choice between two references would keep it in memory.
                detail::assign(values[row].get()[k], row * stride + k < items - offset
                                                         ? static_cast<T>((tile + offset)[row * stride + k])
                                                         : static_cast<T>(last));
    }

    /// `packOf(row, count)` gives a pack of which at least the first `count` elements, or all, are finished.
    template <class PackOf>
    SURI_FN SURI_DETAIL_INLINE static void store(auto const& acc, PackOf const& packOf, auto const& tile, int items,
                                                 int offset, int stride) {
        if constexpr (flat) {
            if (items == tileItems && detail::packsAlign<width>(tile)) {
                SURI_UNROLL
                for (int row = 0; row < rows; ++row) {
                    auto pack = packOf(row, width); // Not const, or g++ keeps it in memory.
                    storeAs(tile + offset + row * stride, pack);
                }
                return;
            }
        }
        if constexpr (width > 1 && threads > 1) {
            storeByElements(acc, packOf, tile, items, offset, stride);
        } else {
            for (int row = 0; row < rows && offset + row * stride < items; ++row) {
                auto const pack = packOf(row, items - offset - row * stride);
                for (int k = 0; k < width; ++k)
                    if (offset + row * stride + k < items)
                        detail::assign(tile[offset + row * stride + k], pack[k]);
            }
        }
    }

    template <class Out>
    SURI_FN SURI_DETAIL_INLINE static void storeAs(Out* first, Bundle<T, width> const& pack) {
        if constexpr (isSame<Out, T>) {
            detail::assign(Bundle<T, width>::at(first), pack);
        } else {
            Bundle<Out, width> rounded;
            for (int k = 0; k < width; ++k)
                rounded[k] = pack[k];
            detail::storePack<Out>(Bundle<Out, width>::at(first), rounded);
        }
    }

    /// The warp parks its finished packs, and stores them with neighbouring lanes on neighbouring elements.
    template <class PackOf>
    SURI_FN SURI_DETAIL_INLINE static void storeByElements(auto const& acc, PackOf const& packOf, auto* tile, int items,
                                                           int offset, int stride) {
        int const lane = acc.warp.rank();
        int const firstLane = acc.block.rank() - lane;
        int const first = offset - lane * width;
        auto& parked = acc.shared().parked;
        SURI_UNROLL_BY(1)
        for (int row = 0; row < rows && first + row * stride < items; ++row) {
            auto const pack = packOf(row, items - offset - row * stride);
            parked[row][acc.block.rank()].get().set(pack);
            acc.warp.sync();
            SURI_UNROLL
            for (int k = 0; k < width; ++k) {
                auto const i = static_cast<unsigned>(k * acc.warp.size() + lane);
                if (int const at = first + row * stride + static_cast<int>(i); at < items)
                    detail::assign(tile[at],
                                   parked[row][firstLane + i / width].get().get()[static_cast<int>(i % width)]);
            }
        }
        acc.warp.sync();
    }

    /// Scans the warp's part and gives its total. An exclusive scan has nothing to put in the part's first element.
    /// With `guards`, only `outputs` elements are left from this thread's first on, and nothing is combined for others.
    template <bool guards, class Op>
    SURI_FN SURI_DETAIL_INLINE static T scanWarp(auto const& acc, Row* values, Op const& op, int outputs) {
        T total = scanRow<guards>(acc, values[0].get(), Maybe<T>{}, op, outputs);
        SURI_UNROLL
        for (int row = 1; row < rows; ++row)
            detail::assign(total, scanRow<guards>(acc, values[row].get(), Maybe<T>{total}, op,
                                                  outputs - row * acc.warp.size() * width));
        return total;
    }

    /// Gives the total up to the end of the row.
    template <bool guards, class Op>
    SURI_FN SURI_DETAIL_INLINE static T scanRow(auto const& acc, Bundle<T, width>& pack, Maybe<T> const& rowsBefore,
                                                Op const& op, int outputs) {
        // `op`, for a value that is first needed by that output, counted from the start of the pack.
        auto const opFor = [&op, outputs](int output) -> decltype(auto) {
            return detail::onlyIf<guards>(output < outputs, op);
        };
        for (int k = 1; k < width; ++k)
            detail::assign(pack[k], static_cast<T>(opFor(exclusive ? k + 1 : k)(pack[k - 1], pack[k])));
        T const scanned = acc.warp.inclusiveScan(pack[width - 1], opFor(width));
        T const lanesBefore = acc.warp.shuffleUp(scanned, 1);

        Maybe<T> before = rowsBefore;
        if (acc.warp.rank() > 0)
            before.append(lanesBefore, opFor(0));
        for (int k = width - 1; k >= (exclusive ? 1 : 0); --k)
            detail::assign(pack[k], before.then(pack[exclusive ? k - 1 : k], opFor(k)));
        if (exclusive && before.present)
            detail::assign(pack[0], *before);
        int const nextRow = (acc.warp.size() - acc.warp.rank()) * width;
        return rowsBefore.then(acc.warp.shuffle(scanned, acc.warp.size() - 1), opFor(nextRow));
    }
};

template <bool exclusive, class Policy, class TApi, class In, class Out, class T, class Op>
void launchScan(Queue<TApi> const& queue, In const& in, Out const& out, Maybe<T> const& init, Op const& op) {
    using Kernel = Scan<Policy, ValueIn<In>, T, exclusive, AnyView<In> && AnyView<Out>>;
    if (in.size() > 0)
        detail::launchOverTiles<typename Kernel::Tiles>(queue, suri::ceilDiv(in.size(), Kernel::tileItems), Kernel{},
                                                        in, out, init, op);
}

template <bool exclusive, class Apis, class TApi, class In, class Out, class Op>
void scan(Queue<TApi> const& queue, In& in, Out& out, Maybe<Accumulated<ElementIn<Out>, Op>> const& init,
          Op const& op) {
    constexpr char const* name = exclusive ? "suri::exclusiveScan" : "suri::inclusiveScan";
    detail::requireSameExtent(name, in, out);
    auto const from = detail::input(name, in);
    auto const to = detail::output(name, out);
    detail::requireApart<InPlace::allowed>(name, to, from);
    detail::requireOperation<Combines<Op, ElementIn<Out>>>();
    if constexpr (Combines<Op, ElementIn<Out>>)
        detail::withKernelTypes<Apis>(
            name, queue,
            [&init, &op]<class Policy>(auto const& typed, Policy, auto const&... arrays) {
                detail::launchScan<exclusive, Policy>(typed, arrays..., init, op);
            },
            from, to);
}

} // namespace detail

/// Sets `out[i]` to `in[0]` up to `in[i]`, combined in order by `op` in the type of `out`. The two may be the same.
template <class TApi, detail::Readable In, detail::Writable Out, class Op = detail::Plus,
          class Apis = detail::LaunchApis<TApi, In>>
void inclusiveScan(Queue<TApi> const& queue, In&& in, Out&& out, Op const& op = {}) {
    detail::scan<false, Apis>(queue, in, out, {}, op);
}

/// Sets `out[i]` to `init` and `in[0]` up to `in[i - 1]`, combined in the same way.
template <class TApi, detail::Readable In, detail::Writable Out, class Op = detail::Plus,
          class Apis = detail::LaunchApis<TApi, In>>
void exclusiveScan(Queue<TApi> const& queue, In&& in, Out&& out, detail::InitFor<Out> const& init, Op const& op = {}) {
    detail::ElementIn<Out> const& first = init;
    detail::scan<true, Apis>(queue, in, out, detail::Maybe<detail::Accumulated<detail::ElementIn<Out>, Op>>{first}, op);
}

} // namespace suri
