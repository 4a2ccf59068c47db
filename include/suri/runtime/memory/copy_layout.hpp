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
        if (!empty() && overlaps())
            refuse(ErrorKind::invalidArgument,
                   {"cannot copy between views that overlap. Copy through another buffer."});
        mergeAxes();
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

    bool isDense(Stride side) const {
        Index dense = 1;
        for (CopyAxis const& axis : axes_) {
            if (axis.extent > 1 && axis.*side != dense)
                return false;
            dense *= axis.extent;
        }
        return true;
    }

    /// Whether the side `dense` is so, and holds the first or the last byte of `box`, which starts `offset` after it.
    bool containsFirstOrLastByte(Stride dense, Stride box, Index offset) const {
        Index last = offset;
        for (CopyAxis const& axis : axes_)
            last += (axis.extent - 1) * axis.*box;
        return isDense(dense) && ((offset >= 0 && offset < bytes_) || (last >= 0 && last < bytes_));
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

    /// It is exact for dense views and for boxes of one array. A box overlaps a dense view that holds one of its ends.
    /// Views that interleave in any other way are taken to be apart.
    bool overlaps() const {
        Index const offset = reinterpret_cast<Index>(to_) - reinterpret_cast<Index>(from_);
        if (offset == 0 || containsFirstOrLastByte(&CopyAxis::from, &CopyAxis::to, offset) ||
            containsFirstOrLastByte(&CopyAxis::to, &CopyAxis::from, -offset))
            return true;
        for (CopyAxis const& axis : axes_)
            if (axis.from != axis.to)
                return false;
        return isOffsetWithinBox(offset, static_cast<int>(axes_.size()));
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
