// A radix sort on a queue: group/radix_sorter.hpp in one cooperative launch, or else in a launch for each step. The
// host cannot know which passes the keys need, so it queues the steps of all, and those that are not needed end at
// once.
#pragma once

#include <suri/algorithm/group/radix_sorter.hpp>
#include <suri/algorithm/launch.hpp>
#include <suri/algorithm/spare_arrays.hpp>

namespace suri::detail {

struct RadixStep {
    enum class Kind : int { survey, count, scan, scatter, copyHome };

    Kind kind;
    int pass;
};

template <class Policy, class Key, class Value>
struct RadixSort {
    using EndsSoon = void;

    static constexpr int threads = Policy::threads;
    static constexpr int itemBytes =
        largestSize<int, Key> + (RadixExchange<Key, Value, 1>::holdsValues ? largestSize<int, Value> : 0);
    static constexpr int mostRows = threads == 1 ? 4096 : 32;
    static constexpr int rows =
        suri::clamp(Policy::tileBytes / itemBytes / threads / radixRowGroup * radixRowGroup, +radixRowGroup, +mostRows);

    static constexpr Vec block{threads};
    static constexpr int minBlocksPerMultiprocessor =
        threads * rows * itemBytes <= Policy::tileBytes ? Policy::minBlocks : 1;
    static constexpr bool cooperative = Policy::inOneLaunch;

    struct Shared {
        RadixCounters<threads> counters;
        RadixExchange<Key, Value, threads * rows> exchange;
    };

    template <class Keys, class Values, class SpareValues>
    SURI_FN void operator()(auto const& acc, Keys const& keys, Values const& values, View<Key> spareKeys,
                            SpareValues const& spareValues, void* table, RadixLayout const& layout,
                            [[maybe_unused]] RadixStep step) const {
        auto const grid = detail::teamOf(acc.grid);
        auto& shared = acc.shared();
        RadixSorter<typename decltype(grid)::Thread, Key, rows, decltype(shared.counters), decltype(shared.exchange)>
            sorter{grid.thread(), shared.counters, shared.exchange, table, layout};
        auto const home = detail::sortArrays(keys, values);
        auto const spare = detail::sortArrays(spareKeys, spareValues);
        if constexpr (cooperative)
            sorter.sort(home, spare);
        else
            takeStep(grid, sorter, home, spare, step);
    }

private:
    SURI_FN SURI_DETAIL_INLINE static void takeStep(auto const& grid, auto& sorter, auto const& home, auto const& spare,
                                                    RadixStep step) {
        using Kind = RadixStep::Kind;
        bool const surveys = step.kind == Kind::survey;
        if (!surveys)
            sorter.passes = RadixPasses<Key>{sorter.table.wholeRange(grid.block())};
        bool inSpare = false;
        for (int pass = 0; pass < step.pass && sorter.passes.more(); ++pass, inSpare = !inSpare)
            sorter.passes.advance();

        auto const from = detail::arraysIn(home, spare, inSpare);
        if (step.kind == Kind::copyHome && inSpare)
            detail::copyHome(grid, home, spare);
        else if (!sorter.passes.more())
            return;
        else if (step.kind == Kind::scan)
            sorter.table.scan(grid.thread());
        else if (step.kind == Kind::scatter)
            sorter.template scatter<false>(from, detail::arraysIn(home, spare, !inSpare), false);
        else if (surveys || !sorter.passes.isAtLowestDigit())
            sorter.count(from.keys, surveys);
    }
};

/// Each block has a tile, if that takes no more than one for each multiprocessor, and else as many run as are meant to
/// fit.
template <class Kernel>
Index radixBlocksFor(Index keys, Index multiprocessors) {
    constexpr Index tileItems = Kernel::threads * Kernel::rows;
    constexpr Index fewestItems = Kernel::threads == 1 ? 8 * tileItems : suri::min(1024, tileItems);
    Index const most = multiprocessors * (keys > multiprocessors * tileItems ? Kernel::minBlocksPerMultiprocessor : 1);
    return suri::max(suri::min(suri::ceilDiv(keys, fewestItems), most), (keys >> 31) + 1);
}

template <class Kernel>
RadixLayout radixLayoutFor(Index keys, Index blocks, Index itemBytes) {
    auto layout = RadixLayout::of(keys, blocks, Kernel::threads, Kernel::rows);
    // A tile's row of the table must be small beside it.
    layout.interleaves = Kernel::threads > 1 && layout.tilesEach > 1 && keys >> 32 == 0 &&
                         layout.tileItems * itemBytes >= 12 * radixDigits * Index{sizeof(unsigned)};
    layout.isScanned |= layout.interleaves;
    return layout;
}

template <class Policy, class TApi, class Keys, class Values>
void launchRadixSortAs(Queue<TApi> const& queue, Keys const& keys, Values const& values) {
    using Key = ValueIn<Keys>;
    using Value = typename ValueTypeOf<Values>::Type;
    using Kernel = RadixSort<Policy, Key, Value>;
    using Spare = SpareArrays<Key, Value>;
    using Kind = RadixStep::Kind;
    Index blocks = detail::radixBlocksFor<Kernel>(keys.size(), queue.device().properties().multiprocessors);
    if constexpr (Kernel::cooperative)
        blocks = detail::residentBlocks(queue, blocks, Kernel{}, keys, values, View<Key>{}, decltype(Spare::values){},
                                        static_cast<void*>(nullptr), RadixLayout{}, RadixStep{});
    auto const layout = detail::radixLayoutFor<Kernel>(keys.size(), blocks, Spare::itemBytes);

    Spare const spare{Access::stateOf(queue), keys.size(), RadixTable<RegisterOf<Key>>::bytesFor(layout)};
    WorkDiv const division{layout.interleaves ? blocks : layout.stretches, Kernel::block};
    auto const launch = [&queue, &division, &keys, &values, &spare, &layout](Kind kind, int pass) {
        queue.launch(division, Kernel{}, keys, values, spare.keys, spare.values, spare.rest, layout,
                     RadixStep{kind, pass});
    };
    launch(Kind::survey, 0);
    if constexpr (!Kernel::cooperative) {
        for (int pass = 0; pass < int{sizeof(Key)}; ++pass) {
            launch(Kind::count, pass);
            if (layout.isScanned)
                launch(Kind::scan, pass);
            launch(Kind::scatter, pass);
        }
        launch(Kind::copyHome, sizeof(Key));
    }
}

/// A tile of pairs has half the keys, so each digit's run is half as long unless the tile is twice the size.
template <class Policy, class TApi, class Keys, class Values>
void launchRadixSort(Queue<TApi> const& queue, Keys const& keys, Values const& values) {
    using Sort = typename Policy::Sort;
    if constexpr (Sort::hasWide && !isSame<Values, Nothing>) {
        using Wide = RadixSort<typename Sort::Wide, ValueIn<Keys>, ValueIn<Values>>;
        constexpr Index collectiveBytes = 2048;
        if (keys.size() > 1 << 17 &&
            sharedBytesOf<Wide> + collectiveBytes <= queue.device().properties().sharedBytesPerBlock)
            return detail::launchRadixSortAs<typename Sort::Wide>(queue, keys, values);
    }
    detail::launchRadixSortAs<Sort>(queue, keys, values);
}

} // namespace suri::detail
