// The host's side of the heat kernel: its two buffers and its launch.
#pragma once

#include <heat/kernel.hpp>

#include <algorithm>
#include <utility>
#include <vector>

namespace example {

/// A plate of temperatures on a device, with zero all around it.
class Plate {
    // It comes first, since the functions below need its type.
    auto task(suri::Index blocks, suri::Index steps) {
        return suri::Task{suri::WorkDiv{suri::Vec{blocks}, Heat::block}, Heat{}, extent_, steps, current_, spare_};
    }

public:
    /// `temperatures` must be finite, and holds the rows of `extent` one after another.
    Plate(suri::AnyQueue const& queue, std::vector<float> const& temperatures, suri::Vec<2> extent)
        : queue_{queue}, extent_{extent}, current_{paddedZeros()}, spare_{paddedZeros()} {
        queue_.copy(suri::View{temperatures.data(), extent}, current_.subview({0, 0}, extent));
    }

    suri::Index tiles() const { return suri::ceilDiv(extent_, Heat::tileExtent()).product(); }

    /// The most blocks that help. The plate stays on the chip if there is one for each tile.
    suri::Index usefulBlocks() { return std::min(tiles(), suri::plan(queue_.device(), task(1, 0)).maxActiveBlocks); }

    /// Queues one launch, of 1 to `usefulBlocks()` blocks.
    void advance(suri::Index steps, suri::Index blocks) {
        queue_.launch(task(blocks, steps));
        if (suri::ceilDiv(steps, Heat::side) % 2 == 1)
            std::swap(current_, spare_);
    }

    std::vector<float> temperatures() const { return queue_.download(current_.subview({0, 0}, extent_)); }

private:
    suri::AnyBuffer<float, 2> paddedZeros() const {
        auto buffer = suri::alloc<float>(queue_, suri::ceilDiv(extent_, suri::Vec<2>::all(Heat::side)) * Heat::side);
        queue_.fill(buffer, 0.0f);
        return buffer;
    }

    suri::AnyQueue queue_;
    suri::Vec<2> extent_;
    suri::AnyBuffer<float, 2> current_;
    suri::AnyBuffer<float, 2> spare_;
};

} // namespace example
