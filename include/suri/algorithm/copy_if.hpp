// A stable filter, in one launch and one pass. Each warp parks what it keeps of a tile side by side, by ballots.
// Once look_back.hpp has told it how many were kept before, it copies them out.
//
// In place this is safe: a tile writes no further than its own end, and only after all before it have been read.
#pragma once

#include <suri/algorithm/look_back.hpp>
#include <suri/algorithm/operands.hpp>

namespace suri {
namespace detail {

template <class Policy, class T>
struct CopyIf {
    using EndsSoon = void;

    static constexpr int threads = threadsPerTile<Policy, T>;
    static constexpr int rows = itemsPerTile<Policy, T> / threads;

    static constexpr Vec block{threads};
    static constexpr int minBlocksPerMultiprocessor = Policy::minBlocks;

    using Tiles = LookBack<Index, threads, Policy::ordersMemory>;

    struct Shared {
        typename Tiles::Shared tiles;
        Storage<T> kept[threads * rows];
    };

    template <class Predicate>
    SURI_FN void operator()(auto const& acc, View<T const> in, View<T> out, Predicate const& predicate,
                            View<Index> total, Tiles const& tiles) const {
        int const lane = acc.warp.rank();
        int const lanes = acc.warp.size();
        int const offset = (acc.block.rank() - lane) * rows;
        Storage<T>* const kept = acc.shared().kept + offset;

        Held held;
        int count = 0; // Of the parked tile.
        auto const read = [&acc, &held, &in, &predicate, &lane, &lanes, &offset](Index tile) {
            Index const first = tile * threads * rows + offset;
            auto const items = static_cast<int>(suri::clamp(in.size() - first, 0, lanes * rows));
            int own = 0;
            if (items == lanes * rows)
                own = held.template load<true>(in.data() + first + lane, lanes, items - lane, predicate);
            else
                own = held.template load<false>(in.data() + suri::min(first + lane, in.size()), lanes, items - lane,
                                                predicate);
            return Index{acc.warp.reduce(own, Plus{})};
        };
        auto const park = [&acc, &held, &kept, &count, &lane] {
            LaneMask const lanesBelow = (LaneMask{1} << lane) - 1;
            acc.warp.sync();
            count = 0;
            SURI_UNROLL
            for (int row = 0; row < rows; ++row) {
                LaneMask const keepers = acc.warp.ballot(held.keeps(row));
                if (held.keeps(row))
                    kept[count + suri::popcount(keepers & lanesBelow)].set(held.elements[row].get());
                count += suri::popcount(keepers);
            }
        };
        auto const write = [&acc, &in, &out, &total, &kept, &count, &lane, &lanes](Index tile,
                                                                                   Maybe<Index> const& before) {
            Index const first = before.present ? *before : 0;
            T* const target = out.data() + first;
            for (int i = lane; i < count; i += lanes) {
                T element = kept[i].get();
                detail::assign(target[i], element);
            }
            if (acc.block.rank() == threads - 1 && (tile + 1) * threads * rows >= in.size())
                total[0] = first + count;
        };
        tiles.run(acc, acc.shared().tiles, Plus{}, read, park, write, [](Index) { return true; });
    }

private:
    /// A thread's elements of a tile, and which of them it keeps.
    struct Held {
        /// Row r is `first[r * stride]`, if that index is below `end`. Gives the number to keep.
        template <bool full, class Predicate>
        SURI_FN SURI_DETAIL_INLINE int load(T const* first, int stride, int end, Predicate const& predicate) {
            SURI_UNROLL
            for (int row = 0; row < rows; ++row)
                if (full || row * stride < end)
                    elements[row].set(first[row * stride]);
            int count = 0;
            SURI_UNROLL
            for (int word = 0; word < words; ++word) {
                unsigned bits = 0;
                SURI_UNROLL
                for (int row = word * 32; row < suri::min(word * 32 + 32, +rows); ++row)
                    if ((full || row * stride < end) && predicate(elements[row].get()))
                        bits |= 1U << row % 32;
                verdicts[word] = bits;
                count += suri::popcount(bits);
            }
            return count;
        }

        SURI_FN SURI_DETAIL_INLINE bool keeps(int row) const { return (verdicts[row / 32] >> row % 32 & 1U) != 0; }

        static constexpr int words = (rows + 31) / 32;

        Uninitialized<T> elements[rows];
        unsigned verdicts[words] = {};
    };
};

template <class Policy, class TApi, class In, class Out, class Predicate, class Count>
void launchCopyIf(Queue<TApi> const& queue, In const& in, Out const& out, Predicate const& predicate,
                  Count const& count) {
    using Kernel = CopyIf<Policy, typename Out::Element>;
    Index const tiles = suri::max(suri::ceilDiv(in.size(), Kernel::threads * Kernel::rows), 1);
    detail::launchOverTiles<typename Kernel::Tiles>(queue, tiles, Kernel{}, in, out, predicate, count);
}

} // namespace detail

/// Copies the elements for which `predicate` holds to the front of `out`, in their order, and leaves their number in
/// the one Index of `count`. `out` must have room for all of `in`, and may be `in`.
template <class TApi, detail::Viewable In, detail::Writable Out, class Predicate, detail::Writable Count,
          class Apis = detail::LaunchApis<TApi, In>>
void copyIf(Queue<TApi> const& queue, In&& in, Out&& out, Predicate const& predicate, Count&& count) {
    static_assert(std::is_same_v<detail::ElementIn<In>, detail::ElementIn<Out>>,
                  "suri::copyIf reads and writes one element type");
    static_assert(std::is_same_v<detail::ElementIn<Count>, Index>, "suri::copyIf leaves its count in a suri::Index");
    constexpr char const* name = "suri::copyIf";
    auto const from = detail::input(name, in);
    auto const to = detail::output(name, out);
    auto const total = detail::output(name, count);
    if (to.size() < from.size())
        detail::refuse(ErrorKind::invalidArgument,
                       {name, " may keep all ", from.size(), " elements, and has room for ", to.size(), "."});
    detail::requireOneElement(name, total);
    detail::requireApart(name, from, to, detail::InPlace::allowed);
    detail::requireApart(name, from, total, detail::InPlace::refused);
    detail::requireApart(name, to, total, detail::InPlace::refused);
    detail::withPolicy(name, queue, Apis{}, [&from, &to, &predicate, &total]<class Policy>(auto const& typed, Policy) {
        detail::launchCopyIf<Policy>(typed, from, to, predicate, total);
    });
}

/// The same, which waits and returns the number.
template <class TApi, detail::Viewable In, detail::Writable Out, class Predicate, class = detail::LaunchApis<TApi, In>>
Index copyIf(Queue<TApi> const& queue, In&& in, Out&& out, Predicate const& predicate) {
    return detail::awaitResult<Index>(
        queue, [&queue, &in, &out, &predicate](auto& count) { suri::copyIf(queue, in, out, predicate, count); });
}

} // namespace suri
