// The two ways to say how large a launch is.
#pragma once

#include <suri/kernel/operations.hpp>
#include <suri/plan/division_choice.hpp>
#include <suri/plan/extents.hpp>

namespace suri {

/// A grid of `blocks`, each of `threads`. It runs as given or is refused, never clamped. No blocks is a no-op.
template <int N>
struct WorkDiv {
    static_assert(N >= 1 && N <= 3, "a WorkDiv has one, two or three axes");
    static constexpr int rank = N;

    constexpr WorkDiv() = default;
    constexpr WorkDiv(Vec<N> const& gridBlocks, Vec<N> const& blockThreads)
        : blocks{gridBlocks}, threads{blockThreads} {}

    friend constexpr bool operator==(WorkDiv const&, WorkDiv const&) = default;

    Vec<N> blocks;
    Vec<N> threads;
};

template <detail::Extent Blocks, detail::Extent Threads>
WorkDiv(Blocks, Threads) -> WorkDiv<detail::rankOf<Blocks>>;

/// Where a launch stands with `over(...).tuned()`.
enum class TuningStage : unsigned char {
    none,   ///< It was not asked for.
    trying, ///< The division is one of several that are being timed.
    settled ///< It is the fastest that has been timed.
};

namespace detail {

/// The result of `suri::over`.
template <int N>
struct Over {
    static constexpr int rank = N;

    /// Asks for about `items` for each thread: on the last axis, or per axis. `plan` gives the outcome.
    template <Extent Items>
    constexpr Over perThread(Items const& items) const {
        static_assert(rankOf<Items> == 1 || rankOf<Items> == N,
                      "perThread takes a number or a Vec of the extent's rank");
        return {extent, detail::reshape<N>(Vec<rankOf<Items>>{items}), true, isTuned, threadsEach};
    }

    /// Gives each item so many threads, side by side on the last axis. A power of two stays within one block.
    constexpr Over threadsPerItem(Index threads) const { return {extent, itemsPerThread, true, isTuned, threads}; }

    /// Has successive launches try several divisions, and then keep the fastest for that kernel, device and size.
    constexpr Over tuned() const { return {extent, itemsPerThread, hinted, true, threadsEach}; }

    friend constexpr bool operator==(Over const&, Over const&) = default;

    Vec<N> extent;
    Vec<N> itemsPerThread = Vec<N>::all(1);
    bool hinted = false;
    bool isTuned = false;
    Index threadsEach = 1;
};

/// The result of `suri::overBlocks`.
template <int N>
struct OverBlocks {
    static constexpr int rank = N;

    Vec<N> extent;
};

/// A WorkDiv or an Over of any rank, for code that is not a template.
struct Division {
    enum class Kind { workDiv, over, overPerThread, overBlocks, invalidOver };

    Kind kind;
    int rank;      ///< At most 3: the slowest axes of a higher rank are merged.
    Vec<3> extent; ///< The blocks of a WorkDiv, or the items of an Over, which are 1 x 1 x 0 if there are none.
    Vec<3> grain;  ///< The threads of a block, or the items of a thread, which are no more than the extent.

    TuningStage tuning = TuningStage::none;
    DivisionChoice choice{};
    Index threadsPerItem = 1; ///< The last axis of `extent` has been multiplied by it.

    // An `invalidOver` has only these, for its message.
    IndexSpan givenExtent{};
    IndexSpan givenGrain{};
};

template <int N>
Division divisionOf(WorkDiv<N> const& workDiv) {
    return {Division::Kind::workDiv, N, detail::reshape<3>(workDiv.blocks), detail::reshape<3>(workDiv.threads)};
}

/// The result refers to `over`.
template <int N>
Division divisionOf(Over<N> const& over) {
    constexpr int rank = suri::min(N, 3);
    IndexSpan const extent = over.extent;
    Index const threads = over.threadsEach;
    Index const items = leastAxis(extent) < 0 ? -1 : checkedProduct(extent);
    if (items < 0 || detail::leastAxis(over.itemsPerThread) < 1 || threads < 1 ||
        (threads > 1 && items > maxIndex / threads)) [[unlikely]]
        return {Division::Kind::invalidOver, rank, {}, {}, {}, {}, threads, extent, over.itemsPerThread};
    if (items == 0)
        return {Division::Kind::over, rank, {1, 1, 0}, {1, 1, 1}};
    return {over.hinted ? Division::Kind::overPerThread : Division::Kind::over,
            rank,
            detail::reshape<3>(over.extent) * Vec{1, 1, threads},
            detail::reshape<3>(suri::min(over.itemsPerThread, over.extent)),
            over.isTuned ? TuningStage::trying : TuningStage::none,
            {},
            threads};
}

/// The result refers to `over`.
template <int N>
Division divisionOf(OverBlocks<N> const& over) {
    constexpr int rank = suri::min(N, 3);
    if (detail::leastAxis(over.extent) < 0 || detail::checkedProduct(over.extent) < 0)
        return {Division::Kind::invalidOver, rank, {}, {}, {}, {}, 1, over.extent, over.extent};
    if (detail::leastAxis(over.extent) == 0)
        return {Division::Kind::over, rank, {1, 1, 0}, {1, 1, 1}};
    return {Division::Kind::overBlocks, rank, detail::reshape<3>(over.extent), {1, 1, 1}};
}

} // namespace detail

/// Leaves the work division for `extent` items to Suri, which always finds a valid one if there is any. A kernel
/// that loops, as with `each`, may get fewer threads than items. One that does not gets a thread for each.
template <detail::IndexSpace TExtent>
constexpr detail::Over<detail::rankOf<detail::IndexIn<TExtent>>> over(TExtent const& extent) {
    return {detail::extentOf(extent)};
}

/// A block for each item, whose threads Suri chooses. Where the device cannot launch so many, a kernel that loops, as
/// with `eachBlock`, gets fewer, and any other is refused.
template <detail::IndexSpace TExtent>
constexpr detail::OverBlocks<detail::rankOf<detail::IndexIn<TExtent>>> overBlocks(TExtent const& extent) {
    return {detail::extentOf(extent)};
}

} // namespace suri
