// A walk is one member's share of the indices of one axis. There are three, since each compiler needs the loop in
// another shape to make of it what it makes of a hand-written one.
#pragma once

#include <suri/kernel/operations.hpp>

namespace suri::detail {

/// For a GPU's grid: `member`, `member + members` and so on.
class GridWalk {
public:
    SURI_FN SURI_DETAIL_INLINE GridWalk(Index extent, Index member, Index members)
        : extent_{extent}, member_{member}, members_{members} {
        restart();
    }

    SURI_FN SURI_DETAIL_INLINE bool more() const { return more_; }
    SURI_FN SURI_DETAIL_INLINE Index index() const { return index_; }

    // An unsigned sum of two Index values cannot overflow. It also hides the trip count from nvcc, which would
    // otherwise unroll the loop around a 64-bit division.
    SURI_FN SURI_DETAIL_INLINE void advance() {
        auto const next = static_cast<unsigned long>(index_) + static_cast<unsigned long>(members_);
        more_ = next < static_cast<unsigned long>(extent_);
        index_ = static_cast<Index>(next);
    }

    SURI_FN SURI_DETAIL_INLINE void restart() {
        index_ = member_;
        more_ = member_ < extent_;
    }

private:
    Index extent_;
    Index member_;
    Index members_;
    Index index_ = 0;
    bool more_ = false;
};

/// For a GPU's block or warp: the same indices, from a base that all members share. Where `members` is a constant and
/// divides a constant extent, the count of rounds is a constant too: the loop unrolls, and its loads overlap.
template <bool constantMembers>
class TileWalk {
public:
    SURI_FN SURI_DETAIL_INLINE TileWalk(Index extent, Index member, Index members)
        : member_{member}, members_{members},
          end_{constantMembers && extent % members == 0 ? suri::max(extent, 0) : suri::max(extent, member) - member} {}

    SURI_FN SURI_DETAIL_INLINE bool more() const { return base_ < end_; }
    SURI_FN SURI_DETAIL_INLINE Index index() const { return base_ + member_; }
    SURI_FN SURI_DETAIL_INLINE void advance() { base_ += members_; }
    SURI_FN SURI_DETAIL_INLINE void restart() { base_ = 0; }

private:
    Index member_;
    Index members_;
    Index end_;
    Index base_ = 0;
};

/// For the CPU: a loop whose count is known before it starts, which is what vectorises. A `contiguous` walk is one
/// run of neighbouring indices; the other gives the indices that a GPU would.
class CountedWalk {
public:
    SURI_FN SURI_DETAIL_INLINE CountedWalk(Index extent, Index member, Index members, bool contiguous)
        : first_{member}, step_{contiguous ? 1 : members}, count_{member < extent ? 1 : 0} {
        if (extent > members) {
            Index const longer = extent % members;
            count_ = extent / members + (member < longer ? 1 : 0);
            if (contiguous)
                first_ = member * (extent / members) + suri::min(member, longer);
        }
        restart();
    }

    SURI_FN SURI_DETAIL_INLINE bool more() const { return left_ != 0; }
    SURI_FN SURI_DETAIL_INLINE Index index() const { return index_; }

    SURI_FN SURI_DETAIL_INLINE void advance() {
        index_ += step_;
        --left_;
    }

    SURI_FN SURI_DETAIL_INLINE void restart() {
        index_ = first_;
        left_ = count_;
    }

private:
    Index first_;
    Index step_;
    Index count_;
    Index index_ = 0;
    Index left_ = 0;
};

} // namespace suri::detail
