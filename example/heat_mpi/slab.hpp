// One rank's rows on its device, and the step that overlaps their halo exchange with the interior.
#pragma once

#include <heat_mpi/problem.hpp>
#include <heat_mpi/world.hpp>

#include <suri/suri.hpp>

#include <utility>
#include <vector>

namespace example {

/// Each cell of `to` becomes the mean of five cells of `from`, which is larger by one all around.
struct Diffuse {
    SURI_FN void operator()(auto const& acc, suri::View<float const, 2> from, suri::View<float, 2> to) const {
        for (auto const index : acc.grid.each(to.extent())) {
            suri::Index const y = index[0] + 1;
            suri::Index const x = index[1] + 1;
            to[index] = (from(y, x) + ((from(y - 1, x) + from(y + 1, x)) + (from(y, x - 1) + from(y, x + 1)))) * 0.2f;
        }
    }
};

} // namespace example

SURI_KERNEL_SCOPED_NAME(example, diffuse, example::Diffuse);

namespace example {

/// Rows 1 to `rows_` of its two buffers are the share. Around them lies a frame: the neighbours' rows, or zeros where
/// the plate ends.
class Slab {
public:
    /// The share has a row or more. If `staged`, MPI sees pinned host memory and not the device's.
    Slab(suri::Device<suri::Any> const& device, Problem const& problem, Share const& share, int rank, bool staged)
        : interior_{device}, edges_{device}, rows_{share.rows}, width_{problem.width}, staged_{staged},
          current_{zeros()}, next_{zeros()} {
        if (share.first > 0)
            addBorder(rank - 1, 1, 0);
        if (share.first + share.rows < problem.height)
            addBorder(rank + 1, rows_, rows_ + 1);
    }

    /// `first` counts the rows of the share.
    void write(suri::Index first, suri::View<float const, 2> rows) {
        edges_.copy(rows, cells(first + 1, rows.extent(0)));
    }

    void read(suri::Index first, suri::View<float, 2> rows) { edges_.copy(cells(first + 1, rows.extent(0)), rows); }

    /// Returns once the steps have ended.
    void advance(suri::Index steps) {
        for (suri::Index i = 0; i < steps; ++i)
            step();
        interior_.wait();
        edges_.wait();
    }

    /// Of its buffers.
    suri::Index bytes() const {
        suri::Index count = current_.size() + next_.size();
        for (Border const& border : borders_)
            count += border.out.size() + border.in.size();
        return count * suri::Index{sizeof(float)};
    }

private:
    struct Border {
        int neighbour;
        suri::Index edgeRow;
        suri::Index haloRow;
        suri::AnyBuffer<float> out; ///< Empty unless staged, as is `in`.
        suri::AnyBuffer<float> in;
        Trade trade;
    };

    void step() {
        startExchange();                    // Waits for the last step's edges, but not for its interior.
        edges_.waitFor(interior_.record()); // This step's edges need that interior too.
        diffuse(interior_, 2, rows_ - 2);   // Runs while the halos travel.
        finishExchange();
        diffuse(edges_, 1, 1);
        diffuse(edges_, rows_, rows_ > 1 ? 1 : 0);
        std::swap(current_, next_);
    }

    void startExchange() {
        if (staged_)
            for (Border& border : borders_)
                edges_.copy(cells(border.edgeRow, 1), border.out);
        edges_.wait(); // MPI knows nothing of queues.
        for (Border& border : borders_) {
            float const* const out = staged_ ? border.out.data() : cells(border.edgeRow, 1).data();
            float* const in = staged_ ? border.in.data() : cells(border.haloRow, 1).data();
            border.trade.start(border.neighbour, out, in, static_cast<int>(width_));
        }
    }

    void finishExchange() {
        for (Border& border : borders_) {
            border.trade.finish();
            if (staged_)
                edges_.copy(border.in, cells(border.haloRow, 1));
        }
    }

    void diffuse(suri::AnyQueue const& queue, suri::Index first, suri::Index count) {
        if (count > 0)
            queue.launch(suri::over(suri::Vec{count, width_}), Diffuse{},
                         current_.subview({first - 1, 0}, {count + 2, width_ + 2}),
                         next_.subview({first, 1}, {count, width_}));
    }

    suri::BufferView<suri::Any, float, 2> cells(suri::Index first, suri::Index count) {
        return current_.subview({first, 1}, {count, width_});
    }

    suri::AnyBuffer<float, 2> zeros() const {
        auto buffer = suri::alloc<float>(edges_, suri::Vec{rows_ + 2, width_ + 2});
        edges_.fill(buffer, 0.0f);
        return buffer;
    }

    void addBorder(int neighbour, suri::Index edgeRow, suri::Index haloRow) {
        suri::Index const length = staged_ ? width_ : 0;
        borders_.push_back({neighbour, edgeRow, haloRow, suri::allocPinned<float>(edges_, length),
                            suri::allocPinned<float>(edges_, length), Trade{}});
    }

    suri::AnyQueue interior_;
    suri::AnyQueue edges_;
    suri::Index rows_;
    suri::Index width_;
    bool staged_;
    suri::AnyBuffer<float, 2> current_;
    suri::AnyBuffer<float, 2> next_;
    std::vector<Border> borders_;
};

} // namespace example
