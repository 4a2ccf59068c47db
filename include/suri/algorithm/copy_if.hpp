// The algorithms that keep some elements, in their order.
#pragma once

#include <suri/algorithm/order.hpp>
#include <suri/algorithm/select.hpp>

namespace suri {

/// Copies the elements for which `predicate` holds to the front of `out`, in their order, and leaves their number in
/// the one Index of `count`. `out` must have room for all of `in`, and may be `in`.
template <class TApi, detail::Readable In, detail::Writable Out, class Predicate, detail::Writable Count,
          class Apis = detail::LaunchApis<TApi, In>>
void copyIf(Queue<TApi> const& queue, In&& in, Out&& out, Predicate const& predicate, Count&& count) {
    constexpr char const* name = "suri::copyIf";
    auto const from = detail::input(name, in);
    auto const to = detail::output(name, out);
    auto const total = detail::indexIn(name, count);
    detail::requireSelectable<detail::InPlace::allowed>(name, from, to, total);
    detail::launchSelect<Apis>(name, queue, from, to, predicate, total);
}

/// The same, which waits and returns the number.
template <class TApi, detail::Readable In, detail::Writable Out, class Predicate, class = detail::LaunchApis<TApi, In>>
Index copyIf(Queue<TApi> const& queue, In&& in, Out&& out, Predicate const& predicate) {
    return detail::awaitResult<Index>(
        queue, [&queue, &in, &out, &predicate](auto& count) { suri::copyIf(queue, in, out, predicate, count); });
}

/// As `copyIf`, for the first of each run of neighbours that are equal by `==`.
template <class TApi, detail::Viewable In, detail::Writable Out, detail::Writable Count,
          class Apis = detail::LaunchApis<TApi, In>>
void unique(Queue<TApi> const& queue, In&& in, Out&& out, Count&& count) {
    constexpr char const* name = "suri::unique";
    auto const from = detail::input(name, in);
    auto const to = detail::output(name, out);
    auto const total = detail::indexIn(name, count);
    detail::requireSelectable<detail::InPlace::allowed>(name, from, to, total);
    detail::requireEquality<detail::HasEquality<detail::ElementIn<In>>>();
    if constexpr (detail::HasEquality<detail::ElementIn<In>>)
        detail::launchSelect<Apis>(name, queue, from, to, detail::StartsRun{detail::isInPlace(from, to)}, total);
}

/// The same, which waits and returns the number of runs.
template <class TApi, detail::Viewable In, detail::Writable Out, class = detail::LaunchApis<TApi, In>>
Index unique(Queue<TApi> const& queue, In&& in, Out&& out) {
    return detail::awaitResult<Index>(queue, [&queue, &in, &out](auto& count) { suri::unique(queue, in, out, count); });
}

} // namespace suri
