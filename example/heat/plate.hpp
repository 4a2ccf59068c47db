// The host's side of the heat kernel: its two buffers and its launch.
#pragma once

#include <heat/kernel.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace example {

/// A plate of temperatures on a device, with zero all around it. It lies there whichever way takes fewer tiles,
/// which changes no bit: the stencil adds the same pairs of neighbours either way.
class Plate {
    // It comes first, since the functions below need its type.
    auto task(suri::Index blocks, suri::Index steps) {
        return suri::Task{suri::WorkDiv{suri::Vec{blocks}, Heat::block}, Heat{}, extent_, steps, current_, spare_};
    }

public:
    /// `temperatures` must be finite, and holds the rows of `extent` one after another.
    Plate(suri::AnyQueue const& queue, std::vector<float> const& temperatures, suri::Vec<2> extent)
        : queue_{queue}, turned_{tilesOf(swapped(extent)) < tilesOf(extent)},
          extent_{turned_ ? swapped(extent) : extent}, current_{paddedZeros()}, spare_{paddedZeros()} {
        std::vector<float> const rows = turned_ ? transposed(temperatures, extent) : temperatures;
        queue_.copy(suri::View{rows.data(), extent_}, current_.subview({0, 0}, extent_));
    }

    suri::Index tiles() const { return tilesOf(extent_); }

    /// The most blocks that help. The plate stays on the chip if there is one for each tile.
    suri::Index usefulBlocks() { return std::min(tiles(), suri::plan(queue_.device(), task(1, 0)).maxActiveBlocks); }

    /// Queues one launch, of 1 to `usefulBlocks()` blocks.
    void advance(suri::Index steps, suri::Index blocks) {
        queue_.launch(task(blocks, steps));
        if (suri::ceilDiv(steps, Heat::side) % 2 == 1)
            std::swap(current_, spare_);
    }

    std::vector<float> temperatures() const {
        std::vector<float> const rows = queue_.download(current_.subview({0, 0}, extent_));
        return turned_ ? transposed(rows, extent_) : rows;
    }

private:
    static suri::Vec<2> swapped(suri::Vec<2> extent) { return {extent[1], extent[0]}; }
    static suri::Index tilesOf(suri::Vec<2> extent) { return suri::ceilDiv(extent, Heat::tileExtent()).product(); }

    static std::vector<float> transposed(std::vector<float> const& rows, suri::Vec<2> extent) {
        std::vector<float> columns(rows.size());
        for (suri::Index y = 0; y < extent[0]; ++y)
            for (suri::Index x = 0; x < extent[1]; ++x)
                columns[(x * extent[0]) + y] = rows[(y * extent[1]) + x];
        return columns;
    }

    suri::AnyBuffer<float, 2> paddedZeros() const {
        auto buffer = suri::alloc<float>(queue_, suri::ceilDiv(extent_, suri::Vec<2>::all(Heat::side)) * Heat::side);
        queue_.fill(buffer, 0.0f);
        return buffer;
    }

    suri::AnyQueue queue_;
    bool turned_;
    suri::Vec<2> extent_; ///< As it lies on the device.
    suri::AnyBuffer<float, 2> current_;
    suri::AnyBuffer<float, 2> spare_;
};

} // namespace example
