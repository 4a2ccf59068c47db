// What a launch's arguments become, and the compile errors for those that cannot be passed.
#pragma once

#include <suri/kernel/kernel_traits.hpp>
#include <suri/kernel/signature.hpp>
#include <suri/plan/work_div.hpp>
#include <suri/runtime/launch/argument_info.hpp>

namespace suri::detail {

/// Drops __restrict__, which belongs on the kernel's parameter.
template <class T>
T* plainPointer(T* pointer) {
    return pointer;
}

/// A buffer as its view, an array as a marked pointer, anything else as it is.
template <class T>
decltype(auto) operandOf(T& argument) {
    if constexpr (isBuffer<std::remove_const_t<T>>)
        return argument.view();
    else if constexpr (std::is_array_v<T>)
        return ArrayOperand<std::remove_extent_t<T>>{argument};
    else if constexpr (!std::is_function_v<T> && requires { detail::plainPointer(argument); })
        return detail::plainPointer(argument);
    else
        return static_cast<T const&>(argument);
}

template <class T>
using OperandOf = std::remove_cvref_t<decltype(detail::operandOf(std::declval<std::remove_reference_t<T>&>()))>;

template <class Operand>
struct Parameter : Identity<Operand> {};
template <class TApi, class T, int N, class TView>
struct Parameter<BufferView<TApi, T, N, TView>> : Identity<TView> {};

template <class T>
struct Parameter<ArrayOperand<T>> : Identity<T*> {};

/// What the kernel receives.
template <class Operand>
using ParameterOf = typename Parameter<Operand>::Type;

template <class T>
inline constexpr bool isWorkDiv = false;
template <int N>
inline constexpr bool isWorkDiv<WorkDiv<N>> = true;

template <class T>
inline constexpr bool isOver = false;
template <int N>
inline constexpr bool isOver<Over<N>> = true;
template <int N>
inline constexpr bool isOver<OverBlocks<N>> = true;

template <class T>
concept DivisionType = isWorkDiv<T> || isOver<T>;

template <class Kernel, DivisionType TDivision>
inline constexpr int launchRankOf =
    HasBlock<Kernel> ? fixedRankOf<Kernel> : (TDivision::rank < 3 ? TDivision::rank : 3);

/// Specialised for the kernels of <suri/rtc.hpp>, whose calls it checks.
template <class Kernel>
struct RunTimeCall;

template <class Kernel>
concept RunTimeKernel = requires { sizeof(RunTimeCall<Kernel>); };

// Users' compile errors land below. The compiler's note on `Argument` gives its position, from 1, and its type.
// Each check is first made `quiet`, for its result alone: Clang takes nothing for a constant once an assertion in it
// has failed, and would say so at every level.

template <class T>
inline constexpr bool passable = TriviallyCopyable<T> || SURI_DETAIL_IS_WRAPPED_LAMBDA(T);

template <bool quiet, class TApi, int position, class Type>
struct Argument {
    static constexpr bool foreign = isBufferView<Type> && !requires { requires Compatible<typename Type::Api, TApi>; };
    static_assert(quiet || passable<Type>,
                  "this argument of the kernel is not trivially copyable: pass a buffer, not a container");
    static_assert(quiet || !foreign, "this argument of the kernel is a buffer of another API than the queue's");
    static constexpr bool valid = passable<Type> && !foreign;
};

template <bool quiet, int position, class Type, bool fits>
struct MismatchedArgument {
    static_assert(quiet || fits,
                  "this argument does not convert to the kernel's parameter; a buffer arrives as a View of its rank");
    static constexpr bool valid = fits;
};

/// Stands in for the arguments that are not being tried.
struct Anything {
    template <class T>
    SURI_FN operator T() const;
};

template <class Kernel, class Accessor, class Positions, class... Params>
struct Signature;

template <class Kernel, class Accessor, int... positions, class... Params>
struct Signature<Kernel, Accessor, std::integer_sequence<int, positions...>, Params...> {
    template <int tried>
    static constexpr bool fits = Takes<Kernel, Accessor, std::conditional_t<positions == tried, Params, Anything>...>;

