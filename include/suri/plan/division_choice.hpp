#pragma once

#include <suri/core/index.hpp>

namespace suri::detail {

/// What `over(...).tuned()` varies. A zero leaves that part to the usual rule, so any choice suits any extent.
struct DivisionChoice {
    friend constexpr bool operator==(DivisionChoice const&, DivisionChoice const&) = default;

    int threads = 0;                  ///< Of a block: a power of two.
    int rowThreads = 0;               ///< Of those, how many lie along the last axis at first.
    int runLength = 0;                ///< A thread's items on the slowest axis.
    int threadsPerMultiprocessor = 0; ///< Of the whole grid, at most.
};

} // namespace suri::detail
