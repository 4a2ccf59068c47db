// All steps of a five-point heat stencil in one cooperative launch, with the plate held in registers.
//
// A thread holds a patch of 8 x 8 cells, and a block a window of 16 x 32 patches. In a step, patches trade their
// edges: sideways by shuffles, up and down through shared memory.
//
// Windows overlap. The outer ring of patches is the halo, a copy of cells that belong to other blocks; the rest is
// the block's tile. The halo's outer edge has no neighbours and goes wrong, but the error moves in by only one cell
// a step, so the tile stays right for a round of 8 steps. Only then do blocks meet: each writes the rim of its tile
// to global memory, waits at the grid's barrier, and reads a fresh halo.
//
// With more tiles than blocks, a block takes several in each round, and reads and writes them whole.
#pragma once

#include <suri/cooperative.hpp>

namespace example {

struct Heat {
    static constexpr int side = 8; ///< Of a patch, and so the width of the halo and the steps of a round.
    // A row of patches must lie within a warp. 16 rows leave a thread 128 registers, half of them for its cells.
    static constexpr int patchRows = 16;
    static constexpr int patchColumns = suri::minWarpSize;

    static constexpr suri::Vec block{patchRows * patchColumns};
    static constexpr bool cooperative = true;

    using Quad = suri::Pack<float, 4>;
    using Line = suri::Pack<float, side>;

    /// One line of each patch in a row. With the halves apart, a warp's accesses meet no bank conflict.
    struct Edge {
        SURI_FN void put(int column, Line const& line) {
            for (int i = 0; i < side; i += 4)
                quads[i / 4][column] = {line[i], line[i + 1], line[i + 2], line[i + 3]};
        }

        SURI_FN Line get(int column) const {
            Quad const a = quads[0][column];
            Quad const b = quads[1][column];
            return {a[0], a[1], a[2], a[3], b[0], b[1], b[2], b[3]};
        }

        Quad quads[2][patchColumns];
    };

    struct RowEdges {
        Edge top;
        Edge bottom;
    };

    struct Shared {
        RowEdges edges[2][patchRows]; // Steps alternate between two sets, and so need only one barrier each.
    };

    struct Patch {
        Line rows[side];
    };

    /// What the cells around a patch hold.
    struct Surroundings {
        Line above;
        Line below;
        Line left;
        Line right;
    };

    /// The cells that a block owns.
    SURI_FN static constexpr suri::Vec<2> tileExtent() { return suri::Vec{patchRows - 2, patchColumns - 2} * side; }

    /// Takes a plate of `extent`, with zero all around it, `steps` steps on. Both views are padded with zeros to whole
    /// patches. The plate starts in `from`, and changes views with each round.
    SURI_FN void operator()(auto const& acc, suri::Vec<2> extent, suri::Index steps, suri::View<float, 2> from,
                            suri::View<float, 2> to) const {
        int const row = acc.block.rank() / patchColumns;
        int const column = acc.block.rank() % patchColumns;
        int const ring = suri::min(suri::min(row, patchRows - 1 - row), suri::min(column, patchColumns - 1 - column));
        bool const inHalo = ring == 0;
        bool const onRim = ring == 1;

        suri::Vec<2> const tiles = suri::ceilDiv(extent, tileExtent());
        bool const resident = tiles.product() <= acc.grid.blocks();

        Patch patch{};
        int edgeSet = 0;
        for (suri::Index left = steps; left > 0; left -= side) {
            for (auto const tile : acc.grid.eachBlock(tiles)) {
                suri::Vec<2> const origin = (tile * tileExtent()) + (suri::Vec{row - 1, column - 1} * side);
                suri::Vec<2> const inside = cellsInside(origin, extent);
                bool const onPlate = inside.product() > 0;

                if (inHalo || !resident || left == steps)
                    patch = onPlate ? read(from, origin) : Patch{};
                for (int step = static_cast<int>(suri::min(left, side)); step > 0; --step) {
                    patch = diffuse(patch, tradeEdges(acc, patch, acc.shared().edges[edgeSet], row, column), inside);
                    edgeSet = 1 - edgeSet;
                }
                if (onPlate && !inHalo && (onRim || !resident || left <= side))
                    write(to, origin, patch);
            }
            acc.grid.sync();
            auto const written = to;
            to = from;
            from = written;
        }
    }

private:
    /// How many rows and columns of the patch at `origin` lie on the plate.
    SURI_FN static suri::Vec<2> cellsInside(suri::Vec<2> origin, suri::Vec<2> extent) {
        bool const overlaps = origin[0] >= 0 && origin[1] >= 0 && origin[0] < extent[0] && origin[1] < extent[1];
        return overlaps ? suri::min(extent - origin, suri::Vec<2>::all(side)) : suri::Vec<2>{};
    }

    SURI_FN static Patch read(suri::View<float, 2> plate, suri::Vec<2> origin) {
        Patch patch;
        for (int i = 0; i < side; ++i)
            patch.rows[i] = suri::load<side>(plate, origin + suri::Vec{i, 0});
        return patch;
    }

    SURI_FN static void write(suri::View<float, 2> plate, suri::Vec<2> origin, Patch const& patch) {
        for (int i = 0; i < side; ++i)
            suri::store(plate, origin + suri::Vec{i, 0}, patch.rows[i]);
    }

    /// Where the window ends, a patch gets some other line of the window: wrong, but finite.
    SURI_FN static Surroundings tradeEdges(auto const& acc, Patch const& patch, RowEdges* edges, int row, int column) {
        edges[row].top.put(column, patch.rows[0]);
        edges[row].bottom.put(column, patch.rows[side - 1]);

        Line first;
        Line last;
        for (int i = 0; i < side; ++i) {
            first[i] = patch.rows[i][0];
            last[i] = patch.rows[i][side - 1];
        }
        Line const left = acc.warp.shuffleUp(last, 1);
        Line const right = acc.warp.shuffleDown(first, 1);

        acc.block.sync();
        return {edges[suri::max(row - 1, 0)].bottom.get(column),
                edges[suri::min(row + 1, patchRows - 1)].top.get(column), left, right};
    }

    /// Each cell becomes the mean of itself and its four neighbours. Cells off the plate stay zero.
    SURI_FN static Patch diffuse(Patch const& patch, Surroundings const& around, suri::Vec<2> inside) {
        int const rows = static_cast<int>(inside[0]);
        int const columns = static_cast<int>(inside[1]);
        Patch next;
        for (int i = 0; i < side; ++i) {
            Line const& line = patch.rows[i];
            for (int j = 0; j < side; ++j) {
                float const above = i > 0 ? patch.rows[i - 1][j] : around.above[j];
                float const below = i < side - 1 ? patch.rows[i + 1][j] : around.below[j];
                float const left = j > 0 ? line[j - 1] : around.left[i];
                float const right = j < side - 1 ? line[j + 1] : around.right[i];
                // One cell's second pair is another's first, and the compiler adds it once.
                float const neighbours = (above + right) + (left + below);
                next.rows[i][j] = (line[j] + neighbours) * (j < columns ? 0.2f : 0.0f);
            }
        }
        // Few warps cross the plate's lower edge, so a branch is cheaper than a choice in each cell.
        if (rows > 0 && rows < side)
            for (int i = 1; i < side; ++i)
                if (i >= rows)
                    next.rows[i] = {};
        return next;
    }
};

} // namespace example

SURI_KERNEL_SCOPED_NAME(example, heat, example::Heat);
