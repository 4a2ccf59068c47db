// Arithmetic on extents that a user has given, and that may be negative or huge.
#pragma once

#include <suri/support/format.hpp>

namespace suri::detail {

/// The product of the axes, or -1 if it is past `maxIndex`. No axis is negative.
SURI_DETAIL_INLINE Index checkedProduct(IndexSpan extent) {
    Index result = 1;
    bool overflows = false;
    for (int axis = 0; axis < extent.rank; ++axis) {
        if (extent[axis] == 0)
            return 0;
        overflows |= __builtin_mul_overflow(result, extent[axis], &result);
    }
    return overflows ? -1 : result;
}

SURI_DETAIL_INLINE Index leastAxis(IndexSpan axes) {
    Index result = axes[0];
    for (int axis = 1; axis < axes.rank; ++axis)
        result = axes[axis] < result ? axes[axis] : result;
    return result;
}

} // namespace suri::detail
