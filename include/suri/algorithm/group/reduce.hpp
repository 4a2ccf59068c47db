// Reductions and scans by a block or a cooperative grid. Each warp has a stretch of the input.
#pragma once

#include <suri/algorithm/group/operands.hpp>
#include <suri/algorithm/group/reduce_span.hpp>

namespace suri {
namespace detail {

/// `init` is absent for an inclusive scan.
template <bool exclusive, class TTeam, class In, class Out, class T, class Op>
SURI_FN SURI_DETAIL_INLINE void scanByTeam(TTeam const& team, In const& in, Out const& out, Maybe<T> const& init,
                                           Op const& op) {
    auto const warp = team.warp();
    OnMaybes<Op> const join{op};
    Span const stretch = team.stretchOfWarp(in.size());
    // No result of an exclusive scan includes the last element, and none needs the last stretch's total.
    Index const needed = in.size() - (exclusive ? 1 : 0);
    Span const summed{stretch.first, stretch.end < in.size() ? stretch.end : stretch.first};
    Maybe<T> const earlier =
        team.exclusiveScan(detail::reduceStretch<T>(team, in, summed, op, Unchanged{}), init, join);

    Maybe<T> before = warp.broadcast(earlier, 0);
    for (Index first = stretch.first; first < stretch.end; first += warp.size()) {
        Index const i = first + warp.rank();
        Maybe<T> const own = i < suri::min(stretch.end, needed) ? Maybe<T>{static_cast<T>(in[i])} : Maybe<T>{};
        Maybe<T> const result =
            exclusive ? warp.exclusiveScan(own, before, join) : join(before, warp.inclusiveScan(own, join));
        if (i < stretch.end)
            detail::assign(out[i], *result);
        before = warp.broadcast(exclusive ? join(result, own) : result, warp.size() - 1);
    }
    team.sync();
}

template <bool exclusive, class TGroup, class In, class Out, class T, class Op>
SURI_FN SURI_DETAIL_INLINE void scanByGroup(TGroup const& group, In const& in, Out const& out, Maybe<T> const& init,
                                            Op const& op, SourceLine where) {
    detail::checkSameExtent(in, out, where);
    detail::checkApart(group, in, out, InPlace::allowed, where);
    detail::requireOperation<Combines<Op, T>>();
    if constexpr (Combines<Op, T>)
        detail::scanByTeam<exclusive>(detail::enter(group, where), in, out, init, op);
}

} // namespace detail

/// As on a queue. Every thread of the group makes the call, and gets the value.
template <class Thread, detail::Level level, detail::GroupInput In, class Init, class Op, class Function>
SURI_FN SURI_DETAIL_INLINE auto transformReduce(detail::Group<Thread, level> const& group, In&& in, Init const& init,
                                                Op const& op, Function const& function, detail::SourceLine where = {}) {
    using T = detail::ReducedType<Init, Op, Function, detail::ValueIn<detail::SequenceOf<In>>>;
    T const first = detail::checkedValue<T>(init, where);
    detail::requireOperation<detail::Combines<Op, T>>();
    if constexpr (detail::Combines<Op, T>) {
        auto const team = detail::enter(group, where);
        auto const from = detail::sequenceOf(in);
        detail::Maybe<T> const total =
            team.reduce(detail::reduceStretch<T>(team, from, team.stretchOfWarp(from.size()), op, function),
                        detail::OnMaybes<Op>{op});
        return total.present ? static_cast<T>(op(first, *total)) : first;
    } else {
        return first;
    }
}

template <class Thread, detail::Level level, detail::GroupInput In, class Init, class Op = detail::Plus>
SURI_FN SURI_DETAIL_INLINE auto reduce(detail::Group<Thread, level> const& group, In&& in, Init const& init,
                                       Op const& op = {}, detail::SourceLine where = {}) {
    return suri::transformReduce(group, in, init, op, detail::Unchanged{}, where);
}

/// As on a queue. Every thread of the group makes the call, and afterwards sees all of `out`.
template <class Thread, detail::Level level, detail::GroupInput In, detail::GroupOutput Out, class Op = detail::Plus>
SURI_FN SURI_DETAIL_INLINE void inclusiveScan(detail::Group<Thread, level> const& group, In&& in, Out&& out,
                                              Op const& op = {}, detail::SourceLine where = {}) {
    using T = detail::Accumulated<detail::ValueIn<detail::SequenceOf<Out>>, Op>;
    detail::scanByGroup<false>(group, detail::sequenceOf(in), detail::sequenceOf(out), detail::Maybe<T>{}, op, where);
}

template <class Thread, detail::Level level, detail::GroupInput In, detail::GroupOutput Out,
          class Init = detail::ValueIn<detail::SequenceOf<Out>>, class Op = detail::Plus>
SURI_FN SURI_DETAIL_INLINE void exclusiveScan(detail::Group<Thread, level> const& group, In&& in, Out&& out,
                                              Init const& init, Op const& op = {}, detail::SourceLine where = {}) {
    using Element = detail::ValueIn<detail::SequenceOf<Out>>;
    using T = detail::Accumulated<Element, Op>;
    detail::scanByGroup<true>(group, detail::sequenceOf(in), detail::sequenceOf(out),
                              detail::Maybe<T>{detail::checkedValue<Element>(init, where)}, op, where);
}

} // namespace suri
