// The same solve for a device without cooperative launch. One block needs no barrier but its own, at the price of
// leaving the other multiprocessors idle.

#pragma once

#include <conjugate_gradient/kernel.hpp>

namespace example {

/// An accessor whose grid is its block.
template <class Block>
struct BlockAsGrid {
    Block const& grid;
    Block const& block;
};

/// To be launched as one block.
struct ConjugateGradientInOneBlock {
    static constexpr suri::Vec block{1024};

    Limits limits;
    System system;

    SURI_FN void operator()(auto const& acc, suri::View<Outcome> outcome) const {
        // So many threads leave each too few registers for a larger batch.
        ConjugateGradient<StreamedRows<2>>{limits, system}(BlockAsGrid<decltype(acc.block)>{acc.block, acc.block},
                                                           outcome);
    }
};

} // namespace example

SURI_KERNEL_NAME(conjugateGradientInOneBlock, example::ConjugateGradientInOneBlock);
