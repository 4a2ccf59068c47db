#pragma once

#include <suri/plan/extents.hpp>
#include <suri/runtime/memory/footprint.hpp>
#include <suri/support/linkage.hpp>

namespace suri::detail {

/// The address of a view's lowest byte, and with `highest` that of its highest.
inline Index boundOf(ErasedView const& view, bool highest) {
    Index address = reinterpret_cast<Index>(view.data) + (highest ? view.elementBytes - 1 : 0);
    for (int axis = 0; axis < view.extent.rank; ++axis)
        if ((view.strides[axis] > 0) == highest)
            address += (view.extent[axis] - 1) * view.strides[axis] * view.elementBytes;
    return address;
}

SURI_DETAIL_RUNTIME bool overlap(ErasedView const& a, ErasedView const& b) {
    return leastAxis(a.extent) > 0 && leastAxis(b.extent) > 0 && boundOf(a, false) <= boundOf(b, true) &&
           boundOf(b, false) <= boundOf(a, true) && Footprint{a}.meets(Footprint{b});
}

SURI_DETAIL_RUNTIME void requireDistinctElements(char const* writer, ErasedView const& view) {
    if (leastAxis(view.extent) > 0 && !Footprint{view}.nests())
        refuse(ErrorKind::invalidArgument,
               {writer, " cannot write to the view of ", view.extent, " with the strides ", view.strides,
                ", whose elements may share memory: each stride must step over all the shorter ones."});
}

} // namespace suri::detail
