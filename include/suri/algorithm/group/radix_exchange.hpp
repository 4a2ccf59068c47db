// A radix sort's tile in shared memory, in the order of its digits, so that neighbouring lanes store neighbouring keys.
#pragma once

#include <suri/algorithm/group/radix_tile.hpp>

namespace suri::detail {

/// Larger values go straight from one array to the other.
template <class Key, class Value, int items>
struct RadixExchange {
    static constexpr bool holdsValues = !isSame<Value, Nothing> && sizeof(Value) <= 16;

    /// Has the block store the first `count` items, each `offsetOf(key)` from its place in the tile.
    template <class TBlock, class To, class OffsetOf>
    SURI_FN SURI_DETAIL_INLINE void store(TBlock const& block, To const& to, int count,
                                          OffsetOf const& offsetOf) const {
        constexpr int batch = 2 * radixRowGroup;
        int const threads = block.size();
        int first = block.rank();
        SURI_UNROLL_BY(1)
        for (; first + (batch - 1) * threads < count; first += batch * threads)
            storeRows<batch, true>(to, first, threads, count, offsetOf);
        SURI_UNROLL_BY(1)
        for (; first < count; first += radixRowGroup * threads)
            storeRows<radixRowGroup, false>(to, first, threads, count, offsetOf);
    }

    Key keys[items];
    Storage<Conditional<holdsValues, Value, char>> values[holdsValues ? items : 1];

private:
    /// Unless they are `whole`, it stops before `count`.
    template <int rows, bool whole, class To, class OffsetOf>
    SURI_FN SURI_DETAIL_INLINE void storeRows(To const& to, int first, int threads, int count,
                                              OffsetOf const& offsetOf) const {
        Key own[rows];
        Index offsets[rows];
        SURI_UNROLL
        for (int row = 0; row < rows; ++row) {
            own[row] = keys[first + row * threads];
            offsets[row] = offsetOf(own[row]);
        }
        SURI_UNROLL
        for (int row = 0; row < rows; ++row)
            if (int const step = row * threads; whole || row == 0 || step < count - first) {
                (detail::cursorAt(to.keys, first) + offsets[row])[step] = own[row];
                if constexpr (holdsValues)
                    detail::assign((detail::cursorAt(to.values, first) + offsets[row])[step],
                                   values[first + step].get());
            }
    }
};

} // namespace suri::detail
