// The range of `each`: the members of a group share out an extent of any rank.
//
// Where the group has the extent's rank, each axis is shared out by itself and nothing is divided. Otherwise the
// slowest axes of whichever has more are merged first.
#pragma once

#include <suri/kernel/nest.hpp>

namespace suri::detail {

struct RangeEnd {};

/// Yields an Index where `TExtent` is a number, and a Vec where it is a Vec.
template <Extent TExtent, class Nest, int walkedRank>
class IndexRange {
    static constexpr int rank = rankOf<TExtent>;
    static constexpr int mergedAxes = rank - walkedRank + 1;
    using Item = Conditional<isVec<TExtent>, Vec<rank>, Index>;

public:
    SURI_FN SURI_DETAIL_INLINE IndexRange(Vec<rank> const& extent, Nest const& nest) : extent_{extent}, nest_{nest} {}

    SURI_FN SURI_DETAIL_INLINE IndexRange begin() const { return *this; }
    SURI_FN SURI_DETAIL_INLINE RangeEnd end() const { return {}; }
    SURI_FN SURI_DETAIL_INLINE bool operator!=(RangeEnd) const { return nest_.more(); }
    SURI_FN SURI_DETAIL_INLINE void operator++() { nest_.advance(); }

    SURI_FN SURI_DETAIL_INLINE Nest const& nest() const { return nest_; }

    SURI_FN SURI_DETAIL_INLINE Item operator*() const {
        Vec<rank> index;
        nest_.read(index, rank - 1);
        if constexpr (!requires { requires Nest::partsMergedAxes; }) {
            auto const leading = detail::delinearize(index[mergedAxes - 1], detail::leadingAxes<mergedAxes>(extent_));
            SURI_DETAIL_UNROLL_AXES
            for (int axis = 0; axis < mergedAxes; ++axis)
                index[axis] = leading[axis];
        }
        return index;
    }

private:
    Vec<rank> extent_;
    Nest nest_;
};

/// An IndexRange that starts at the corner of a Box.
template <class Range, class Item>
class BoxRange : public Range {
public:
    SURI_FN SURI_DETAIL_INLINE BoxRange(Range const& range, Item const& origin) : Range{range}, origin_{origin} {}

    SURI_FN SURI_DETAIL_INLINE BoxRange begin() const { return *this; }
    SURI_FN SURI_DETAIL_INLINE Item operator*() const { return origin_ + Range::operator*(); }

private:
    Item origin_;
};

/// Calls `function` for each index of an IndexRange. Unlike a range-for, it can tell the compiler to unroll a run.
template <class Range, class Function>
SURI_FN SURI_DETAIL_INLINE void forEachIn(Range indices, Function&& function) {
    using Nest = RemoveCvref<decltype(indices.nest())>;
    if constexpr (requires { requires Nest::knownItems > 0; }) {
        SURI_UNROLL
        for (int item = 0; item < Nest::knownItems; ++item, ++indices) {
            auto const index = *indices;
            function(index);
        }
    } else {
        for (auto const index : indices)
            function(index);
    }
}

/// A member's place in its group: per axis, and as one number.
template <int N>
struct Membership {
    Vec<N> member;
    Vec<N> members;
    Index rank;
    Index size;
};

/// `makeNest(shares, extent)` gives the nest of the axes that are walked.
template <Extent TExtent, int N, class MakeNest>
SURI_FN SURI_DETAIL_INLINE auto shareOut(TExtent const& given, Membership<N> const& group, MakeNest const& makeNest) {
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
    auto const nest = makeNest(Shares<walkedRank>{walked, member, members}, extent);
    return IndexRange<TExtent, RemoveCvref<decltype(nest)>, walkedRank>{extent, nest};
}

template <int rank, class Item, int N, class MakeNest>
SURI_FN SURI_DETAIL_INLINE auto shareOut(Box<rank, Item> const& box, Membership<N> const& group,
                                         MakeNest const& makeNest) {
    auto const range = detail::shareOut(box.extent(), group, makeNest);
    return BoxRange<RemoveCvref<decltype(range)>, Item>{range, box.begin};
}

} // namespace suri::detail
