// Static shared memory: a matrix is transposed tile by tile, so that both reads and writes run along rows.

#include <suri/suri.hpp>

#include <cstddef>
#include <cstdio>
#include <exception>
#include <numeric>
#include <stdexcept>
#include <vector>

constexpr int tileSide = 32;

struct Transpose {
    static constexpr suri::Vec block{8, tileSide};

    struct Shared {
        float tile[tileSide][tileSide + 1]; // the extra column spreads a column over all memory banks
    };

    SURI_FN void operator()(auto const& acc, suri::View<float const, 2> in, suri::View<float, 2> out) const {
        auto& tile = acc.shared().tile;
        suri::Vec const tileExtent{tileSide, tileSide};

        for (auto const tileIndex : acc.grid.eachBlock(suri::ceilDiv(in.extent(), tileExtent))) {
            auto const from = tileIndex * tileSide;
            for (auto const i : acc.block.each(tileExtent))
                if (in.contains(from + i))
                    tile[i[0]][i[1]] = in[from + i];
            acc.block.sync();

            suri::Vec const to{from[1], from[0]};
            for (auto const i : acc.block.each(tileExtent))
                if (out.contains(to + i))
                    out[to + i] = tile[i[1]][i[0]];
            acc.block.sync(); // the next round overwrites the tile
        }
    }
};
SURI_KERNEL_NAME(transpose, Transpose);

int main() try {
    constexpr std::size_t rows = 1000;
    constexpr std::size_t columns = 777;
    std::vector<float> matrix(rows * columns);
    std::iota(matrix.begin(), matrix.end(), 0.0f);

    std::vector<float> expected(matrix.size());
    for (std::size_t row = 0; row < rows; ++row)
        for (std::size_t column = 0; column < columns; ++column)
            expected[(column * rows) + row] = matrix[(row * columns) + column];

    suri::Queue queue;
    auto in = queue.upload(matrix, suri::Vec{rows, columns});
    auto out = suri::alloc<float>(queue, suri::Vec{columns, rows});
    // Four rows a thread make one tile a block.
    queue.launch(suri::over(in.extent()).perThread(suri::Vec{4, 1}), Transpose{}, in, out);

    if (queue.download(out) != expected)
        throw std::runtime_error("the transpose differs from the serial one");
    std::printf("transpose of %zu x %zu on %s: correct\n", rows, columns, queue.device().properties().name.c_str());
} catch (std::exception const& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
