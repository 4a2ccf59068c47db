// y = A x for a matrix in compressed sparse rows. A sub-warp takes a row, so neighbouring lanes read neighbouring
// entries.
#pragma once

#include <suri/suri.hpp>

namespace example {

struct SparseRows {
    suri::View<int const> offsets;
    suri::View<int const> columns;
    suri::View<double const> values;
};

template <int lanes>
struct SparseProduct {
    static constexpr suri::Vec block{256};

    SURI_FN void operator()(auto const& acc, SparseRows const& a, suri::View<double const> x,
                            suri::View<double> y) const {
        auto const group = suri::subwarp<lanes>(acc);
        for (auto row : acc.grid.each(y.size(), group)) {
            double sum = 0;
            group.forEach(suri::Box{a.offsets[row], a.offsets[row + 1]},
                          [&](suri::Index k) { sum += a.values[k] * x[a.columns[k]]; });
            sum = group.reduce(sum);
            if (group.rank() == 0)
                y[row] = sum;
        }
    }
};

/// Takes the fewest lanes that leave each at most eight entries of an average row.
template <int lanes = 1>
void multiply(suri::AnyQueue const& queue, SparseRows const& a, suri::View<double const> x, suri::View<double> y) {
    if constexpr (lanes < suri::minWarpSize)
        if (a.values.size() > 8 * lanes * y.size())
            return multiply<2 * lanes>(queue, a, x, y);
    queue.launch(suri::over(y.size()).threadsPerItem(lanes), SparseProduct<lanes>{}, a, x, y);
}

} // namespace example
