// Extents that are no multiple of anything, as an application's are.
#pragma once

#include "harness.hpp"

#include <suri/core/vec.hpp>

#include <cmath>
#include <sstream>

namespace bench {

/// About `items` in all, on axes that differ by up to a half from their mean. The same arguments and `seed()` give the
/// same extent.
template <int N>
suri::Vec<N> raggedExtent(suri::Index items) {
    std::mt19937 engine{seed() + static_cast<unsigned>(items) + N};
    auto const between = [&engine](double low, double high) {
        return low + (high - low) * static_cast<double>(engine()) * 0x1p-32;
    };
    double left = static_cast<double>(items) * between(0.95, 1.05);
    suri::Vec<N> extent;
    for (int axis = N - 1; axis >= 0; --axis) {
        extent[axis] = std::lround(axis == 0 ? left : std::pow(left, 1.0 / (axis + 1)) * between(0.7, 1.5));
        left /= static_cast<double>(extent[axis]);
    }
    return extent;
}

/// "3e5" for 300,000.
inline std::string roughly(suri::Index items) {
    int const exponent = static_cast<int>(std::log10(static_cast<double>(items)));
    std::ostringstream text;
    text << static_cast<double>(items) / std::pow(10, exponent) << 'e' << exponent;
    return text.str();
}

/// Where the item of that number lies in a row-major walk through `extent`.
template <int N>
SURI_FN suri::Vec<N> indexOfItem(suri::Index item, suri::Vec<N> const& extent) {
    suri::Vec<N> index;
    for (int axis = N - 1; axis >= 0; --axis) {
        index[axis] = item % extent[axis];
        item /= extent[axis];
    }
    return index;
}

} // namespace bench
