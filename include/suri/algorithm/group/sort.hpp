// Sorts by a block or a cooperative grid. A grid sorts numbers by radix, if its blocks have the shared memory left.
#pragma once

#include <suri/algorithm/group/merge.hpp>
#include <suri/algorithm/group/operands.hpp>
#include <suri/algorithm/group/radix_sorter.hpp>
#include <suri/algorithm/order.hpp>

namespace suri {
namespace detail {

template <class Kernel>
using CountersFor = RadixCounters<HasBlock<Kernel> ? fixedThreadsOf<Kernel> : maxBlockThreads>;

/// Whether the counters fit in CUDA's static shared memory, beside the kernel's own and that of some collectives.
template <class Kernel>
inline constexpr bool hasRoomForCounters =
    (sharedIsDynamic<Kernel> ? 0 : sharedBytesOf<Kernel>)+Index{sizeof(CountersFor<Kernel>)} <= 40 * 1024;

template <class Thread, Level level, class Home, class Spare, class Less>
SURI_FN SURI_DETAIL_INLINE void sortByGroup(Group<Thread, level> const& group, Home const& home, Spare const& spare,
                                            Less const& less, SourceLine where) {
    using Key = ValueIn<decltype(home.keys)>;
    using Counters = CountersFor<typename Thread::Kernel>;
    static_assert(isSame<Key, ValueIn<decltype(spare.keys)>> &&
                      isSame<typename ValueTypeOf<decltype(home.values)>::Type,
                             typename ValueTypeOf<decltype(spare.values)>::Type>,
                  "a sort's spare arrays must have the element types of its arrays");
    detail::checkRoom(home.keys, spare.keys, where);
    detail::checkDistinct(home.keys, where);
    detail::checkApart(group, home.keys, spare.keys, InPlace::refused, where);
    detail::requireComparison<Compares<Less, Key>>();
    Index const size = home.keys.size();

    if constexpr (level == Level::grid && Scalar<Key> && isSame<Less, Ascending> &&
                  hasRoomForCounters<typename Thread::Kernel>) {
        Thread const& thread = Group<Thread, level>::threadOf(group);
        SURI_DETAIL_REQUIRE_AT(Key, where, size >> 31 < thread.blockCount(), "the grid has a block for each 2^31 keys",
                               "a grid needs a block for each 2^31 keys that it sorts");
        auto& counters = detail::workspaceOf<Counters>(thread);
        auto const team = detail::enter(group, where);
        if (size > 1) {
            constexpr int rows = Thread::onHost ? 32 : radixRowGroup;
            auto const layout = RadixLayout::of(size, thread.blockCount(), thread.threadCount(), rows);
            Nothing noExchange;
            RadixSorter<Thread, Key, rows, Counters, Nothing>{thread, counters, noExchange,
                                                              thread.config().gridPartials(), layout}
                .sort(home, spare);
        }
        team.sync();
    } else if constexpr (Compares<Less, Key>) {
        auto const team = detail::enter(group, where);
        if (detail::mergeSort<sizeof(Key) <= 32 ? 3 : 1>(team, size, home, spare, less)) {
            detail::copyHome(team, home, spare);
            team.sync();
        }
    }
}

} // namespace detail

/// As on a queue, with a spare array of at least the keys' size, which it overwrites. Every thread of the group makes
/// the call, and afterwards sees all keys.
template <class Thread, detail::Level level, detail::GroupOutput Keys, detail::GroupOutput Spare,
          class Less = detail::Ascending>
SURI_FN SURI_DETAIL_INLINE void sort(detail::Group<Thread, level> const& group, Keys&& keys, Spare&& spare,
                                     Less const& less = {}, detail::SourceLine where = {}) {
    detail::sortByGroup(group, detail::sortArrays(detail::sequenceOf(keys), detail::Nothing{}),
                        detail::sortArrays(detail::sequenceOf(spare), detail::Nothing{}), less, where);
}

template <class Thread, detail::Level level, detail::GroupOutput Keys, detail::GroupOutput Values,
          detail::GroupOutput SpareKeys, detail::GroupOutput SpareValues, class Less = detail::Ascending>
SURI_FN SURI_DETAIL_INLINE void sortByKey(detail::Group<Thread, level> const& group, Keys&& keys, Values&& values,
                                          SpareKeys&& spareKeys, SpareValues&& spareValues, Less const& less = {},
                                          detail::SourceLine where = {}) {
    auto const home = detail::sortArrays(detail::sequenceOf(keys), detail::sequenceOf(values));
    auto const spare = detail::sortArrays(detail::sequenceOf(spareKeys), detail::sequenceOf(spareValues));
    constexpr auto never = detail::InPlace::refused;
    detail::checkSameExtent(home.keys, home.values, where);
    detail::checkRoom(home.values, spare.values, where);
    detail::checkApart(group, home.values, spare.values, never, where);
    detail::checkApart(group, home.keys, home.values, never, where);
    detail::checkApart(group, home.keys, spare.values, never, where);
    detail::checkApart(group, spare.keys, home.values, never, where);
    detail::checkApart(group, spare.keys, spare.values, never, where);
    detail::sortByGroup(group, home, spare, less, where);
}

} // namespace suri
