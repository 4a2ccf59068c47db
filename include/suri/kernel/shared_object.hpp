// A kernel's `Shared`, as its threads see it and as a block starts it.
#pragma once

#include <suri/kernel/options.hpp>

namespace suri::detail {

/// What `acc.shared()` refers to. A copy would silently give each thread its own, so there is none.
template <class Shared>
struct OfTheBlock : Shared {
    OfTheBlock(OfTheBlock const&) = delete; // Write `auto& shared = acc.shared();`
    using Shared::operator=;
};

template <class Shared>
using SharedObject = Conditional<__is_class(Shared) && !__is_final(Shared), OfTheBlock<Shared>, Shared>;

/// It has its own placement `new`, since device code includes no standard header.
template <class Shared>
struct ConstructedInPlace {
    SURI_FN static void* operator new(decltype(sizeof 0), void* place) { return place; }
    SURI_FN static void operator delete(void*, void*) {}

    Shared value;
};

/// Whether the kernel's `Shared` has member initialisers or a default constructor to run.
template <class Kernel>
concept InitializesShared = HasShared<Kernel> && __is_constructible(typename Kernel::Shared) &&
                            !__is_trivially_constructible(typename Kernel::Shared);

/// Once for each block, before any of its threads enters the kernel.
template <InitializesShared Kernel>
SURI_FN SURI_DETAIL_INLINE void constructShared(void* memory) {
    new (memory) ConstructedInPlace<typename Kernel::Shared>;
}

} // namespace suri::detail
