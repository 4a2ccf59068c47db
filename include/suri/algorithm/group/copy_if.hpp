#pragma once

#include <suri/algorithm/group/operands.hpp>
#include <suri/algorithm/group/reduce_span.hpp>

namespace suri {

/// As on a queue. Every thread of the group makes the call, gets the number that pass, and afterwards sees them in
/// `out`.
template <class Thread, detail::Level level, detail::GroupInput In, detail::GroupOutput Out, class Predicate>
SURI_FN SURI_DETAIL_INLINE Index copyIf(detail::Group<Thread, level> const& group, In&& in, Out&& out,
                                        Predicate const& predicate, detail::SourceLine where = {}) {
    using T = detail::ValueIn<detail::SequenceOf<Out>>;
    static_assert(detail::isSame<T, detail::ValueIn<detail::SequenceOf<In>>>,
                  "copyIf, unique and partition read and write one element type");
    auto const from = detail::sequenceOf(in);
    auto const to = detail::sequenceOf(out);
    detail::checkRoom(from, to, where);
    detail::checkApart(group, from, to, detail::InPlace::allowed, where);
    auto const team = detail::enter(group, where);

    // In each round a thread holds some neighbouring elements across the barrier, so that `out` may be `in`.
    constexpr int most = Thread::onHost ? suri::max(int{4096 / sizeof(T)}, 1) : detail::batchOf<T>;
    auto const each = static_cast<int>(suri::min(suri::ceilDiv(from.size(), team.size()), most));
    Index total = 0;
    for (Index round = 0; round < from.size(); round += Index{each} * team.size()) {
        Index const first = round + Index{team.rank()} * each;
        auto const items = static_cast<int>(suri::clamp(from.size() - first, 0, each));
        detail::Uninitialized<T> held[most];
        bool passes[most];
        int own = 0;
        SURI_UNROLL
        for (int i = 0; i < most; ++i)
            if (i < items)
                held[i].set(from[first + i]);
        SURI_UNROLL
        for (int i = 0; i < most; ++i) {
            passes[i] = i < items && predicate(held[i].get());
            own += passes[i] ? 1 : 0;
        }
        Index place = total + team.exclusiveScan(own, 0);
        SURI_UNROLL
        for (int i = 0; i < most; ++i)
            if (passes[i])
                detail::assign(to[place++], held[i].get());
        total = team.broadcast(place, team.size() - 1);
    }
    return total;
}

} // namespace suri
