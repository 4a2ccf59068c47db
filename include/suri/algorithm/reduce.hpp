#pragma once

#include <suri/algorithm/reduce_dense.hpp>
#include <suri/algorithm/reduce_sequence.hpp>

namespace suri {
namespace detail {

template <class Policy, class TApi, class In, class Op, class Function, class Out>
void launchReduce(Queue<TApi> const& queue, Policy policy, In const& in, typename Out::Element const& init,
                  Op const& op, Function const& function, Out const& out) {
    using T = Accumulated<typename Out::Element, Op>;
    if constexpr (AnyView<In>)
        detail::launchDenseReduce<T>(queue, policy, in, init, op, function, out);
    else
        detail::launchSequenceReduce<T>(queue, policy, in, op, function, AfterInit<T>{init}, out);
}

/// `init` in the type of the result, which may be the elements'.
template <class T, class Init>
T startOf(Init const& init) {
    if constexpr (LosesSign<Init, T> || (LosesSign<Init, unsigned long> && isSame<T, __uint128_t>))
        if (init < 0)
            refuse(ErrorKind::invalidArgument, {"suri::reduce cannot start at ", static_cast<Index>(init),
                                                ", since it combines unsigned values. Give init a wider signed type."});
    if constexpr (LosesSign<T, Init>)
        if (static_cast<T>(init) < 0)
            refuse(ErrorKind::invalidArgument,
                   {"suri::reduce cannot start above ", maxIndex, ", since it combines signed values."});
    return static_cast<T>(init);
}

} // namespace detail

/// Leaves `init` and all `function(in[i])`, combined in order by `op`, in the one element of `out`.
template <class TApi, detail::Readable In, class Op, class Function, detail::Writable Out,
          class Apis = detail::LaunchApis<TApi, In>>
void transformReduce(Queue<TApi> const& queue, In&& in, detail::InitFor<Out> const& init, Op const& op,
                     Function const& function, Out&& out) {
    constexpr char const* name = std::is_same_v<Function, detail::Unchanged> ? "suri::reduce" : "suri::transformReduce";
    auto const from = detail::input(name, in);
    auto const to = detail::resultIn(name, out);
    detail::requireApart(name, to, from);
    detail::requireOperation<detail::Combines<Op, detail::ElementIn<Out>>>();
    if constexpr (detail::Combines<Op, detail::ElementIn<Out>>)
        detail::withKernelTypes<Apis>(
            name, queue,
            [&init, &op, &function, &to](auto const& typed, auto policy, auto const& items) {
                detail::launchReduce(typed, policy, items, init, op, function, to);
            },
            from);
}

/// The same, which waits and returns the value: in the type of `init`, or of the function if that gives wider numbers.
template <class TApi, detail::Readable In, class Init, class Op, class Function, class = detail::LaunchApis<TApi, In>>
auto transformReduce(Queue<TApi> const& queue, In&& in, Init const& init, Op const& op, Function const& function) {
    using T = detail::ReducedType<Init, Op, Function, detail::ElementIn<In>>;
    return detail::awaitResult<T>(queue, [&queue, &in, &init, &op, &function](auto& out) {
        suri::transformReduce(queue, in, detail::startOf<T>(init), op, function, out);
    });
}

/// Leaves `init` and all of `in`, combined in order by `op`, in the one element of `out`.
template <class TApi, detail::Readable In, class Op, detail::Writable Out, class = detail::LaunchApis<TApi, In>>
void reduce(Queue<TApi> const& queue, In&& in, detail::InitFor<Out> const& init, Op const& op, Out&& out) {
    suri::transformReduce(queue, in, init, op, detail::Unchanged{}, out);
}

/// The same, which waits and returns the value: in the type of `init`, or of the elements if they are wider numbers.
template <class TApi, detail::Readable In, class Init, class Op = detail::Plus, class = detail::LaunchApis<TApi, In>>
auto reduce(Queue<TApi> const& queue, In&& in, Init const& init, Op const& op = {}) {
    return suri::transformReduce(queue, in, init, op, detail::Unchanged{});
}

} // namespace suri