    template <bool quiet>
    static constexpr bool check() {
        if constexpr (Takes<Kernel, Accessor, Params...>) {
            constexpr bool returnsNothing =
                std::is_void_v<std::invoke_result_t<Kernel const&, Accessor const&, Params const&...>>;
            static_assert(quiet || returnsNothing, "a kernel returns void: write results to a buffer");
            return returnsNothing;
        } else if constexpr (fits<-1> && !(fits<positions> && ...)) {
            return (MismatchedArgument<quiet, positions + 1, Params, fits<positions>>::valid && ...);
        } else {
            static_assert(quiet || sizeof(Kernel) == 0,
                          "the kernel cannot be called with these arguments: it needs "
                          "SURI_FN void operator()(auto const& acc, ...) const, with a parameter for each. "
                          "To deduce T from a View<T const>, pass std::as_const(buffer)");
            return false;
        }
    }
};

template <bool quiet, class Kernel, class TDivision>
constexpr bool validOptions() {
    if constexpr (!detail::validMembers<true, Kernel>()) {
        return detail::validMembers<quiet, Kernel>();
    } else {
        constexpr bool ranksMatch = isOver<TDivision> || launchRankOf<Kernel, TDivision> == TDivision::rank;
        static_assert(quiet || passable<Kernel>, "a kernel must be trivially copyable");
        static_assert(quiet || ranksMatch, "the WorkDiv must have the rank of the kernel's block");
        return passable<Kernel> && ranksMatch;
    }
}

template <bool quiet, class TApi, class Kernel, int rank, class... Params>
constexpr bool validCall() {
    using TConfig = ConfigOf<TApi, Kernel, rank, Params...>;
    using Entry = EntryPoint<TApi, Kernel, TConfig, Params...>;
    constexpr bool compiled = requires { sizeof(Entry); };
    constexpr bool takesCpp = !requires { TApi::runTimeKernelsOnly; };
    static_assert(quiet || takesCpp,
                  "OpenCL cannot run a C++ function object: write the kernel in the portable dialect "
                  "and build it with suri::compile");
    static_assert(quiet || compiled || !takesCpp,
                  "this file cannot launch on this API: compile it with nvcc or hipcc, as suri_add_executable does");
    if constexpr (compiled) {
        using Call =
            Signature<Kernel, typename Entry::Accessor, std::make_integer_sequence<int, sizeof...(Params)>, Params...>;
        if constexpr (!Call::template check<true>()) {
            return Call::template check<quiet>();
        } else {
            constexpr bool small = detail::parameterBytes<Kernel, TConfig, Params...>() <= TApi::maxParameterBytes;
            constexpr bool sized = !requires { &Kernel::dynamicShared; } || HasDynamicShared<Kernel, rank, Params...>;
            static_assert(quiet || small,
                          "the kernel's arguments exceed the parameter space: pass the large one in a buffer");
            static_assert(
                quiet || sized,
                "dynamicShared must take the block, as a Vec of the launch's rank, and then the kernel's arguments");
            return small && sized;
        }
    } else {
        return false;
    }
}

template <bool quiet, class Kernel, int rank, class... Params>
constexpr bool validOnEach(ApiList<>) {
    static_assert(quiet,
                  "this file cannot launch on any API: include <suri/suri.hpp>, or compile it with nvcc or hipcc");
    return false;
}

template <bool quiet, class Kernel, int rank, class... Params, class First, class... Rest>
constexpr bool validOnEach(ApiList<First, Rest...>) {
    if constexpr (sizeof...(Rest) > 0 && detail::validCall<true, First, Kernel, rank, Params...>())
        return detail::validOnEach<quiet, Kernel, rank, Params...>(ApiList<Rest...>{});
    else
        return detail::validCall<quiet, First, Kernel, rank, Params...>();
}

template <bool quiet, class TApi, class... Operands, int... positions>
constexpr bool validArguments(std::integer_sequence<int, positions...>) {
    return (Argument<quiet, TApi, positions + 1, Operands>::valid && ...);
}

/// Each check runs only once those before it have passed, so that one mistake gives one error.
/// `Apis` are the LaunchApis of `TApi`.
template <bool quiet, class TApi, class Apis, class TDivision, class Kernel, class... Operands>
constexpr bool checkLaunch() {
    static_assert(quiet || DivisionType<TDivision>, "a launch starts with a suri::WorkDiv or suri::over(extent)");
    using Positions = std::make_integer_sequence<int, sizeof...(Operands)>;
    if constexpr (!DivisionType<TDivision>)
        return false;
    else if constexpr (!detail::validArguments<true, TApi, Operands...>(Positions{}))
        return detail::validArguments<quiet, TApi, Operands...>(Positions{});
    else if constexpr (RunTimeKernel<Kernel>)
        return RunTimeCall<Kernel>::template valid<quiet, TApi, Operands...>(Positions{});
    else if constexpr (!detail::validOptions<true, Kernel, TDivision>())
        return detail::validOptions<quiet, Kernel, TDivision>();
    else
        return detail::validOnEach<quiet, Kernel, launchRankOf<Kernel, TDivision>, ParameterOf<Operands>...>(Apis{});
}

template <class... Parts>
constexpr bool launchable() {
    return detail::checkLaunch<true, Parts...>();
}

/// Stops the compiler with the reason why these are not `launchable`.
template <class... Parts>
constexpr void explainLaunch() {
    detail::checkLaunch<false, Parts...>();
}

} // namespace suri::detail
