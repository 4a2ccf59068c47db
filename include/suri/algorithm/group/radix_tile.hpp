// A block's tile of keys in a pass of a radix sort. Each warp has neighbouring rows of one key a lane, and ranks them
// row by row: a key's rank is how many earlier ones of the warp have its digit.
//
// A short tile has fewer rows, so that all warps have some of it, and is filled up with keys that come last.
#pragma once

#include <suri/algorithm/group/radix_digits.hpp>
#include <suri/algorithm/group/sort_arrays.hpp>

namespace suri::detail {

/// Rows are used so many at a time, with no branch between them.
inline constexpr int radixRowGroup = 4;

template <class Thread, class Key, int rows>
class RadixTile {
    static_assert(rows % radixRowGroup == 0);

public:
    SURI_FN SURI_DETAIL_INLINE explicit RadixTile(Thread const& thread) : thread_{thread} {}

    /// The `count` keys from `from` on.
    template <class Keys>
    SURI_FN SURI_DETAIL_INLINE void load(Keys const& source, Index from, int count, RadixPasses<Key> const& passes) {
        auto const groupItems = static_cast<unsigned>(radixRowGroup * thread_.threadCount());
        first = from;
        items = count;
        used_ = static_cast<int>((static_cast<unsigned>(count) + groupItems - 1) / groupItems) * radixRowGroup;
        forEachRow([this, own = detail::cursorAt(source, from + firstItem()), last = passes.lastKey()](int row) {
            keys[row] = last;
            if (has(row))
                keys[row] = own[row * thread_.lanes()];
        });
    }

    /// Calls `function(row)` for each row in use.
    template <class Function>
    SURI_FN SURI_DETAIL_INLINE void forEachRow(Function const& function) const {
        SURI_UNROLL
        for (int row = 0; row < rows; ++row) {
            if (row % radixRowGroup == 0 && row >= used_)
                break;
            function(row);
        }
    }

    /// This thread's item in the first row. Those of later rows are a warp apart.
    SURI_FN SURI_DETAIL_INLINE int firstItem() const {
        return (thread_.threadRank() - thread_.lane()) * used_ + thread_.lane();
    }

    /// Whether this thread's key in a row is one of the input's.
    SURI_FN SURI_DETAIL_INLINE bool has(int row) const { return row * thread_.lanes() < items - firstItem(); }

    /// Leaves how many keys of each digit the warp has in its `counts`.
    SURI_FN SURI_DETAIL_INLINE void rank(RadixPasses<Key> const& passes, unsigned short* counts) {
        using Peers = Conditional<Thread::maxWarpWidth <= 32, unsigned, LaneMask>;
        Team<Thread, Level::warp> const warp{thread_};
        warp.sync();
        SURI_UNROLL_BY(8)
        for (int base = 0; base < radixDigits; base += warp.size())
            if (base + warp.rank() < radixDigits)
                counts[base + warp.rank()] = 0;
        warp.sync();
        forEachRow([this, &warp, &passes, counts](int row) {
            unsigned const digit = passes.digitOf(keys[row]);
            auto const peers = static_cast<Peers>(warp.match(static_cast<unsigned char>(digit)));
            ranks[row] = counts[digit] + suri::popcount(peers & static_cast<Peers>(detail::lanesBelow(warp.rank())));
            warp.sync();
            if (peers >> warp.rank() == 1)
                counts[digit] = static_cast<unsigned short>(ranks[row] + 1);
            warp.sync();
        });
    }

    Index first = 0;
    int items = 0;
    Key keys[rows];
    int ranks[rows];

private:
    Thread const& thread_;
    int used_ = 0;
};

} // namespace suri::detail
