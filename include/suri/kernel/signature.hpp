// What a kernel makes of a list of argument types, asked alike ahead of time and by the run-time compilers.
#pragma once

#include <suri/kernel/config.hpp>

namespace suri::detail {

template <class Kernel, class Accessor, class... Params>
concept Takes =
    requires(Kernel const& kernel, Accessor const& acc, Params const&... params) { kernel(acc, params...); };

template <class Kernel, int rank, class... Params>
concept HasDynamicShared = requires(Kernel const& kernel, Vec<rank> block, Params const&... params) {
    kernel.dynamicShared(block, params...);
};

template <class Kernel, int rank, class... Params>
auto arraysOf([[maybe_unused]] Kernel const& kernel, [[maybe_unused]] Vec<rank> const& block,
              [[maybe_unused]] Params const&... params) {
    if constexpr (HasDynamicShared<Kernel, rank, Params...>)
        return kernel.dynamicShared(block, params...);
    else
        return Arrays<>{};
}

/// For unevaluated operands only.
template <class T>
T const& someValue();

template <class Kernel, int rank, class... Params>
using ArraysOf = decltype(detail::arraysOf(detail::someValue<Kernel>(), Vec<rank>{}, detail::someValue<Params>()...));

template <class TApi, class Kernel, int rank, class... Params>
using ConfigOf = Config<TApi, rank, ArraysOf<Kernel, rank, Params...>, Cooperative<Kernel>, fixedThreadsOf<Kernel>>;

struct OptionNames {
    int block;
    int minBlocksPerMultiprocessor;
    int cooperative;
};

/// A name is ambiguous here if the kernel has it too, even as a private member.
template <class Kernel>
struct BesideOptionNames : Kernel, OptionNames {};

/// Whether the kernel has an option that Suri cannot see, and would silently do without.
template <class Kernel>
constexpr bool hidesAnOption() {
    if constexpr (__is_class(Kernel) && !__is_final(Kernel)) {
        using Both = BesideOptionNames<Kernel>;
        constexpr bool block = !requires { &Both::block; } && !requires { &Kernel::block; };
        constexpr bool minBlocks = !requires { &Both::minBlocksPerMultiprocessor; } && !HasMinBlocks<Kernel>;
        constexpr bool cooperative = !requires { &Both::cooperative; } && !requires { Kernel::cooperative; };
        return block || minBlocks || cooperative;
    } else {
        return false;
    }
}

template <bool quiet, class Kernel>
constexpr bool validMembers() {
    constexpr bool blockIsVec =
        !requires { Kernel::block; } || requires { requires fixedRankOf<Kernel> >= 1 && fixedRankOf<Kernel> <= 3; };
    constexpr bool blockFits =
        !HasBlock<Kernel> || (fixedThreadsOf<Kernel> >= 1 && fixedThreadsOf<Kernel> <= maxBlockThreads);
    constexpr bool bounded = !HasMinBlocks<Kernel> || HasBlock<Kernel>;
    constexpr bool visible = !detail::hidesAnOption<Kernel>();
    static_assert(quiet || visible, "a kernel's block, minBlocksPerMultiprocessor and cooperative must be public "
                                    "constants: rename any other member of such a name");
    static_assert(quiet || blockIsVec, "a kernel's block must be a static constexpr suri::Vec of one to three axes");
    static_assert(quiet || blockFits, "a kernel's block must have 1 to 1024 threads");
    static_assert(quiet || bounded || !visible, "minBlocksPerMultiprocessor needs a fixed block in the kernel");
    return visible && blockIsVec && blockFits && bounded;
}

} // namespace suri::detail
