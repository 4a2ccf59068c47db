// A histogram's counting, for a queue's kernel and for a group.
#pragma once

#include <suri/algorithm/bundle.hpp>
#include <suri/algorithm/group/reduce_span.hpp>

namespace suri::detail {

/// Calls `visit(element)` for this thread's share of a sequence, in any order.
template <class TTeam, class In, class Visit>
SURI_FN SURI_DETAIL_INLINE void visitElements(TTeam const& team, In const& in, Visit const& visit) {
    using T = ValueIn<In>;
    constexpr int width = isView<In> && alignof(T) == sizeof(T) ? packWidth<T> : 1;
    constexpr int batch = suri::min(batchOf<Bundle<T, width>>, 4);
    Index head = 0;
    if constexpr (width > 1)
        head = suri::min(detail::elementsBeforePacks<width>(in.data()), in.size());
    Index const packs = (in.size() - head) / width;

    // A GPU's threads take turns, and each of the CPU's has a stretch.
    constexpr bool inStretches = TTeam::Thread::onHost;
    Index const each = inStretches ? suri::ceilDiv(packs, team.size()) : 1;
    Index const step = inStretches ? 1 : team.size();
    Index const end = inStretches ? suri::min((team.rank() + 1) * each, packs) : packs;
    for (Index first = team.rank() * each; first < end; first += batch * step) {
        Uninitialized<Bundle<T, width>> loaded[batch];
        SURI_UNROLL
        for (int row = 0; row < batch; ++row)
            loaded[row].set(detail::loadBundle<width>(in, head + suri::min(first + row * step, end - 1) * width));
        SURI_UNROLL
        for (int row = 0; row < batch; ++row)
            if (first + row * step < end)
                for (int k = 0; k < width; ++k)
                    visit(loaded[row].get()[k]);
    }
    if constexpr (width > 1)
        for (Index i = team.rank(); i < in.size() - packs * width; i += team.size())
            visit(in[i < head ? i : i + packs * width]);
}

/// Adds the team's elements to `counts` by way of each block's own `bins`, which are as many. With `sets`, where one
/// block does all, it overwrites them.
template <class TTeam, class In, class Counts, class BinOf>
SURI_FN SURI_DETAIL_INLINE void countInBlocks(TTeam const& team, In const& in, Counts const& counts, BinOf const& binOf,
                                              unsigned* bins, bool sets) {
    auto const block = team.block();
    auto const size = static_cast<int>(counts.size());
    for (int bin = block.rank(); bin < size; bin += block.size())
        bins[bin] = 0;
    block.sync();
    detail::visitElements(team, in, [&team, &binOf, bins, size](auto const& element) {
        if (auto const bin = static_cast<unsigned long>(binOf(element)); bin < static_cast<unsigned>(size))
            detail::increment(team.thread(), bins[bin]);
    });
    block.sync();
    for (int bin = block.rank(); bin < size; bin += block.size())
        if (auto const count = static_cast<ValueIn<Counts>>(bins[bin]); sets)
            counts[bin] = count;
        else if (count != 0)
            suri::atomicAdd(counts[bin], count);
}

/// The same straight in `counts`. A thread adds a run of one bin at once, so a crowded bin takes few atomics.
template <class TTeam, class In, class Counts, class BinOf>
SURI_FN SURI_DETAIL_INLINE void countDirectly(TTeam const& team, In const& in, Counts const& counts,
                                              BinOf const& binOf) {
    unsigned long latest = 0;
    ValueIn<Counts> run = 0;
    auto const endRun = [&counts, &latest, &run] {
        if (run != 0 && latest < static_cast<unsigned long>(counts.size()))
            suri::atomicAdd(counts[static_cast<Index>(latest)], run);
        run = 0;
    };
    detail::visitElements(team, in, [&binOf, &latest, &run, &endRun](auto const& element) {
        auto const bin = static_cast<unsigned long>(binOf(element));
        if (bin != latest)
            endRun();
        latest = bin;
        ++run;
    });
    endRun();
}

template <class Count, class BinOf, class Element>
concept CountsBins = AtomicInteger<Count> && requires(BinOf const& binOf, Element const& element) {
    requires Coordinate<RemoveCvref<decltype(binOf(element))>> || isSame<decltype(binOf(element)), bool>;
};

/// A user's compile error lands here.
template <bool valid>
SURI_FN void requireBins() {
    static_assert(valid, "suri::histogram counts in integers of 32 or 64 bits, and its function must take an element "
                         "and give an integer");
}

} // namespace suri::detail
