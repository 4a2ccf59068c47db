#pragma once

#include <suri/runtime/launch/launch.hpp>

namespace suri {
namespace detail {

template <std::size_t position, class Operand>
struct TaskOperand {
    explicit TaskOperand(Operand const& given) : operand{given} {}

    Operand operand;
};

template <class TDivision, class Kernel, class Positions, class... Operands>
struct TaskParts;

template <class TDivision, class Kernel, std::size_t... positions, class... Operands>
struct TaskParts<TDivision, Kernel, std::index_sequence<positions...>, Operands...>
    : TaskOperand<positions, Operands>... {
    TaskParts(TDivision const& givenDivision, Kernel const& givenKernel, Operands const&... operands)
        : TaskOperand<positions, Operands>{operands}..., division{givenDivision}, kernel{givenKernel},
          memory{detail::holdMemory({detail::infoOf(givenKernel), detail::infoOf(operands)...})} {}

    /// `function(division, kernel, operands...)`
    template <class Function>
    auto apply(Function const& function) const {
        return function(division, kernel, static_cast<TaskOperand<positions, Operands> const&>(*this).operand...);
    }

    TDivision division;
    Kernel kernel;
    Ref<RefCounted> memory;
};

} // namespace detail

/// A launch as a value, for `queue.launch(task)` and `plan`. The memory that it refers to lives as long as it does.
/// Where its type is spelled out, `Operands` are the arguments' types, with a BufferView for each buffer.
template <class TDivision, class Kernel, class... Operands>
class Task {
public:
    template <class... Args>
    Task(TDivision const& division, Kernel const& kernel, Args&&... args)
        : state_{division, kernel, detail::operandOf(args)...} {
        static_assert(((detail::isBufferView<Operands> || !detail::isBufferView<detail::OperandOf<Args>>) && ...),
                      "a Task holds a buffer as a suri::BufferView<TApi, T, N>: a View would not know its device");
    }

    // There is no move, which would leave views without their memory.
    Task(Task const&) = default;
    Task& operator=(Task const&) = default;
    ~Task() = default;

private:
    friend detail::Access;
    detail::TaskParts<TDivision, Kernel, std::index_sequence_for<Operands...>, Operands...> state_;
};

template <class TDivision, class Kernel, class... Args>
Task(TDivision, Kernel, Args&&...) -> Task<TDivision, Kernel, detail::OperandOf<Args>...>;

/// What `queue.launch` would do with these arguments on that device, without doing it. What the launch would throw
/// is in the plan's `problem`.
template <class TApi, class TDivision, class Kernel, class... Args, class Apis = detail::LaunchApis<TApi, Kernel>>
auto plan(Device<TApi> const& device, TDivision const& division, Kernel const& kernel, Args&&... args) {
    if constexpr (detail::launchable<TApi, Apis, TDivision, Kernel, detail::OperandOf<Args>...>()) {
        return detail::planCall<Apis>(*detail::Access::stateOf(device), division, kernel, detail::operandOf(args)...);
    } else {
        detail::explainLaunch<TApi, Apis, TDivision, Kernel, detail::OperandOf<Args>...>();
        return Plan<1>{};
    }
}

template <class TApi, class... Parts, class = detail::LaunchApis<TApi, Task<Parts...>>>
auto plan(Device<TApi> const& device, Task<Parts...> const& task) {
    return detail::Access::stateOf(task).apply(
        [&device](auto const&... parts) { return suri::plan(device, parts...); });
}

} // namespace suri
