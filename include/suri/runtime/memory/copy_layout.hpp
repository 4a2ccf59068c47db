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
    /// Throws `ErrorKind::invalidArgument` if the extents differ, or the views or the target's elements overlap.
    CopyLayout(ErasedView const& from, ErasedView const& to)
        : from_{static_cast<char const*>(from.data)}, to_{static_cast<char*>(const_cast<void*>(to.data))},
          axes_(suri::max(from.extent.rank, to.extent.rank) + 1) {
        if (!extentsMatch(from.extent, to.extent))
            refuse(ErrorKind::invalidArgument, {"cannot copy ", from.extent, " elements into ", to.extent,
                                                ": the extents must match. Use a subview."});
        Index const elementBytes = to.elementBytes;
        IndexSpan const extent = from.extent.rank >= to.extent.rank ? from.extent : to.extent;
        // A flat view takes the other's extent.
        bytes_ = elementBytes;
        axes_[0] = {elementBytes, 1, 1};
        for (int axis = extent.rank - 1; axis >= 0; --axis) {
            auto const strideOf = [this, &extent, elementBytes, axis](ErasedView const& view) {
                return view.extent.rank == extent.rank ? view.strides[axis] * elementBytes : view.strides[0] * bytes_;
            };
            axes_[extent.rank - axis] = {extent[axis], strideOf(from), strideOf(to)};
            bytes_ *= extent[axis];
        }
        mergeAxes();
        requireDistinctElements("a copy", to);
        if (overlap(from, to))
            refuse(ErrorKind::invalidArgument,
                   {"cannot copy between views that overlap. Copy through another buffer."});
    }

    bool empty() const { return bytes_ == 0; }

    /// It is valid while this lives.
    ByteCopy bytes() const { return {from_, to_, axes_.data(), rank_}; }

private:
    static bool extentsMatch(IndexSpan from, IndexSpan to) {
        if (leastAxis(from) < 0 || leastAxis(to) < 0)
            return false;
        for (int axis = 0; axis < from.rank && from.rank == to.rank; ++axis)
            if (from[axis] != to[axis])
                return false;
        return checkedProduct(from) == checkedProduct(to);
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
