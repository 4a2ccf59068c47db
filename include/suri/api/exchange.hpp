#pragma once

#include <suri/core/traits.hpp>

namespace suri::detail {

/// std::exchange for plain values. That one is three functions for each type, which each file would have to compile.
template <Plain T>
SURI_DETAIL_INLINE T swapIn(T& place, Given<T> value) {
    T const old = place;
    place = value;
    return old;
}

} // namespace suri::detail
