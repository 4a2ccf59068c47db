// Arithmetic on extents that a user has given, and that may be negative or huge.
#pragma once

#include <suri/support/format.hpp>

namespace suri::detail {

/// The product of the axes, or -1 if it is past `maxIndex`. No axis is negative.
inline Index checkedProduct(IndexSpan extent) {
    Index result = 1;
    bool overflows = false;
    for (Index const axis : extent) {
        if (axis == 0)
            return 0;
        overflows |= __builtin_mul_overflow(result, axis, &result);
    }
    return overflows ? -1 : result;
}

inline Index leastAxis(IndexSpan axes) {
    Index result = axes[0];
    for (Index const axis : axes)
        result = axis < result ? axis : result;
    return result;
}

template <int N>
Index leastAxis(Vec<N> const& vec) {
    return leastAxis(IndexArray{vec});
}

/// The same number of items on the last `rank` of three axes. The slowest are merged, and must not overflow.
inline Vec<3> onThreeAxes(IndexSpan extent, int rank) {
    Vec<3> result{1, 1, 1};
    for (int axis = 0; axis < extent.rank; ++axis) {
        int const place = axis + 3 - extent.rank;
        result[place > 3 - rank ? place : 3 - rank] *= extent[axis];
    }
    return result;
}

} // namespace suri::detail
