// What a group's algorithms take, and their checks. A kernel cannot throw, so a failed one is a kernelFault.
#pragma once

#include <suri/algorithm/group/team.hpp>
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

enum class InPlace : bool { refused, allowed };

/// The addresses from a sequence's lowest element up to the end of its highest.
template <class Sequence>
SURI_FN SURI_DETAIL_INLINE Span bytesOf(Sequence const& sequence) {
    constexpr Index elementBytes = sizeof(sequence[0]);
    auto const start = reinterpret_cast<Index>(&reinterpret_cast<char const&>(sequence[0]));
    if constexpr (isView<Sequence>) {
        return {start, start + sequence.size() * elementBytes};
    } else {
        auto const reach = (sequence.extent() - 1) * sequence.view().strides() * elementBytes;
        Span span{start, start + elementBytes};
        SURI_UNROLL
        for (int axis = 0; axis < Sequence::rank; ++axis)
            span = {span.first + suri::min(reach[axis], 0), span.end + suri::max(reach[axis], 0)};
        return span;
    }
}

/// How many bytes between the ends are no element's, if the elements are distinct.
template <class Sequence>
SURI_FN SURI_DETAIL_INLINE Index gapsIn(Sequence const& sequence) {
    Span const span = detail::bytesOf(sequence);
    return span.end - span.first - sequence.size() * Index{sizeof(sequence[0])};
}

/// For an output. It finds a stride of 0, and more elements than there is room for between the ends.
template <class Sequence>
SURI_FN SURI_DETAIL_INLINE void checkDistinct([[maybe_unused]] Sequence const& out, [[maybe_unused]] SourceLine where) {
    if constexpr (!isView<Sequence> && !isSame<Sequence, Nothing>) {
        bool distinct = true;
        SURI_UNROLL
        for (int axis = 0; axis < Sequence::rank; ++axis)
            distinct &= out.extent()[axis] == 1 || out.view().strides()[axis] != 0;
        SURI_DETAIL_REQUIRE_AT(Sequence, where, out.size() == 0 || (distinct && detail::gapsIn(out) >= 0),
                               "the elements of the algorithm's output are distinct",
                               "elements of an algorithm's output share memory");
    }
}

/// `b` is an output. Views with gaps may interleave, so of those it finds only two that start at one element.
template <class A, class B>
SURI_FN SURI_DETAIL_INLINE void checkApart([[maybe_unused]] A const& a, B const& b, [[maybe_unused]] InPlace inPlace,
                                           SourceLine where) {
    detail::checkDistinct(b, where);
    if constexpr (!isIndices<A> && !isSame<A, Nothing> && !isSame<B, Nothing>) {
        if (a.size() == 0 || b.size() == 0)
            return;
        auto const areOne = [&a, &b](Index i) {
            return &reinterpret_cast<char const&>(a[i]) == &reinterpret_cast<char const&>(b[i]);
        };
        Index const common = suri::min(a.size(), b.size());
        bool const same = sizeof(a[0]) == sizeof(b[0]) && areOne(0) && areOne(common > 1 ? 1 : 0) && areOne(common - 1);
        Span const ofA = detail::bytesOf(a);
        Span const ofB = detail::bytesOf(b);
        bool const meet =
            detail::gapsIn(a) == 0 && detail::gapsIn(b) == 0 ? ofA.first < ofB.end && ofB.first < ofA.end : areOne(0);
        SURI_DETAIL_REQUIRE_AT(A, where, !meet || (same && inPlace == InPlace::allowed),
                               "the algorithm's arrays are apart", "an algorithm's arrays overlap");
    }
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
