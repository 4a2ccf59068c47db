#pragma once

#include <suri/runtime/launch.hpp>

#include <tuple>

namespace suri {
namespace detail {

/// An argument of a Task. One that is a buffer's view keeps that memory alive.
template <class Operand>
struct Kept {
    explicit Kept(Operand const& given) : operand{given} {
        if constexpr (isBufferView<Operand>)
            if (auto* allocation = Access::stateOf(given))
                owner = allocation->shared_from_this();
    }

    Operand operand;
    [[no_unique_address]] std::conditional_t<isBufferView<Operand>, std::shared_ptr<void>, Nothing> owner;
};

} // namespace detail

/// A launch as a value, for `queue.launch(task)` and `plan`. The memory of its buffers lives as long as it does.
template <class TDivision, class Kernel, class... Operands>
class Task {
public:
    template <class... Args>
    Task(TDivision const& division, Kernel const& kernel, Args&&... args)
        : state_{division, kernel, detail::Kept<Operands>{detail::operandOf(args)}...} {}

private:
    friend detail::Access;
    std::tuple<TDivision, Kernel, detail::Kept<Operands>...> state_;
};

template <class TDivision, class Kernel, class... Args>
Task(TDivision, Kernel, Args&&...) -> Task<TDivision, Kernel, detail::OperandOf<Args>...>;

namespace detail {

/// `function(division, kernel, operands...)`
template <class Function, class... Parts>
auto unpack(Task<Parts...> const& task, Function const& function) {
    return std::apply([&function](auto const& division, auto const& kernel,
                                  auto const&... kept) { return function(division, kernel, kept.operand...); },
                      Access::stateOf(task));
}

} // namespace detail

/// What `queue.launch` would do with these arguments on that device, without doing it. What the launch would throw
/// is in the plan's `problem`.
template <class TApi, class TDivision, class Kernel, class... Args>
auto plan(Device<TApi> const& device, TDivision const& division, Kernel const& kernel, Args&&... args) {
    if constexpr (detail::launchable<TApi, TDivision, Kernel, detail::OperandOf<Args>...>()) {
        return detail::planLaunch(*detail::Access::stateOf(device), division, kernel, detail::operandOf(args)...);
    } else {
        detail::explainLaunch<TApi, TDivision, Kernel, detail::OperandOf<Args>...>();
        return Plan<1>{};
    }
}

template <class TApi, class... Parts>
auto plan(Device<TApi> const& device, Task<Parts...> const& task) {
    return detail::unpack(task, [&device](auto const&... parts) { return suri::plan(device, parts...); });
}

} // namespace suri
