// A whole Jacobi-preconditioned conjugate gradient solve as one cooperative kernel, with one pass over memory and one
// barrier an iteration. D is the diagonal of A, r the residual, z = r / D, p the direction, q = A p and u = q / D.
//
// The textbook form has three barriers: after p . q, after r . z, and between updating p and multiplying by it.
// - The next r . z is alpha^2 q . u - r . z, so one sum gives both alpha and beta. Only beta uses that prediction;
//   r . z is summed afresh each time, so its error does not build up (Meurant's form, with recomputation).
// - The next q is A z + beta q, and the next z is z - alpha u. So a row needs only the z and u that its neighbours
//   wrote before the sum, and takes their step for them. Two sets of these are written in turn.
//
// So x and p are private to a row's thread, and r and q are never stored. rows.hpp has the work on the rows.

#pragma once

#include <conjugate_gradient/rows.hpp>

#include <suri/cooperative.hpp>

#include <cstdint>

namespace example {

struct Limits {
    double tolerance; ///< Of |b - A x| / |b|.
    suri::Index maxIterations;
};

enum class Ending : std::uint8_t {
    converged,
    iterationLimit,
    stalled,  ///< Rounding keeps the residual above the tolerance.
    breakdown ///< The matrix is not positive definite, or a sum overflowed.
};

struct Outcome {
    Ending ending;
    suri::Index iterations;
    double residual; ///< |b - A x| / |b|
};

/// Solves A x = b, for a symmetric positive definite A and a b that is not zero. `Rows` is `StreamedRows`, or
/// `HeldRows` if the grid has enough threads for them. On an H200, blocks of 512 threads made the sum much dearer.
template <class Rows, int threads = 256>
struct ConjugateGradient {
    static constexpr suri::Vec block{threads};
    static constexpr int minBlocksPerMultiprocessor = Rows::minBlocksPerMultiprocessor;
    static constexpr bool cooperative = true;

    Limits limits;
    System system;

    SURI_FN void operator()(auto const& acc, suri::View<Outcome> outcome) const {
        Outcome const result = solve(acc);
        if (acc.grid.rank() == 0)
            outcome[0] = result;
    }

private:
    struct Progress {
        Ending ending = Ending::converged;
        suri::Index iterations = 0;
        double rr = 0;
    };

    /// The updated residual drifts from the true one, so only the true one may end the solve.
    [[nodiscard]] SURI_FN Outcome solve(auto const& acc) const {
        double const bb = start(acc);
        double const goal = limits.tolerance * limits.tolerance * bb;
        Progress progress{.rr = bb};
        do {
            double const rrAtStart = progress.rr;
            progress = iterate(acc, progress.iterations, goal);
            if (progress.ending != Ending::converged)
                break;
            progress.rr = restart(acc);
            if (!(progress.rr <= goal || progress.rr < rrAtStart))
                progress.ending = Ending::stalled;
        } while (progress.ending == Ending::converged && progress.rr > goal);
        return {progress.ending, progress.iterations, suri::sqrt(progress.rr / bb)};
    }

    /// Goes on from a start until the updated r . r is down to `goal`. Every thread gets the same bits from a sum, so
    /// all take the same branches and meet at every barrier.
    [[nodiscard]] SURI_FN Progress iterate(auto const& acc, suri::Index iterations, double goal) const {
        Rows rows{acc.grid, system};
        for (Step step;; ++iterations) {
            Dots const dots = sum(acc, rows.advance(acc.grid, system, step));
            bool const converged = dots.rr <= goal;
            bool const positive = suri::isfinite(dots.pq) && dots.pq > 0;
            if (converged || !positive || iterations >= limits.maxIterations) {
                rows.storeX(acc.grid, system);
                Ending const failure = positive ? Ending::iterationLimit : Ending::breakdown;
                return {converged ? Ending::converged : failure, iterations, dots.rr};
            }
            double const alpha = dots.rz / dots.pq;
            step = {.alpha = alpha, .beta = (alpha * (dots.qu / dots.pq)) - 1, .from = step.from ^ 1};
        }
    }

    /// Starts from x = 0, and gives b . b.
    [[nodiscard]] SURI_FN double start(auto const& acc) const {
        double bb = 0;
        for (auto i : acc.grid.each(system.x.size())) {
            bb += setResidual(i, system.b[i]);
            system.x[i] = 0;
        }
        return acc.grid.reduce(bb, suri::plus);
    }

    /// Computes the residual afresh from x, and gives r . r.
    [[nodiscard]] SURI_FN double restart(auto const& acc) const {
        acc.grid.sync();
        double rr = 0;
        for (auto i : acc.grid.each(system.x.size()))
            rr += setResidual(i, system.b[i] - system.a.times<1>(system.a.row(i), [&](int j) { return system.x[j]; }));
        return acc.grid.reduce(rr, suri::plus);
    }

    /// Also forgets the direction. Gives the residual's square.
    [[nodiscard]] SURI_FN double setResidual(suri::Index i, double r) const {
        system.published(0, i) = {.z = r / system.diagonal[i]};
        system.p[i] = 0;
        return r * r;
    }

    /// A block that is alone needs no barrier of the grid.
    [[nodiscard]] SURI_FN static Dots sum(auto const& acc, Dots dots) {
        return acc.grid.size() == acc.block.size() ? acc.block.reduce(dots) : acc.grid.reduce(dots);
    }
};

} // namespace example

SURI_KERNEL_NAME(conjugateGradientHeld1, example::ConjugateGradient<example::HeldRows<1>>);
SURI_KERNEL_NAME(conjugateGradientHeld4, example::ConjugateGradient<example::HeldRows<4>>);
SURI_KERNEL_NAME(conjugateGradientStreamed, example::ConjugateGradient<example::StreamedRows<example::gpuBatchSize>>);
