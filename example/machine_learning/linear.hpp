// out = max(a b + bias, 0) on the matrix cores. A block takes a tile of `out`, and walks along k with the next pieces
// of `a` and `b` on their way to shared memory.
#pragma once

#include <suri/matrix.hpp>

namespace example {

template <class T>
using Matrix = suri::StridedView<T, 2>;

/// Any strides give the right result. It is fastest if the rows of `a` are contiguous, and the rows or the columns of
/// `b` as `byColumns` says, and all start at multiples of 16 bytes.
template <class T, bool byColumns>
struct Linear {
    static constexpr int side = 128;
    static constexpr int depth = 32;
    static constexpr int stages = 3;
    static constexpr suri::Vec block{1, 128};
    static constexpr int minBlocksPerMultiprocessor = 3;

    struct Shared {
        suri::PaddedMatrix<T, side, depth> a[stages];
        suri::PaddedMatrix<T, depth, side, byColumns> b[stages];
    };

    SURI_FN void operator()(auto const& acc, Matrix<T const> a, Matrix<T const> b, suri::StridedView<T const> bias,
                            Matrix<T> out) const {
        auto& shared = acc.shared();
        auto copies = suri::copyPipeline(acc.block);
        suri::Vec const first = acc.grid.block() * side;
        auto const fetch = [&](suri::Index k, int stage) {
            copies.start(suri::clipped(a, {first[0], k}, {side, depth}), shared.a[stage].view());
            copies.start(suri::clipped(b, {k, first[1]}, {depth, side}), shared.b[stage].view());
        };

        auto tile = suri::accumulator<float, side, side>(acc.block);
        for (int stage = 0; stage < stages - 1; ++stage)
            fetch(stage * depth, stage);
        int stage = 0;
        for (suri::Index k = 0; k < a.extent(1); k += depth, stage = (stage + 1) % stages) {
            copies.wait(2 * (stages - 2)); // This stage has arrived, and all have done with the last.
            fetch(k + (stages - 1) * depth, (stage + stages - 1) % stages);
            tile.multiplyAdd(shared.a[stage].view(), shared.b[stage].view());
        }

        auto const part = suri::clipped(out, first, {side, side});
        tile.forEach(part.extent(), [&](suri::Vec<2> at, float& value) {
            value = suri::maximum(value + bias[first[1] + at[1]], 0.0f);
        });
        tile.store(part);
    }
};

/// `a` is m x k, `b` is k x n, `bias` has n elements, and `out` is m x n. A grid's limit of 65,535 rows of tiles holds.
template <class T>
void linear(suri::AnyQueue const& queue, Matrix<T const> a, Matrix<T const> b, suri::StridedView<T const> bias,
            Matrix<T> out) {
    constexpr int side = Linear<T, false>::side;
    auto const tiles = suri::overBlocks(suri::ceilDiv(out.extent(), suri::Vec{side, side}));
    if (b.strides()[0] == 1)
        queue.launch(tiles, Linear<T, true>{}, a, b, bias, out);
    else
        queue.launch(tiles, Linear<T, false>{}, a, b, bias, out);
}

} // namespace example
