// A vendor's copy moves rows that follow each other upwards. For a view that is transposed, reversed or repeats its
// elements it would take a call for each. So such a view is copied as it lies, and the host puts it in order.
#pragma once

#include <suri/runtime/memory/footprint.hpp>

#include <string>

namespace suri::detail {

/// Whether a view's axes are not those of its memory.
inline bool isScrambled(ErasedView const& view) {
    Index faster = 1;
    for (int axis = view.extent.rank - 1; axis >= 0; --axis) {
        if (view.extent[axis] > 1 && view.strides[axis] < faster)
            return true;
        faster = view.extent[axis] > 1 ? view.strides[axis] : faster;
    }
    return false;
}

/// A view's elements in the order of their addresses, and room for them on the host.
class InMemoryOrder {
public:
    /// The view is not empty, and outlives this.
    explicit InMemoryOrder(ErasedView const& view)
        : view_{view}, lowest_{static_cast<char const*>(view.data)}, hostStrides_(view.extent.rank),
          place_(hostStrides_) {
        for (int const axis : Footprint::axesByStride(view)) {
            Index const stride = view.strides[axis];
            if (stride == 0)
                continue;
            hostStrides_[axis] = (stride < 0 ? -size_[0] : size_[0]) * view.elementBytes;
            lowest_ += suri::min(stride, 0) * (view.extent[axis] - 1) * view.elementBytes;
            offset_ -= suri::min(hostStrides_[axis], 0) * (view.extent[axis] - 1);
            extent_.insert(extent_.begin(), view.extent[axis]);
            strides_.insert(strides_.begin(), suri::max(stride, -stride));
            size_ *= view.extent[axis];
        }
        host_.resize(static_cast<std::size_t>(size_[0] * view.elementBytes));
    }

    ErasedView original() const {
        auto const rank = static_cast<int>(extent_.size());
        return {lowest_, {extent_.data(), rank}, {strides_.data(), rank}, view_.elementBytes, view_.allocation};
    }

    ErasedView onHost() const { return {host_.data(), size_, unit_, view_.elementBytes, {}}; }

    /// The host's copy of the view's next element, in the view's own order.
    char* next() {
        char* const element = host_.data() + offset_;
        for (int axis = view_.extent.rank - 1; axis >= 0; --axis) {
            offset_ += hostStrides_[axis];
            if (++place_[axis] < view_.extent[axis])
                break;
            offset_ -= hostStrides_[axis] * place_[axis];
            place_[axis] = 0;
        }
        return element;
    }

private:
    ErasedView const& view_;
    char const* lowest_;
    std::vector<Index> extent_{1};
    std::vector<Index> strides_{1};
    Vec<1> size_{1};
    Vec<1> unit_{1};
    std::string host_;
    std::vector<Index> hostStrides_; ///< In bytes, for the view's axes.
    std::vector<Index> place_;
    Index offset_ = 0;
};

} // namespace suri::detail
