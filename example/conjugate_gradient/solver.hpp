// The host's side of a solve: the kernel's memory, its launch, and what its outcome means.

#pragma once

#include <conjugate_gradient/kernel.hpp>
#include <conjugate_gradient/one_block.hpp>
#include <conjugate_gradient/problem.hpp>

#include <sstream>
#include <stdexcept>

namespace example {

/// A problem in a device's memory.
class Solver {
    // It comes first, since the functions below need its type.
    template <class Kernel>
    auto task(auto const& division, Limits limits) {
        SparseView const a{rowOffsets.view(), columns.view(), values.view()};
        System const system{a, diagonal.view(), b.view(), x.view(), p.view(), published.view()};
        return suri::Task{division, Kernel{limits, system}, outcome};
    }

public:
    Solver(suri::AnyQueue const& queue, Problem const& problem)
        : device{queue.device()}, rowOffsets{queue.upload(problem.a.rowOffsets)},
          columns{queue.upload(problem.a.columns)}, values{queue.upload(problem.a.values)},
          diagonal{queue.upload(problem.diagonal)}, b{queue.upload(problem.b)}, x{suri::alloc<double>(queue, b.size())},
          p{suri::alloc<double>(queue, b.size())}, published{suri::alloc<Published>(queue, suri::Vec{2, b.size()})},
          outcome{suri::alloc<Outcome>(queue, 1)} {}

    /// Calls `use(task)` with the launch that fills `x` and `outcome`, for the queue that the solver was made with.
    void withTask(Limits limits, auto const& use) {
        if (!device.properties().cooperativeLaunch)
            return use(
                task<ConjugateGradientInOneBlock>(suri::WorkDiv{1, ConjugateGradientInOneBlock::block[0]}, limits));
        // A CPU runs a block's threads one after another, and overlaps loads by itself.
        if (device.properties().architecture == "cpu")
            return use(task<ConjugateGradient<StreamedRows<1>, 1>>(suri::over(x.size()), limits));
        // The sum is cheapest in one block, and gets much dearer with more than one a multiprocessor.
        int const blockLimits[] = {1, device.properties().multiprocessors};
        for (int const maxBlocks : blockLimits)
            if (tryHolding<1>(maxBlocks, limits, use) || tryHolding<4>(maxBlocks, limits, use))
                return;
        use(task<ConjugateGradient<StreamedRows<gpuBatchSize>>>(suri::over(x.size()), limits));
    }

    suri::Device<suri::Any> device;
    suri::AnyBuffer<int> rowOffsets;
    suri::AnyBuffer<int> columns;
    suri::AnyBuffer<double> values;
    suri::AnyBuffer<double> diagonal;
    suri::AnyBuffer<double> b;
    suri::AnyBuffer<double> x;
    suri::AnyBuffer<double> p;
    suri::AnyBuffer<Published, 2> published;
    suri::AnyBuffer<Outcome> outcome;

private:
    /// Says whether `maxBlocks` blocks were enough at `count` rows a thread, and could be resident at once.
    template <int count>
    bool tryHolding(int maxBlocks, Limits limits, auto const& use) {
        using Kernel = ConjugateGradient<HeldRows<count>>;
        suri::Index const threads = Kernel::block.product();
        suri::Index const blocks = suri::ceilDiv(x.size(), count * threads);
        if (blocks > maxBlocks)
            return false;
        auto const held = task<Kernel>(suri::WorkDiv{blocks, threads}, limits);
        bool const fits = blocks <= suri::plan(device, held).maxActiveBlocks;
        if (fits)
            use(held);
        return fits;
    }
};

/// Throws a `std::runtime_error` that says why, unless the solve converged.
inline void requireConverged(Outcome outcome) {
    std::ostringstream message;
    message << "no convergence after " << outcome.iterations << " iterations: ";
    switch (outcome.ending) {
    case Ending::converged:
        return;
    case Ending::iterationLimit:
        message << "the residual is still " << outcome.residual << "; the matrix is singular or too ill-conditioned";
        break;
    case Ending::stalled:
        message << "rounding holds the residual at " << outcome.residual << "; the matrix is too ill-conditioned";
        break;
    case Ending::breakdown:
        message << "the matrix is not positive definite, or its scale is beyond the range of a double";
        break;
    }
    throw std::runtime_error(message.str());
}

} // namespace example
