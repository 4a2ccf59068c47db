// A stable merge sort by a block or a grid. In each pass every thread makes an equal part of the output, and finds
// where that starts in its two runs by a search along a diagonal: merge path (Odeh, Green and others, 2012).
//
// Under a comparison that is no strict order, one thread's part need not end where the next one's starts, and elements
// would be lost. So each pass checks that, and the sort stops with the last arrays that were whole.
#pragma once

#include <suri/algorithm/group/sort_arrays.hpp>

namespace suri::detail {

/// Two sorted runs side by side.
template <class Int>
struct RunPair {
    /// The pair that holds `position`, in a sequence of `size` whose runs have `unit << doublings` elements.
    template <int unit>
    SURI_FN SURI_DETAIL_INLINE static RunPair around(Int position, int doublings, Int size) {
        auto const units = static_cast<Int>(static_cast<RegisterOf<Int>>(position) / unit);
        Int const first = (units >> (doublings + 1) << (doublings + 1)) * unit;
        Int const run = Int{unit} << doublings;
        return {first, suri::min(first + run, size), suri::min(first + 2 * run, size)};
    }

    /// The least and the most that the first run can have given before the output reaches `position`.
    SURI_FN SURI_DETAIL_INLINE Int leastTaken(Int position) const {
        return suri::max(position - first - (end - middle), Int{});
    }
    SURI_FN SURI_DETAIL_INLINE Int mostTaken(Int position) const { return suri::min(position, middle) - first; }

    /// Whether it has given more than `taken` by then.
    template <class Keys, class Less>
    SURI_FN SURI_DETAIL_INLINE bool takesMore(Keys const& keys, Int position, Int taken, Less const& less) const {
        return !less(keys[middle + (position - first) - 1 - taken], keys[first + taken]);
    }

