#pragma once

#include <suri/algorithm/group/team.hpp>
#include <suri/algorithm/maybe.hpp>

namespace suri::detail {

/// What a sort moves: two sequences, or pointers into shared memory. `Values` is Nothing if it has only keys.
template <class Keys, class Values>
struct SortArrays {
    static constexpr bool hasValues = !isSame<Values, Nothing>;

    /// The element at `from` of `other` goes to `to`.
    template <class Other, class Int>
    SURI_FN SURI_DETAIL_INLINE void take(Int to, Other const& other, Int from) const {
        detail::assign(keys[to], other.keys[from]);
        takeValue(to, other, from);
    }

    template <class Other, class Int>
    SURI_FN SURI_DETAIL_INLINE void takeValue([[maybe_unused]] Int to, [[maybe_unused]] Other const& other,
                                              [[maybe_unused]] Int from) const {
        if constexpr (hasValues)
            detail::assign(values[to], other.values[from]);
    }

    Keys keys;
    Values values;
};

template <class Keys, class Values>
SURI_FN SURI_DETAIL_INLINE SortArrays<Keys, Values> sortArrays(Keys const& keys, Values const& values) {
    return {keys, values};
}

/// The arrays that are being sorted, or with `inSpare` the spare ones.
template <class Home, class Spare>
SURI_FN SURI_DETAIL_INLINE auto arraysIn(Home const& home, Spare const& spare, bool inSpare) {
    return detail::sortArrays(detail::oneOf(home.keys, spare.keys, inSpare),
                              detail::oneOf(home.values, spare.values, inSpare));
}

/// The type of the values, or Nothing.
template <class Values>
struct ValueTypeOf : Identity<ValueIn<Values>> {};
template <>
struct ValueTypeOf<Nothing> : Identity<Nothing> {};

template <class TTeam, class Home, class Spare>
SURI_FN SURI_DETAIL_INLINE void copyHome(TTeam const& team, Home const& home, Spare const& spare) {
    using Key = ValueIn<decltype(home.keys)>;
    constexpr int batch = sizeof(Key) <= 16 ? 4 : 1;
    Index const size = home.keys.size();
    for (Index first = team.rank(); first < size; first += batch * Index{team.size()}) {
        Uninitialized<Key> keys[batch];
        SURI_UNROLL
        for (int row = 0; row < batch; ++row)
            keys[row].set(spare.keys[suri::min(first + row * Index{team.size()}, size - 1)]);
        SURI_UNROLL
        for (int row = 0; row < batch; ++row)
            if (Index const i = first + row * Index{team.size()}; i < size) {
                detail::assign(home.keys[i], keys[row].get());
                home.takeValue(i, spare, i);
            }
    }
}

} // namespace suri::detail
