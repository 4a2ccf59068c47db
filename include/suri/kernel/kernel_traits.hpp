// What the host needs to know of a kernel's type, as plain data.
#pragma once

#include <suri/kernel/shared_types.hpp>
#include <suri/kernel/signature.hpp>
#include <suri/kernel/usage.hpp>

namespace suri::detail {

struct KernelTraits {
    int rank = 0; ///< Of the launches that its code takes; 0 for any.
    bool cooperative = false;
    bool threadPerItem = false; ///< Whether `over` must give each item a thread, unless it has `perThread`.
    bool mayHideBlock = false;  ///< Whether it is `final`, so that a private `block` could not be noticed.
    bool partlySeen = false;    ///< Whether it may use more than `usage` says.
    bool endsSoon = false;      ///< Whether it is an algorithm's, which waits for nothing but its own blocks.
    KernelUsage usage{};
    Index parameterBytes = 0;
    Vec<3> fixedBlock{}; ///< All 0 if it has none.
    SharedTypes shared{};
};

template <class... Ts>
constexpr Index parameterBytes() {
    Index bytes = 0;
    ((bytes = roundUp(bytes, alignof(Ts)) + Index{sizeof(Ts)}), ...); // NOLINT(bugprone-sizeof-expression)
    return bytes;
}

/// All but the usage, which is known only once the code has been compiled.
template <class Kernel, int rank, class... Params>
constexpr KernelTraits kernelTraitsOf() {
    KernelTraits result;
    result.rank = rank;
    result.cooperative = Cooperative<Kernel>;
    result.endsSoon = EndsSoon<Kernel>;
    result.mayHideBlock = __is_final(Kernel) && !HasBlock<Kernel>;
    result.parameterBytes = detail::parameterBytes<Kernel, ConfigOf<void, Kernel, rank, Params...>, Params...>();
    result.shared = detail::sharedTypesOf<Kernel>(ArraysOf<Kernel, rank, Params...>{});
    if constexpr (HasBlock<Kernel>)
        result.fixedBlock = detail::reshape<3>(detail::fixedBlockOf<Kernel>());
    return result;
}

} // namespace suri::detail
