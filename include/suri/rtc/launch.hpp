// Puts run-time kernels on the launch path: what is otherwise read from a kernel's type comes from its code.
#pragma once

#include <suri/rtc/program.hpp>
#include <suri/runtime/launch/launch.hpp>

#include <tuple>

namespace suri::detail {

/// A buffer also stands for a pointer to its first element.
template <class Arg, class Operand>
decltype(auto) passedFor(Operand const& operand) {
    if constexpr (std::is_pointer_v<Arg> && isBufferView<Operand> && AnyView<Operand>)
        return operand.data();
    else
        return static_cast<ParameterOf<Operand> const&>(operand);
}

template <class Operand, class Arg>
concept PassesFor = std::is_convertible_v<decltype(detail::passedFor<Arg>(std::declval<Operand>())), Arg>;

/// For `Any`, what CUDA, HIP and the CPU all take.
template <class TApi>
inline constexpr Index maxParameterBytesOf = 4096;
template <Api TApi>
inline constexpr Index maxParameterBytesOf<TApi> = TApi::maxParameterBytes;

// A user's compile error lands here.
template <class KernelApi, class... Args>
struct RunTimeCall<ProgramKernel<KernelApi, Args...>> {
    template <bool quiet, class TApi, class... Operands, int... positions>
    static constexpr bool valid(std::integer_sequence<int, positions...>) {
        constexpr bool sameApi = !isSame<KernelApi, Target> && Compatible<TApi, KernelApi>;
        constexpr bool counted = sizeof...(Operands) == sizeof...(Args);
        constexpr bool small = detail::parameterBytes<char, Placement[maxSharedArrays], void*, Args...>() <=
                               maxParameterBytesOf<KernelApi>;
        static_assert(quiet || sameApi, "this kernel's program is for a named target or another API than the queue's");
        static_assert(quiet || counted, "a launch takes one argument for each type that suri::compile was given");
        static_assert(quiet || small,
                      "the kernel's arguments exceed the parameter space: pass the large one in a buffer");
        if constexpr (sameApi && counted && small)
            return (MismatchedArgument<quiet, positions + 1, Operands, PassesFor<Operands, Args>>::valid && ...);
        else
            return false;
    }
};

template <class TApi, class... Args, int rank, class... Operands>
class KernelCall<ProgramKernel<TApi, Args...>, rank, Operands...> {
public:
    explicit KernelCall(ProgramKernel<TApi, Args...> const& kernel, Operands const&... operands)
        : handle_{Access::stateOf(kernel)}, values_{static_cast<Args>(detail::passedFor<Args>(operands))...},
          infos_{{}, detail::infoOf(operands)...} {}

    void checkNumbers(auto, Operands const&... operands) const {
        [[maybe_unused]] int position = 0;
        (detail::requireFit<Args>(operands, "cannot launch ", handle_.kernel->recipe.name, ": argument ", ++position),
         ...);
    }

    template <class TDivision>
    LoadedKernel& load(auto, DeviceState& device) {
        LoadedCode& code = handle_.kernel->codeFor(device, rank);
        parameters_[0] = code.code.object.data();
        return code.kernel();
    }

    template <class TDivision, class Apis>
    KernelArguments arguments(Apis) {
        pointToValues(std::index_sequence_for<Args...>{});
        return {parameters_, infos_, sizeof...(Args), nullptr, handle_.shared.given ? handle_.shared.counts : nullptr};
    }

private:
    template <std::size_t... positions>
    void pointToValues(std::index_sequence<positions...>) {
        (pointTo(std::get<positions>(values_), positions), ...);
    }

    /// A struct is looked at as the kernel gets it.
    template <class Arg>
    void pointTo(Arg const& value, std::size_t position) {
        parameters_[2 + position] = __builtin_addressof(value);
        if (ArgumentInfo& info = infos_[1 + position]; info.bytes > 0)
            info = detail::infoOf(value);
    }

    KernelHandle const& handle_;
    std::tuple<Args...> const values_;
    void const* parameters_[2 + sizeof...(Args)] = {};
    ArgumentInfo infos_[1 + sizeof...(Args)];
};

} // namespace suri::detail
