#pragma once

#include <suri/algorithm/group/bins.hpp>
#include <suri/algorithm/group/operands.hpp>

namespace suri {
namespace detail {

/// A grid's blocks count so many bins each for itself.
struct BlockBins {
    static constexpr int size = 1024;

    unsigned bins[size];
};

} // namespace detail

/// As on a queue. Every thread of the group makes the call, and afterwards sees all of `counts`.
template <class Thread, detail::Level level, detail::GroupInput In, detail::GroupOutput Counts, class BinOf>
SURI_FN SURI_DETAIL_INLINE void histogram(detail::Group<Thread, level> const& group, In&& in, Counts&& counts,
                                          BinOf const& binOf, detail::SourceLine where = {}) {
    using Count = detail::ValueIn<detail::SequenceOf<Counts>>;
    constexpr bool valid = detail::CountsBins<Count, BinOf, detail::ValueIn<detail::SequenceOf<In>>>;
    detail::requireBins<valid>();
    if constexpr (valid) {
        auto const from = detail::sequenceOf(in);
        auto const to = detail::sequenceOf(counts);
        detail::checkApart(group, from, to, detail::InPlace::refused, where);
        SURI_DETAIL_REQUIRE_AT(Count, where, detail::fitsIn<Count>(from.size()),
                               "the histogram's counts cannot overflow", "a histogram's counts cannot hold ",
                               from.size(), ": count in suri::Index");
        unsigned* bins = nullptr;
        if constexpr (level == detail::Level::grid)
            bins = detail::workspaceOf<detail::BlockBins>(detail::teamOf(group).thread()).bins;

        auto const team = detail::enter(group, where);
        for (Index bin = team.rank(); bin < to.size(); bin += team.size())
            to[bin] = 0;
        team.sync();
        if (level == detail::Level::grid && to.size() <= detail::BlockBins::size && from.size() >> 32 == 0)
            detail::countInBlocks(team, from, to, binOf, bins, false);
        else
            detail::countDirectly(team, from, to, binOf);
        team.sync();
    }
}

} // namespace suri
