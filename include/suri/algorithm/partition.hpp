// A stable partition in two launches. Each warp has a stretch of the input. In the first it counts what passes, and in
// the second it knows from all counts where its elements of either kind go.
#pragma once

#include <suri/algorithm/group/reduce_span.hpp>
#include <suri/algorithm/launch.hpp>

namespace suri {
namespace detail {

template <class Policy, class T>
struct Partition {
    using EndsSoon = void;

    static constexpr int threads = threadsPerTile<Policy, T>;
    static constexpr int rows = suri::clamp(itemsPerTile<Policy, T> / threads, 1, threads == 1 ? 256 : 32);
    static constexpr Vec block{threads};

    struct Shared {
        Storage<T> parted[threads * rows]; ///< Each warp's step, with what passes first.
    };

    /// `counts` has a number for each block, and then for each warp two: what its block has before it, and with it.
    template <class In, class Out, class Predicate>
    SURI_FN void operator()(auto const& acc, bool moves, In const& in, Out const& out, Predicate const& predicate,
                            Index each, Index* counts, View<Index> total) const {
        auto const blocks = static_cast<int>(acc.grid.blocks());
        int const lane = acc.warp.rank();
        Index const first = suri::min((acc.grid.rank() - lane) * each, in.size());
        Span const stretch{first, suri::min(first + acc.warp.size() * each, in.size())};
        Index* const inBlock = counts + blocks + 2 * ((acc.grid.rank() - lane) / suri::min(+threads, +minWarpSize));
        if (!moves) {
            Index const own = acc.warp.reduce(countPassing(acc.warp, in, stretch, predicate));
            Index const upTo = acc.block.inclusiveScan(lane == 0 ? own : 0);
            if (lane == 0) {
                inBlock[0] = upTo - own;
                inBlock[1] = upTo;
            }
            if (acc.block.rank() == threads - 1)
                counts[acc.grid.block()] = upTo;
            return;
        }

        Vec<2> sums; // In the earlier blocks, and in all.
        Span const own{inBlock[0], inBlock[1]};
        SURI_UNROLL_BY(4)
        for (int other = acc.block.rank(); other < blocks; other += threads)
            sums += Vec{other < acc.grid.block() ? counts[other] : 0, counts[other]};
        sums = acc.block.reduce(sums);
        if (acc.grid.rank() == 0)
            total[0] = sums[1];
        move(acc.warp, acc.shared().parted + (acc.block.rank() - lane) * rows, in, out, stretch,
             {sums[0] + own.first, sums[0] + own.end}, sums[1], predicate);
    }

private:
    /// A warp's rows from `first` on, as far as the stretch goes.
    struct Step {
        template <class TWarp, class In>
        SURI_FN SURI_DETAIL_INLINE void load(TWarp const& warp, In const& in, Index first, Index end) {
            items = static_cast<int>(suri::clamp(end - first, 0, rows * warp.size()));
            SURI_UNROLL
            for (int row = 0; row < rows; ++row)
                if (has(warp, row))
                    held[row].set(detail::cursorAt(in, first + warp.rank())[row * warp.size()]);
        }

        SURI_FN SURI_DETAIL_INLINE bool has(auto const& warp, int row) const {
            return row * warp.size() < items - warp.rank();
        }

        Uninitialized<T> held[rows];
        int items;
    };

    /// On a GPU it goes backwards, so that the second launch finds the start of the stretch in the cache.
    template <class TWarp, class In, class Predicate>
    SURI_FN SURI_DETAIL_INLINE static int countPassing(TWarp const& warp, In const& in, Span stretch,
                                                       Predicate const& predicate) {
        Index const steps = suri::ceilDiv(stretch.end - stretch.first, rows * warp.size());
        int own = 0;
        for (Index done = 0; done < steps; ++done) {
            Step step;
            step.load(warp, in, stretch.first + (threads > 1 ? steps - 1 - done : done) * rows * warp.size(),
                      stretch.end);
            SURI_UNROLL
            for (int row = 0; row < rows; ++row)
                own += step.has(warp, row) && predicate(step.held[row].get()) ? 1 : 0;
        }
        return own;
    }

