// The bytes that a view touches, whatever the order and direction of its axes: for the checks of an overlap.
#pragma once

#include <suri/kernel/operations.hpp>
#include <suri/runtime/memory/erased_view.hpp>

#include <vector>

namespace suri::detail {

class Footprint {
public:
    /// The view is not empty.
    explicit Footprint(ErasedView const& view) : first_{reinterpret_cast<Index>(view.data)} {
        axes_.push_back({view.elementBytes, 1});
        for (int const axis : axesByStride(view)) {
            Index const stride = view.strides[axis] * view.elementBytes;
            Axis const next{view.extent[axis], stride < 0 ? -stride : stride};
            first_ += suri::min(stride, 0) * (next.extent - 1);
            nests_ &= next.stride > reach(rank());
            if (next.stride == axes_.back().stride * axes_.back().extent)
                axes_.back().extent *= next.extent;
            else if (stride != 0)
                axes_.push_back(next);
        }
    }

    /// The axes that have more than one element, from the shortest stride to the longest.
    static std::vector<int> axesByStride(ErasedView const& view) {
        auto const length = [&view](int axis) { return suri::max(view.strides[axis], -view.strides[axis]); };
        std::vector<int> order;
        for (int axis = 0; axis < view.extent.rank; ++axis) {
            auto place = order.begin();
            while (place != order.end() && length(*place) < length(axis))
                ++place;
            if (view.extent[axis] > 1)
                order.insert(place, axis);
        }
        return order;
    }

    /// Whether each axis steps over all of the faster ones, so that no two elements share memory.
    bool nests() const { return nests_; }

    /// It is exact. Alike boxes of one array take constant time, and others at most a step for each row.
    bool meets(Footprint const& other) const {
        Index const offset = other.first_ - first_;
        return nests_ && axes_ == other.axes_ ? isOffsetWithinBox(offset, rank())
                                              : meets(rank(), other, other.rank(), offset);
    }

private:
    struct Axis {
        friend bool operator==(Axis const&, Axis const&) = default;

        Index extent;
        Index stride;
    };

    int rank() const { return static_cast<int>(axes_.size()); }

    /// The offset of the last byte of a box of the first `axes`.
    Index reach(int axes) const {
        Index last = 0;
        for (int axis = 0; axis < axes; ++axis)
            last += (axes_[axis].extent - 1) * axes_[axis].stride;
        return last;
    }

    /// Whether a box of the first `axes` shares a byte with one of the first `otherAxes` of `other`, which starts
    /// `offset` after it. It splits the one that reaches further, and tries only the slices in range.
    bool meets(int axes, Footprint const& other, int otherAxes, Index offset) const {
        Index const otherReach = other.reach(otherAxes);
        if (offset > reach(axes) || offset + otherReach < 0)
            return false;
        if (axes == 1 && otherAxes == 1)
            return true;
        if (axes == 1 || (otherAxes > 1 && otherReach > reach(axes)))
            return other.meets(otherAxes, *this, axes, -offset);
        Axis const& axis = axes_[axes - 1];
        Index const end = suri::min((offset + otherReach) / axis.stride + 1, axis.extent);
        for (Index slice = ceilDiv(offset - reach(axes - 1), axis.stride); slice < end; ++slice)
            if (meets(axes - 1, other, otherAxes, offset - slice * axis.stride))
                return true;
        return false;
    }

    /// Whether `distance` is a sum of steps along the first `axes` that each stay within the box.
    bool isOffsetWithinBox(Index distance, int axes) const {
        if (axes == 0)
            return distance == 0;
        Axis const& axis = axes_[axes - 1];
        Index const length = distance < 0 ? -distance : distance;
        Index const steps = length / axis.stride;
        return (steps < axis.extent && isOffsetWithinBox(length - steps * axis.stride, axes - 1)) ||
               (steps + 1 < axis.extent && isOffsetWithinBox(length - (steps + 1) * axis.stride, axes - 1));
    }

    Index first_;            ///< The lowest address.
    std::vector<Axis> axes_; ///< From the fastest, which counts bytes, to the slowest.
    bool nests_ = true;
};

} // namespace suri::detail
