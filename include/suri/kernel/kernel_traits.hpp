// What the host needs to know of a kernel's type, as plain data.
#pragma once

#include <suri/kernel/shared_types.hpp>

namespace suri::detail {

struct KernelTraits {
    int rank = 0; ///< Of the launches that its code takes; 0 for any.
    bool cooperative = false;
    bool threadPerItem = false; ///< Whether it does not loop, so that `over` must give each item a thread.
    Vec<3> fixedBlock{};        ///< All 0 if it has none.
    SharedTypes shared{};
};

template <class Kernel, int rank, class TArrays>
constexpr KernelTraits kernelTraitsOf() {
    KernelTraits result{rank, Cooperative<Kernel>, false, {}, sharedTypesOf<Kernel>(TArrays{})};
    if constexpr (HasBlock<Kernel>)
        result.fixedBlock = reshape<3>(fixedBlockOf<Kernel>());
    return result;
}

} // namespace suri::detail
