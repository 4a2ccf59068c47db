// A group's checks that its algorithm's arrays do not share memory. They come before the call's first barrier, so a
// fault changes nothing.
#pragma once

#include <suri/algorithm/group/team.hpp>

namespace suri::detail {

enum class InPlace : bool { refused, allowed };

template <class Sequence>
SURI_FN SURI_DETAIL_INLINE Index addressIn(Sequence const& sequence, Index position) {
    return reinterpret_cast<Index>(&reinterpret_cast<char const&>(sequence[position]));
}

template <class Sequence>
SURI_FN SURI_DETAIL_INLINE auto stridesOf(Sequence const& sequence) {
    if constexpr (isView<Sequence>)
        return sequence.strides();
    else
        return sequence.view().strides();
}

/// Where the elements of a view lie, whatever the order and direction of its axes. The view is not empty. Unlike the
/// host's Footprint, it has no recursion and no array that a GPU would keep in memory.
template <class Sequence>
class ElementAddresses {
    static constexpr int rank = Sequence::rank;
    static constexpr Index elementBytes = sizeof(typename Sequence::Element);

public:
    SURI_FN SURI_DETAIL_INLINE explicit ElementAddresses(Sequence const& sequence)
        : first_{detail::addressIn(sequence, 0)}, steps_{sequence.extent() - 1},
          strides_{detail::stridesOf(sequence) * elementBytes} {
        SURI_UNROLL
        for (int axis = 0; axis < rank; ++axis) {
            first_ += suri::min(strides_[axis], 0) * steps_[axis];
            strides_[axis] = suri::max(strides_[axis], -strides_[axis]);
            SURI_UNROLL
            for (int place = axis; place > 0; --place)
                if (strides_[place] > strides_[place - 1]) {
                    swapNeighbours(strides_, place);
                    swapNeighbours(steps_, place);
                }
        }
    }

    /// From the lowest element up to the end of the highest.
    SURI_FN SURI_DETAIL_INLINE Span bytes() const { return {first_, first_ + reachFrom(0)}; }

    /// Whether each axis steps over all of the faster ones, so that no two elements share memory.
    SURI_FN SURI_DETAIL_INLINE bool nests() const {
        bool result = true;
        SURI_UNROLL
        for (int axis = 0; axis < rank; ++axis)
            result &= steps_[axis] == 0 || strides_[axis] >= reachFrom(axis + 1);
        return result;
    }

    /// Whether an element has one of these bytes, if the axes nest. Only the last that starts before their end can.
    SURI_FN SURI_DETAIL_INLINE bool touches(Span bytes) const {
        Index distance = bytes.end - 1 - first_;
        if (distance < 0)
            return false;
        SURI_UNROLL
        for (int axis = 0; axis < rank; ++axis)
            if (steps_[axis] > 0)
                distance -= suri::min(distance / strides_[axis], steps_[axis]) * strides_[axis];
        return bytes.end - 1 - distance + elementBytes > bytes.first;
    }

private:
    SURI_FN SURI_DETAIL_INLINE static void swapNeighbours(Vec<rank>& values, int place) {
        Index const before = values[place - 1];
        values[place - 1] = values[place];
        values[place] = before;
    }

    /// The length in bytes of a box of the axes from `slowest` on.
    SURI_FN SURI_DETAIL_INLINE Index reachFrom(int slowest) const {
        Index reach = elementBytes;
        SURI_UNROLL
        for (int axis = slowest; axis < rank; ++axis)
            reach += steps_[axis] * strides_[axis];
        return reach;
    }

    Index first_;       ///< The lowest address.
    Vec<rank> steps_;   ///< One fewer than each extent.
    Vec<rank> strides_; ///< In bytes, from the longest to the shortest.
};

/// For an output.
template <class Sequence>
SURI_FN SURI_DETAIL_INLINE void checkDistinct([[maybe_unused]] Sequence const& out, [[maybe_unused]] SourceLine where) {
    if constexpr (!isView<Sequence> && !isSame<Sequence, Nothing>)
        SURI_DETAIL_REQUIRE_AT(Sequence, where, out.size() == 0 || ElementAddresses<Sequence>{out}.nests(),
                               "the elements of the algorithm's output are distinct",
                               "elements of an algorithm's output may share memory: each stride must step over all "
                               "the shorter ones");
}

/// Whether two views have the same extent and strides.
template <class A, class B>
SURI_FN SURI_DETAIL_INLINE bool haveOneLayout([[maybe_unused]] A const& a, [[maybe_unused]] B const& b) {
    if constexpr (A::rank == B::rank)
        return a.extent() == b.extent() && detail::stridesOf(a) == detail::stridesOf(b);
    else
        return false;
}

/// Whether this thread finds that two views overlap, and are not the same elements where `inPlace` allows that. Views
/// with gaps may interleave, so where their ends do not tell, the team shares out the elements of `a`.
template <class TTeam, class A, class B>
SURI_FN SURI_DETAIL_INLINE bool findsOverlap([[maybe_unused]] TTeam const& team, A const& a, B const& b,
                                             InPlace inPlace) {
    constexpr Index elementBytes = sizeof(typename A::Element);
    ElementAddresses<B> const inB{b};
    Span const ofA = ElementAddresses<A>{a}.bytes();
    if (ofA.end <= inB.bytes().first || inB.bytes().end <= ofA.first)
        return false;
    bool const startsInPlace = inPlace == InPlace::allowed && elementBytes == sizeof(typename B::Element) &&
                               detail::addressIn(a, 0) == detail::addressIn(b, 0);
    if constexpr (isView<A> && isView<B>) {
        return !startsInPlace;
    } else {
        if (startsInPlace && detail::haveOneLayout(a, b))
            return false;
        bool found = false;
        SURI_UNROLL_BY(1)
        for (Index i = team.rank(); i < a.size(); i += team.size()) {
            Index const address = detail::addressIn(a, i);
            found |=
                startsInPlace ? address != detail::addressIn(b, i) : inB.touches({address, address + elementBytes});
        }
        return found;
    }
}

/// `b` is an output, and no smaller than `a` if it may be in place.
template <class TGroup, class A, class B>
SURI_FN SURI_DETAIL_INLINE void checkApart([[maybe_unused]] TGroup const& group, [[maybe_unused]] A const& a,
                                           B const& b, [[maybe_unused]] InPlace inPlace, SourceLine where) {
    detail::checkDistinct(b, where);
    if constexpr (!isIndices<A> && !isSame<A, Nothing> && !isSame<B, Nothing>) {
        int apart = a.size() == 0 || b.size() == 0 || !detail::findsOverlap(detail::teamOf(group), a, b, inPlace);
        // hipcc 5.2 crashes if it can jump from the loop's several ends straight to the trap.
        if constexpr (!isView<A> || !isView<B>)
            SURI_DETAIL_NO_HOIST(apart);
        SURI_DETAIL_REQUIRE_AT(A, where, apart != 0, "the algorithm's arrays are apart",
                               "an algorithm's arrays overlap");
    }
}

} // namespace suri::detail
