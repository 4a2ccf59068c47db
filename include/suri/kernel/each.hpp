// The range of `each`: the members of a group share out an extent of any rank.
//
// Where the group has the extent's rank, each axis is shared out by itself and nothing is divided. Otherwise the
// slowest axes of whichever has more are merged first.
#pragma once

#include <suri/kernel/walk.hpp>

namespace suri::detail {

/// One walk for each of N axes. The last axis moves fastest.
template <class Walk, int N>
class NdIterator {
public:
    template <class MakeWalk>
    SURI_FN SURI_DETAIL_INLINE explicit NdIterator(MakeWalk const& walkOf) : outer_{walkOf}, last_{walkOf(N - 1)} {}

    SURI_FN SURI_DETAIL_INLINE bool more() const { return outer_.more() && last_.more(); }

    SURI_FN SURI_DETAIL_INLINE void advance() {
        last_.advance();
        if (!last_.more()) {
            last_.restart();
            outer_.advance();
        }
    }

    /// Writes the current indices to the N axes of `index` that end at `lastAxis`.
    template <int rank>
    SURI_FN SURI_DETAIL_INLINE void read(Vec<rank>& index, int lastAxis) const {
        outer_.read(index, lastAxis - 1);
        index[lastAxis] = last_.index();
    }

private:
    NdIterator<Walk, N - 1> outer_;
    Walk last_;
};

template <class Walk>
class NdIterator<Walk, 1> : public Walk {
public:
    template <class MakeWalk>
    SURI_FN SURI_DETAIL_INLINE explicit NdIterator(MakeWalk const& walkOf) : Walk{walkOf(0)} {}

    template <int rank>
    SURI_FN SURI_DETAIL_INLINE void read(Vec<rank>& index, int lastAxis) const {
        index[lastAxis] = this->index();
    }
};

struct RangeEnd {};

/// Yields an Index where `TExtent` is a number, and a Vec where it is a Vec.
template <Extent TExtent, class Walk, int walkedRank>
class IndexRange {
    static constexpr int rank = rankOf<TExtent>;
    static constexpr int mergedAxes = rank - walkedRank + 1;

public:
    template <class MakeWalk>
    SURI_FN SURI_DETAIL_INLINE IndexRange(Vec<rank> const& extent, MakeWalk const& walkOf)
        : extent_{extent}, iterator_{walkOf} {}

    SURI_FN SURI_DETAIL_INLINE IndexRange begin() const { return *this; }
    SURI_FN SURI_DETAIL_INLINE RangeEnd end() const { return {}; }
    SURI_FN SURI_DETAIL_INLINE bool operator!=(RangeEnd) const { return iterator_.more(); }
    SURI_FN SURI_DETAIL_INLINE void operator++() { iterator_.advance(); }

    SURI_FN SURI_DETAIL_INLINE Conditional<isVec<TExtent>, Vec<rank>, Index> operator*() const {
        Vec<rank> index;
        iterator_.read(index, rank - 1);
        auto const leading = detail::delinearize(index[mergedAxes - 1], detail::leadingAxes<mergedAxes>(extent_));
        for (int axis = 0; axis < mergedAxes; ++axis)
            index[axis] = leading[axis];
        return index;
    }

private:
    Vec<rank> extent_;
    NdIterator<Walk, walkedRank> iterator_;
};

/// A member's place in its group: per axis, and as one number.
template <int N>
struct Membership {
    Vec<N> member;
    Vec<N> members;
    Index rank;
    Index size;
};

/// `walk(extent, member, members)` makes the walk of one axis.
template <Extent TExtent, int N, class MakeWalk>
SURI_FN SURI_DETAIL_INLINE auto shareOut(TExtent const& given, Membership<N> const& group, MakeWalk const& walk) {
    constexpr int rank = rankOf<TExtent>;
    constexpr int walkedRank = rank < N ? rank : N;

    Vec<rank> extent = given;
    if constexpr (rank > walkedRank)
        extent = suri::max(extent, Vec<rank>{}); // Two negative axes must not merge into a positive one.
    Vec<walkedRank> const walked = detail::reshape<walkedRank>(extent);

    Vec<walkedRank> member;
    Vec<walkedRank> members;
    if constexpr (walkedRank == 1) {
        member = group.rank;
        members = group.size;
    } else {
        constexpr int merged = N - walkedRank + 1;
        members = detail::reshape<walkedRank>(group.members);
        member = detail::reshape<walkedRank>(group.member);
        member[0] =
            detail::linearize(detail::leadingAxes<merged>(group.member), detail::leadingAxes<merged>(group.members));
    }
    auto const walkOf = [&walk, &walked, &member, &members](int axis) {
        return walk(walked[axis], member[axis], members[axis]);
    };
    return IndexRange<TExtent, decltype(walkOf(0)), walkedRank>{extent, walkOf};
}

} // namespace suri::detail
