// A histogram in two launches: one clears the counts, and in the other each block counts in its shared memory, if the
// bins fit there, and adds what it has.
#pragma once

#include <suri/algorithm/group/bins.hpp>
#include <suri/algorithm/launch.hpp>

namespace suri {
namespace detail {

enum class HistogramStep : int { clear, countInBlocks, countDirectly, allInOneBlock };

template <class Policy>
struct Histogram {
    using EndsSoon = void;

    static constexpr Vec block{Policy::reduceThreads};

    static auto dynamicShared(Vec<1>, HistogramStep step, auto const&, auto const& counts, auto const&) {
        return suri::arrays<unsigned>(
            step == HistogramStep::countInBlocks || step == HistogramStep::allInOneBlock ? counts.size() : 0);
    }

    template <class In, class Counts, class BinOf>
    SURI_FN void operator()(auto const& acc, HistogramStep step, In const& in, Counts const& counts,
                            BinOf const& binOf) const {
        auto const grid = detail::teamOf(acc.grid);
        auto const [bins] = acc.dynamicShared();
        if (step == HistogramStep::clear)
            for (Index const bin : acc.grid.each(counts.size()))
                counts[bin] = 0;
        else if (step == HistogramStep::countDirectly)
            detail::countDirectly(grid, in, counts, binOf);
        else
            detail::countInBlocks(grid, in, counts, binOf, bins.data(), step == HistogramStep::allInOneBlock);
    }
};

template <class Policy, class TApi, class In, class Counts, class BinOf>
void launchHistogram(Queue<TApi> const& queue, In const& in, Counts const& counts, BinOf const& binOf) {
    constexpr Histogram<Policy> kernel;
    constexpr Index threads = Policy::reduceThreads;
    constexpr Index itemsPerBlock = threads == 1 ? Policy::tileBytes : 8 * threads;
    Index const bins = counts.size();
    bool const fits = bins <= queue.device().properties().sharedBytesPerBlock / Index{sizeof(unsigned)};
    // A block must have more to count than to clear and to add.
    Index const wanted = suri::ceilDiv(in.size(), suri::max(itemsPerBlock, fits ? 2 * bins : 0));
    auto const launch = [&queue, &kernel, &in, &counts, &binOf](HistogramStep step, Index blocks) {
        queue.launch(WorkDiv{blocks, Policy::reduceThreads}, kernel, step, in, counts, binOf);
    };
    if (fits && wanted <= 1)
        return launch(HistogramStep::allInOneBlock, 1);
    HistogramStep const step = fits ? HistogramStep::countInBlocks : HistogramStep::countDirectly;
    Index const workers = Index{2} * queue.device().properties().multiprocessors;
    Index const blocks = detail::residentBlocks(queue, Policy::ordersMemory ? suri::min(wanted, workers) : wanted,
                                                kernel, step, in, counts, binOf);
    launch(HistogramStep::clear, suri::min(suri::ceilDiv(bins, itemsPerBlock), 4 * workers));
    launch(step, suri::max(blocks, (in.size() >> 31) + 1)); // A block's own counts have 32 bits.
}

} // namespace detail

/// Sets `counts[b]` to the number of elements for which `binOf` gives b. Any other bin is not counted.
template <class TApi, detail::Readable In, detail::Writable Counts, class BinOf,
          class Apis = detail::LaunchApis<TApi, In>>
void histogram(Queue<TApi> const& queue, In&& in, Counts&& counts, BinOf const& binOf) {
    constexpr char const* name = "suri::histogram";
    constexpr bool valid = detail::CountsBins<detail::ElementIn<Counts>, BinOf, detail::ElementIn<In>>;
    detail::requireBins<valid>();
    auto const from = detail::input(name, in);
    auto const to = detail::output(name, counts);
    detail::requireApart(name, to, from);
    if constexpr (valid) {
        detail::requireFit<detail::ElementIn<Counts>>(from.size(), "the most that ", name, " may count in one bin");
        detail::withKernelTypes<Apis>(
            name, queue,
            [&binOf]<class Policy>(auto const& typed, Policy, auto const&... arrays) {
                detail::launchHistogram<Policy>(typed, arrays..., binOf);
            },
            from, to);
    }
}

} // namespace suri
