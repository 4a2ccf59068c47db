// A warp's reduction of several rows at once, in order, with hardly more shuffles than one row takes.
#pragma once

#include <suri/algorithm/maybe.hpp>
#include <suri/kernel/operations.hpp>

namespace suri::detail {

/// nvcc 12's optimiser never ends on `reduceRows` of 128-bit integers, which any type of their alignment may hold.
template <class T>
#if defined(__CUDACC_VER_MAJOR__) && __CUDACC_VER_MAJOR__ < 13
inline constexpr bool reducesInRows = alignof(T) < 16;
#else
inline constexpr bool reducesInRows = true;
#endif

/// Each lane gives a value of each row; all get the values combined, row after row. The warp must be full, and `rows` a
/// power of two that is no more than its lanes.
template <class Warp, class Held, unsigned long rows, class Op>
SURI_FN SURI_DETAIL_INLINE auto reduceRows(Warp const& warp, Held (&values)[rows], Op const& op) {
    using T = RemoveCvref<decltype(values[0].get())>;
    // Combines `kept` with what the lane at `distance` gives, the lower lane's value first.
    auto const exchange = [&warp, &op](T kept, T given, int distance) {
        bool const upper = (warp.rank() & distance) != 0;
        T const other = warp.shuffleXor(given, distance);
        return static_cast<T>(op(upper ? static_cast<T>(other) : static_cast<T>(kept),
                                 upper ? static_cast<T>(kept) : static_cast<T>(other)));
    };

    // Neighbours swap half of their rows, until each lane has one: the row of its rank modulo `rows`.
    SURI_UNROLL
    for (int distance = 1; distance < static_cast<int>(rows); distance *= 2) {
        bool const upper = (warp.rank() & distance) != 0;
        SURI_UNROLL
        for (int row = 0; row < static_cast<int>(rows) / 2; ++row)
            if (row * distance < static_cast<int>(rows) / 2) {
                T const even = values[2 * row].get();
                T const odd = values[2 * row + 1].get();
                values[row].set(exchange(upper ? static_cast<T>(odd) : static_cast<T>(even),
                                         upper ? static_cast<T>(even) : static_cast<T>(odd), distance));
            }
    }

    T total = values[0].get();
    SURI_UNROLL
    for (int distance = rows; distance < warp.width(); distance *= 2)
        detail::assign(total, exchange(total, total, distance));
    SURI_UNROLL
    for (int distance = 1; distance < static_cast<int>(rows); distance *= 2)
        detail::assign(total, exchange(total, total, distance));
    return total;
}

} // namespace suri::detail
