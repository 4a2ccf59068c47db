// The kernel of copyIf and unique: a stable filter, in one launch and one pass. Each warp parks what it
// keeps of a tile side by side, by ballots. Once look_back.hpp has told it how many were kept before, it copies them
// out.
//
// In place this is safe: a tile writes no further than its own end, and only after all before it have been read.
#pragma once

#include <suri/algorithm/launch.hpp>
#include <suri/algorithm/look_back.hpp>

namespace suri::detail {

/// In place of a predicate: an element is kept unless it equals the one before.
struct StartsRun {
    bool inPlace;
};

template <class Policy, class T>
struct Select {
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

    template <class In, class Out, class Predicate>
    SURI_FN void operator()(auto const& acc, In const& in, Out const& out, Predicate const& predicate,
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
                own = held.template load<true>(in, first + lane, lanes, items - lane, predicate);
            else
                own = held.template load<false>(in, suri::min(first + lane, in.size()), lanes, items - lane, predicate);
            return Index{acc.warp.reduce(own, Plus{})};
        };
        auto const park = [&acc, &held, &kept, &count, &lane] {
            acc.warp.sync();
            count = 0;
            SURI_UNROLL
            for (int row = 0; row < rows; ++row) {
                LaneMask const keepers = acc.warp.ballot(held.keeps(row));
                if (held.keeps(row))
                    kept[count + suri::popcount(keepers & detail::lanesBelow(lane))].set(held.elements[row].get());
                count += suri::popcount(keepers);
            }
        };
        auto const write = [&acc, &in, &out, &predicate, &total, &kept, &count, &lane, &lanes,
                            &offset](Index tile, Maybe<Index> const& before) {
            Index const first = before.present ? *before : 0;
            auto const target = detail::cursorAt(out, first);
            if (!staysPut(predicate, first == tile * threads * rows + offset && count == lanes * rows))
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
    /// Whether a warp's part is left alone. The next tile may not have read its last element yet.
    template <class Predicate>
    SURI_FN SURI_DETAIL_INLINE static bool staysPut([[maybe_unused]] Predicate const& predicate,
                                                    [[maybe_unused]] bool noneDropped) {
        if constexpr (isSame<Predicate, StartsRun>)
            return predicate.inPlace && noneDropped;
        else
            return false;
    }

    template <class In, class Predicate>
    SURI_FN SURI_DETAIL_INLINE static bool passes(Predicate const& predicate, T const& element,
                                                  [[maybe_unused]] In const& in, [[maybe_unused]] Index first,
                                                  [[maybe_unused]] int offset) {
        if constexpr (isSame<Predicate, StartsRun>)
            return (offset == 0 && first == 0) || !(detail::cursorAt(in, first)[offset - 1] == element);
        else
            return predicate(element);
    }

    /// A thread's elements of a tile, and which of them it keeps.
    struct Held {
        /// Row r is `in[first + r * stride]`, if that offset is below `end`. Gives the number to keep.
        template <bool full, class In, class Predicate>
        SURI_FN SURI_DETAIL_INLINE int load(In const& in, Index first, int stride, int end,
                                            Predicate const& predicate) {
            SURI_UNROLL
            for (int row = 0; row < rows; ++row)
                if (full || row * stride < end)
                    elements[row].set(detail::cursorAt(in, first)[row * stride]);
            int count = 0;
            SURI_UNROLL
            for (int word = 0; word < words; ++word) {
                unsigned bits = 0;
                SURI_UNROLL
                for (int row = word * 32; row < suri::min(word * 32 + 32, +rows); ++row)
                    if ((full || row * stride < end) && passes(predicate, elements[row].get(), in, first, row * stride))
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

/// The operands have been checked.
template <class Apis, class TApi, class In, class Out, class Predicate, class Count>
void launchSelect(char const* algorithm, Queue<TApi> const& queue, In const& in, Out const& out,
                  Predicate const& predicate, Count const& count) {
    detail::withKernelTypes<Apis>(
        algorithm, queue,
        [&predicate, &count]<class Policy>(auto const& typed, Policy, auto const& from, auto const& to) {
            using Kernel = Select<Policy, ValueIn<Out>>;
            Index const tiles = suri::max(suri::ceilDiv(from.size(), Kernel::threads * Kernel::rows), 1);
            detail::launchOverTiles<typename Kernel::Tiles>(typed, tiles, Kernel{}, from, to, predicate, count);
        },
        in, out);
}

} // namespace suri::detail
