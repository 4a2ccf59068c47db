// From two views of any rank and strides to a ByteCopy, with the checks of their extents and of an overlap.
#pragma once

#include <suri/kernel/operations.hpp>
#include <suri/plan/extents.hpp>
#include <suri/runtime/memory/byte_copy.hpp>
#include <suri/runtime/memory/copy.hpp>

#include <vector>

namespace suri::detail {

class CopyLayout {
public:
    /// Throws `ErrorKind::invalidArgument` if the extents differ or the views overlap.
    CopyLayout(ErasedView const& from, ErasedView const& to, Index elementBytes)
        : from_{static_cast<char const*>(from.data)}, to_{static_cast<char*>(const_cast<void*>(to.data))},
          axes_(suri::max(from.extent.rank, to.extent.rank) + 1) {
        if (!extentsMatch(from.extent, to.extent))
            refuse(ErrorKind::invalidArgument, {"cannot copy ", from.extent, " elements into ", to.extent,
                                                ": the extents must match. Use a subview."});
        IndexSpan const extent = from.extent.rank >= to.extent.rank ? from.extent : to.extent;
        // A flat view takes the other's extent, densely.
        bytes_ = elementBytes;
        axes_[0] = {elementBytes, 1, 1};
        for (int axis = extent.rank - 1; axis >= 0; --axis) {
            auto const strideOf = [this, &extent, elementBytes, axis](ErasedView const& view) {
                return view.extent.rank == extent.rank ? view.strides[axis] * elementBytes : bytes_;
            };
            axes_[extent.rank - axis] = {extent[axis], strideOf(from), strideOf(to)};
            bytes_ *= extent[axis];
        }
        mergeAxes();
        if (!empty() && overlaps())
            refuse(ErrorKind::invalidArgument,
                   {"cannot copy between views that overlap. Copy through another buffer."});
    }

    bool empty() const { return bytes_ == 0; }

    /// It is valid while this lives.
    ByteCopy bytes() const { return {from_, to_, axes_.data(), rank_}; }

private:
    using Stride = Index CopyAxis::*;

    static bool extentsMatch(IndexSpan from, IndexSpan to) {
        if (leastAxis(from) < 0 || leastAxis(to) < 0)
            return false;
        for (int axis = 0; axis < from.rank && from.rank == to.rank; ++axis)
            if (from[axis] != to[axis])
                return false;
        return checkedProduct(from) == checkedProduct(to);
    }

    /// The offsets of the lowest and the highest byte of a box of the first `rank` axes.
    struct Reach {
        Index low = 0;
        Index high = 0;
    };

    Reach reachOf(Stride side, int rank) const {
        Reach reach;
        for (int axis = 0; axis < rank; ++axis)
            (axes_[axis].*side < 0 ? reach.low : reach.high) += (axes_[axis].extent - 1) * axes_[axis].*side;
        return reach;
    }

    /// Whether a box of the source's first `fromRank` axes shares a byte with one of the target's first `toRank`,
    /// which starts `offset` after it. It splits the one that reaches further, and tries only the slices in range.
    bool meet(int fromRank, int toRank, Index offset) const {
        Reach const from = reachOf(&CopyAxis::from, fromRank);
        Reach const to = reachOf(&CopyAxis::to, toRank);
        if (offset + to.low > from.high || offset + to.high < from.low)
            return false;
        if (fromRank == 1 && toRank == 1)
            return true;
        bool const splitsFrom = toRank == 1 || (fromRank > 1 && from.high - from.low > to.high - to.low);
        fromRank -= splitsFrom ? 1 : 0;
        toRank -= splitsFrom ? 0 : 1;
        CopyAxis const& axis = axes_[splitsFrom ? fromRank : toRank];
        Index const step = splitsFrom ? -axis.from : axis.to;
        // The slices meet only at an offset from `least` to `most`.
        Index const least = reachOf(&CopyAxis::from, fromRank).low - reachOf(&CopyAxis::to, toRank).high;
        Index const most = reachOf(&CopyAxis::from, fromRank).high - reachOf(&CopyAxis::to, toRank).low;
        Index slice = step == 0 ? 0 : step > 0 ? ceilDiv(least - offset, step) : ceilDiv(offset - most, -step);
        for (Index const end = step == 0 ? 1 : axis.extent; slice < end; ++slice) {
            Index const shifted = offset + slice * step;
            if (shifted < least || shifted > most)
                break;
            if (meet(fromRank, toRank, shifted))
                return true;
        }
        return false;
    }

    /// Whether `distance` is a sum of steps along the first `rank` axes that each stay within the box.
    bool isOffsetWithinBox(Index distance, int rank) const {
        if (rank == 0 || axes_[rank - 1].from <= 0)
            return distance == 0;
        CopyAxis const& axis = axes_[rank - 1];
        Index const length = distance < 0 ? -distance : distance;
        Index const steps = length / axis.from;
        return (steps < axis.extent && isOffsetWithinBox(length - steps * axis.from, rank - 1)) ||
               (steps + 1 < axis.extent && isOffsetWithinBox(length - (steps + 1) * axis.from, rank - 1));
    }

    /// Whether both sides are boxes of one array, in which each axis steps over all of the faster ones.
    bool areBoxesOfOneArray() const {
        for (int axis = 1; axis < rank_; ++axis)
            if (axes_[axis].from != axes_[axis].to || axes_[axis].from <= reachOf(&CopyAxis::from, axis).high)
                return false;
        return true;
    }

    /// It is exact. Boxes of one array take constant time, and others at most a step for each row.
    bool overlaps() const {
        Index const offset = reinterpret_cast<Index>(to_) - reinterpret_cast<Index>(from_);
        return areBoxesOfOneArray() ? isOffsetWithinBox(offset, rank_) : meet(rank_, rank_, offset);
    }

    /// Merges the axes that both views run through without a gap.
    void mergeAxes() {
        for (std::size_t axis = 1; axis < axes_.size(); ++axis) {
            CopyAxis const next = axes_[axis];
            CopyAxis& last = axes_[rank_ - 1];
            if (next.from == last.from * last.extent && next.to == last.to * last.extent)
                last.extent *= next.extent;
            else if (next.extent > 1)
                axes_[rank_++] = next;
        }
    }

    char const* from_;
    char* to_;
    std::vector<CopyAxis> axes_; ///< As in a ByteCopy.
    int rank_ = 1;               ///< Once they are merged.
    Index bytes_ = 0;
};

} // namespace suri::detail