    Int first;
    Int middle;
    Int end;
};

/// How much of the first run had been taken where some threads' output starts, and where it ends. Both are 0 between
/// pairs. `start` is negative if the parts of these threads do not join up.
template <class Int>
struct Seam {
    Int start;
    Int end;
};

struct JoinSeams {
    template <class Int>
    SURI_FN SURI_DETAIL_INLINE Seam<Int> operator()(Seam<Int> const& a, Seam<Int> const& b) const {
        return {a.end == b.start ? a.start : -1, b.end};
    }
};

/// One thread merges the output from `first` up to `end`, which lies within the pair. That is a
/// multiple of `unit`, unless it ends where the pair does.
/// With `padded` the arrays have room for whole units, and the last unit is written whole.
template <int unit, bool padded, class Int, class From, class To, class Less>
SURI_FN SURI_DETAIL_INLINE Seam<Int> mergePart(From const& from, To const& to, RunPair<Int> const& pair, Int first,
                                               Int end, Less const& less) {
    using Key = RemoveCvref<decltype(from.keys[first])>;
    Int start = pair.leastTaken(first);
    for (Int most = pair.mostTaken(first); start < most;) {
        Int const taken = (start + most) >> 1;
        bool const more = pair.takesMore(from.keys, first, taken, less);
        start = more ? taken + 1 : start;
        most = more ? most : taken;
    }

    Int left = pair.first + start;
    Int right = pair.middle + (first - left);
    Key leftKey = from.keys[suri::min(left, pair.end - 1)];
    Key rightKey = from.keys[suri::min(right, pair.end - 1)];
    SURI_UNROLL_BY(1)
    for (; first < end; first += unit) {
        SURI_UNROLL
        for (int i = 0; i < unit; ++i) {
            bool const takesRight = right < pair.end && (left >= pair.middle || less(rightKey, leftKey));
            Int const source = takesRight ? right : left;
            if (padded || i < end - first) {
                detail::assign(to.keys[first + i], takesRight ? Key(rightKey) : Key(leftKey));
                to.takeValue(first + i, from, source);
            }
            Key const next = from.keys[suri::min(source + 1, pair.end - 1)];
            detail::assign(leftKey, takesRight ? Key(leftKey) : Key(next));
            detail::assign(rightKey, takesRight ? Key(next) : Key(rightKey));
            left += takesRight ? 0 : 1;
            right += takesRight ? 1 : 0;
        }
    }
    return {start, end == pair.end ? 0 : left - pair.first};
}

/// One thread sorts `count` elements from `first` on, by odd-even transposition in its registers.
template <int length, class Int, class From, class To, class Less>
SURI_FN SURI_DETAIL_INLINE void sortRun(From const& from, To const& to, Int first, int count, Less const& less) {
    using Key = RemoveCvref<decltype(from.keys[first])>;
    Uninitialized<Key> keys[length];
    int origins[length];
    SURI_UNROLL
    for (int i = 0; i < length; ++i) {
        keys[i].set(from.keys[first + suri::min(i, count - 1)]);
        origins[i] = i;
    }
    SURI_UNROLL
    for (int round = 0; round < length; ++round) {
        SURI_UNROLL
        for (int i = round % 2; i + 1 < length; i += 2) {
            Key const a = keys[i].get();
            Key const b = keys[i + 1].get();
            int const origin = origins[i];
            bool const swaps = i + 1 < count && less(b, a);
            keys[i].set(swaps ? Key(b) : Key(a));
            keys[i + 1].set(swaps ? Key(a) : Key(b));
            origins[i] = swaps ? origins[i + 1] : origin;
            origins[i + 1] = swaps ? origin : origins[i + 1];
        }
    }
    SURI_UNROLL
    for (int i = 0; i < length; ++i)
        if (i < count) {
            detail::assign(to.keys[first + i], keys[i].get());
            to.takeValue(first + i, from, first + origins[i]);
        }
}

template <class Int>
struct Positions {
    Int first;
    Int end;
};

/// This thread's positions among `size`, in whole units.
template <int unit, class TTeam, class Int>
SURI_FN SURI_DETAIL_INLINE Positions<Int> partOf(TTeam const& team, Int size) {
    using Unsigned = RegisterOf<Int>;
    auto const round = static_cast<Unsigned>(team.size()) * unit;
    auto const each = static_cast<Int>((static_cast<Unsigned>(size) + round - 1) / round) * unit;
    Int const first = suri::min(static_cast<Int>(team.rank()) * each, size);
    return {first, suri::min(first + each, size)};
}

/// Sorts `size` elements, starting from runs of `unit`. Says whether they have come to lie in `spare`. It ends in a
/// barrier, and the caller makes the one before.
template <int unit, bool padded = false, class TTeam, class Int, class Home, class Spare, class Less>
SURI_FN SURI_DETAIL_INLINE bool mergeSort(TTeam const& team, Int size, Home const& home, Spare const& spare,
                                          Less const& less) {
    auto const [first, end] = detail::partOf<unit>(team, size);
    for (Int run = first; run < end; run += unit)
        detail::sortRun<unit>(home, spare, run, static_cast<int>(suri::min(end - run, Int{unit})), less);
    team.sync();

    bool inSpare = true;
    for (int doublings = 0; Int{unit} << doublings < size; ++doublings, inSpare = !inSpare) {
        auto const from = detail::arraysIn(home, spare, inSpare);
        auto const to = detail::arraysIn(home, spare, !inSpare);
        Seam<Int> seam{};
        for (Int position = first; position < end;) {
            auto const pair = RunPair<Int>::template around<unit>(position, doublings, size);
            Int const stop = suri::min(pair.end, end);
            Seam<Int> const part = detail::mergePart<unit, padded>(from, to, pair, position, stop, less);
            seam = {position == first ? part.start : seam.start, part.end};
            position = stop;
        }
        if (team.reduce(seam, JoinSeams{}).start < 0)
            break;
    }
    return inSpare;
}

} // namespace suri::detail
