// What compiled code tells the host about its kernel. Both sides read this file.
#pragma once

#include <suri/kernel/kernel_traits.hpp>

namespace suri::detail {

struct EntryFacts : KernelTraits {
    char name[256] = {}; ///< That of SURI_KERNEL_NAME, or empty.
};

} // namespace suri::detail