    /// What passes goes to `target`, and the rest behind all that is `passing`.
    template <class TWarp, class In, class Out, class Predicate>
    SURI_FN SURI_DETAIL_INLINE static void move(TWarp const& warp, Storage<T>* parted, In const& in, Out const& out,
                                                Span stretch, Span target, Index passing, Predicate const& predicate) {
        int const last = rows * warp.size() - 1;
        Step step;
        step.load(warp, in, stretch.first, stretch.end);
        while (step.items > 0) {
            int passed = 0;
            SURI_UNROLL
            for (int row = 0; row < rows; ++row) {
                bool const passes = step.has(warp, row) && predicate(step.held[row].get());
                LaneMask const keepers = warp.ballot(passes);
                int const place = passed + suri::popcount(keepers & detail::lanesBelow(warp.rank()));
                if (step.has(warp, row)) // The rest is parked from the end down.
                    parted[passes ? place : last - (row * warp.size() + warp.rank() - place)].set(step.held[row].get());
                passed += suri::popcount(keepers);
            }
            int const failed = step.items - passed;
            auto const toPassed = detail::cursorAt(out, target.first);
            auto const toRest = detail::cursorAt(out, passing + stretch.first - target.first);
            stretch.first += step.items;
            target.first += passed;
            SURI_DETAIL_REQUIRE(T,
                                target.first <= target.end && target.end - target.first <= stretch.end - stretch.first,
                                "partition's predicate gives one answer for an element",
                                "suri::partition's predicate gave two answers for one element");
            step.load(warp, in, stretch.first, stretch.end);
            warp.sync();
            SURI_UNROLL_BY(4)
            for (int i = warp.rank(); i < passed; i += warp.size())
                detail::assign(toPassed[i], parted[i].get());
            SURI_UNROLL_BY(4)
            for (int i = warp.rank(); i < failed; i += warp.size())
                detail::assign(toRest[i], parted[last - i].get());
            warp.sync();
        }
    }
};

template <class Policy, class TApi, class In, class Out, class Predicate, class Count>
void launchPartition(Queue<TApi> const& queue, Policy policy, In const& in, Out const& out, Predicate const& predicate,
                     Count const& total) {
    constexpr Partition<Policy, ValueIn<Out>> kernel;
    constexpr Index threads = kernel.threads;
    Index* counts = nullptr;
    Index const fewestItems = threads * suri::max(kernel.rows / 2, threads == 1 ? 16'384 : 1);
    Index const wanted = suri::min(suri::ceilDiv(in.size(), fewestItems), policy.reduceBlocks);
    Index const most =
        threads == 1 ? suri::max(wanted, 1)
                     : detail::residentBlocks(queue, wanted, kernel, true, in, out, predicate, wanted, counts, total);
    Index const each =
        suri::clamp(suri::ceilDiv(in.size(), most * threads), 1, 1 << 24); // A warp's stretch is counted in an int.
    Index const blocks = suri::max(suri::ceilDiv(in.size(), each * threads), 1);
    TemporaryMemory const memory{Access::stateOf(queue),
                                 blocks * (1 + 2 * suri::ceilDiv(threads, minWarpSize)) * Index{sizeof(Index)}};
    counts = reinterpret_cast<Index*>(memory.data());
    for (bool const moves : {false, true})
        queue.launch(WorkDiv{blocks, threads}, kernel, moves, in, out, predicate, each, counts, total);
}

} // namespace detail

/// Copies the elements for which `predicate` holds to `out`, and after them the others, both in their order. It leaves
/// the number that pass in the one Index of `count`. `out` must be apart from `in`.
template <class TApi, detail::Readable In, detail::Writable Out, class Predicate, detail::Writable Count,
          class Apis = detail::LaunchApis<TApi, In>>
void partition(Queue<TApi> const& queue, In&& in, Out&& out, Predicate const& predicate, Count&& count) {
    constexpr char const* name = "suri::partition";
    auto const from = detail::input(name, in);
    auto const to = detail::output(name, out);
    auto const total = detail::indexIn(name, count);
    detail::requireSelectable<detail::InPlace::refused>(name, from, to, total);
    detail::withKernelTypes<Apis>(
        name, queue,
        [&predicate, &total](auto const& typed, auto policy, auto const&... arrays) {
            detail::launchPartition(typed, policy, arrays..., predicate, total);
        },
        from, to);
}

/// The same, which waits and returns the number.
template <class TApi, detail::Readable In, detail::Writable Out, class Predicate, class = detail::LaunchApis<TApi, In>>
Index partition(Queue<TApi> const& queue, In&& in, Out&& out, Predicate const& predicate) {
    return detail::awaitResult<Index>(
        queue, [&queue, &in, &out, &predicate](auto& count) { suri::partition(queue, in, out, predicate, count); });
}

} // namespace suri
