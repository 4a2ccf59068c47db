// A block's tile of keys in a pass of a radix sort. Each warp has neighbouring rows of one key a lane, and ranks them
// row by row: a key's rank is how many earlier ones of the warp have its digit.
//
// A short tile has fewer rows, so that all warps have some of it, and is filled up with keys that come last. The
// rows that it does not use are set too, or a GPU's compiler would keep the last tile's in registers.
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
        if (!isFull()) {
            SURI_UNROLL
            for (Key& key : keys)
                key = passes.lastKey();
        }
        forEachItem([this, own = detail::cursorAt(source, from + firstItem())](int row, bool present) {
            if (present)
                keys[row] = own[row * thread_.lanes()];
        });
    }

    /// Those of the keys that were loaded last.
    template <class Held, class Values>
    SURI_FN SURI_DETAIL_INLINE void loadValues(Held (&values)[rows], Values const& source) const {
        if (!isFull())
            __builtin_memset(static_cast<void*>(values), 0, sizeof values);
        forEachItem([this, &values, own = detail::cursorAt(source, first + firstItem())](int row, bool present) {
            if (present)
                values[row].set(own[row * thread_.lanes()]);
        });
    }

    /// Calls `function(row, present)` for each row in use, and says whether this thread's key in it is one of the
    /// input's. A full tile has code of its own, without a branch.
    template <class Function>
    SURI_FN SURI_DETAIL_INLINE void forEachItem(Function const& function) const {
        if (isFull()) {
            SURI_UNROLL
            for (int row = 0; row < rows; ++row)
                function(row, true);
        } else {
            forEachRow([this, &function](int row) { function(row, row * thread_.lanes() < items - firstItem()); });
        }
    }

    /// This thread's item in the first row. Those of later rows are a warp apart.
    SURI_FN SURI_DETAIL_INLINE int firstItem() const {
        return (thread_.threadRank() - thread_.lane()) * used_ + thread_.lane();
    }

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
        if constexpr (!Thread::onHost)
            __builtin_memset(ranks, 0, sizeof ranks);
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
    SURI_FN SURI_DETAIL_INLINE bool isFull() const {
        return rows > radixRowGroup && items == rows * thread_.threadCount();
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

    Thread const& thread_;
    int used_ = 0;
};

} // namespace suri::detail
