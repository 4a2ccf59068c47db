// What a group's algorithms take, and their checks. A kernel cannot throw, so a failed one is a kernelFault.
#pragma once

#include <suri/algorithm/group/overlap.hpp>
#include <suri/core/narrowing.hpp>

namespace suri::detail {

template <class T, decltype(sizeof 0) length>
SURI_FN SURI_DETAIL_INLINE View<T> sequenceOf(T (&array)[length]) {
    return View<T>{array};
}

/// A view, a built-in array or `indices`.
template <class Array>
concept GroupInput = requires(Array& array) { detail::sequenceOf(array); };

template <GroupInput Array>
using SequenceOf = decltype(detail::sequenceOf(detail::lvalue<Array>()));

template <class Array>
concept GroupOutput = GroupInput<Array> && isSame<typename SequenceOf<Array>::Element, ValueIn<SequenceOf<Array>>>;

/// Waits for the group, whose threads may still be writing the input or reading the output.
template <class Thread, Level level>
SURI_FN SURI_DETAIL_INLINE Team<Thread, level> enter(Group<Thread, level> const& group, SourceLine where) {
    static_assert(level != Level::warp, "an algorithm is run by acc.block or acc.grid, not by a warp");
    group.sync(where);
    return detail::teamOf(group);
}

template <class In, class Out>
SURI_FN SURI_DETAIL_INLINE void checkSameExtent(In const& in, Out const& out, SourceLine where) {
    bool same = in.size() == out.size();
    if constexpr (In::rank == Out::rank)
        same = in.extent() == out.extent();
    SURI_DETAIL_REQUIRE_AT(In, where, same, "the algorithm's arrays have one extent", "an algorithm was given ",
                           in.extent(), " elements to read and ", out.extent(), " to write: the extents must match");
}

template <class In, class Out>
SURI_FN SURI_DETAIL_INLINE void checkRoom(In const& in, Out const& out, SourceLine where) {
    SURI_DETAIL_REQUIRE_AT(In, where, out.size() >= in.size(), "the algorithm has room for all elements",
                           "an algorithm needs room for all ", in.size(), " elements, and has ", out.size());
}

/// A value for elements of T. A number that they cannot hold is a fault.
template <class T, class Init>
SURI_FN SURI_DETAIL_INLINE T checkedValue(Init const& init, [[maybe_unused]] SourceLine where) {
    if constexpr (CheckedNumber<T> && NumberLike<Init>)
        SURI_DETAIL_REQUIRE_AT(T, where, detail::fitsIn<T>(detail::numberOf(init)),
                               "the algorithm's init fits its type",
                               "the type in which an algorithm combines cannot hold its init");
    return static_cast<T>(init);
}

} // namespace suri::detail
