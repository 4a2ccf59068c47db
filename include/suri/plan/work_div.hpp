// The two ways to say how large a launch is.
#pragma once

#include <suri/support/format.hpp>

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
        return {extent, reshape<N>(Vec<rankOf<Items>>{items}), true};
    }

    friend constexpr bool operator==(Over const&, Over const&) = default;

    Vec<N> extent;
    Vec<N> itemsPerThread = Vec<N>::all(1);
    bool hinted = false;
};

/// A WorkDiv or an Over of any rank, for code that is not a template.
struct Division {
    enum class Kind { workDiv, over, overPerThread };

    Kind kind;
    IndexSpan extent; ///< The blocks of a WorkDiv, or the items of an Over.
    IndexSpan grain;  ///< The threads of a block, or the items of a thread.
};

/// Converts to a Division, which is valid while this lives.
template <int N>
class DivisionOf {
public:
    template <int M>
    explicit DivisionOf(WorkDiv<M> const& workDiv) : extent_{workDiv.blocks}, grain_{workDiv.threads} {}

    explicit DivisionOf(Over<N> const& over)
        : kind_{over.hinted ? Division::Kind::overPerThread : Division::Kind::over}, extent_{over.extent},
          grain_{over.itemsPerThread} {}

    operator Division() const { return {kind_, extent_, grain_}; }

private:
    Division::Kind kind_ = Division::Kind::workDiv;
    IndexArray<N> extent_;
    IndexArray<N> grain_;
};

template <int N>
DivisionOf(WorkDiv<N>) -> DivisionOf<N>;

} // namespace detail

/// Leaves the work division for `extent` items to Suri, which always finds a valid one if there is any. There may
/// be fewer threads than items, so the kernel loops with `each`.
template <detail::Extent TExtent>
constexpr detail::Over<detail::rankOf<TExtent>> over(TExtent const& extent) {
    return {extent};
}

} // namespace suri
