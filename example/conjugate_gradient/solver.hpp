// A whole Jacobi-preconditioned conjugate gradient solve as one cooperative kernel.
//
// An iteration needs two sums over the grid, and they are its only two barriers. The textbook form needs a third,
// between updating the direction p and multiplying by it. Here A p follows from A z + beta A p instead, and the
// sum before has already made z visible. All other vectors are private: `each` always gives a thread the same rows.

#pragma once

#include <suri/cooperative.hpp>
#include <suri/suri.hpp>

#include <cstdint>

namespace example {

/// A `SparseMatrix` as a kernel sees it.
struct SparseView {
    suri::View<int const> rowOffsets;
    suri::View<int const> columns;
    suri::View<double const> values;

    [[nodiscard]] SURI_FN double rowTimes(suri::Index row, suri::View<double const> vector) const {
        double sum = 0;
        int const end = rowOffsets[row + 1];
        for (int k = rowOffsets[row]; k < end; ++k)
            sum += values[k] * vector[columns[k]];
        return sum;
    }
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

/// Solves `a` x = `b`, for a symmetric positive definite `a` and a `b` that is not zero.
struct ConjugateGradient {
    static constexpr bool cooperative = true;

    double tolerance;
    suri::Index maxIterations;

    SparseView a;
    suri::View<double const> inverseDiagonal;
    suri::View<double const> b;
    suri::View<double> x;

    // Scratch, one value a row.
    suri::View<double> r; ///< The residual.
    suri::View<double> z; ///< The preconditioned residual.
    suri::View<double> p; ///< The direction.
    suri::View<double> q; ///< A p.

    SURI_FN void operator()(auto const& acc, suri::View<Outcome> outcome) const {
        Outcome const result = solve(acc.grid);
        if (acc.grid.rank() == 0)
            outcome[0] = result;
    }

private:
    /// The two dot products of the residual, summed in one collective.
    struct Dots {
        double rz = 0;
        double rr = 0;

        SURI_FN Dots operator+(Dots other) const { return {rz + other.rz, rr + other.rr}; }
    };

    // Every thread gets the same bits from a sum, so all take the same branches and meet at every barrier.
    [[nodiscard]] SURI_FN Outcome solve(auto const& grid) const {
        for (auto i : grid.each(x.size()))
            x[i] = 0;
        grid.sync();

        Dots dots = restart(grid);
        double const bb = dots.rr;
        double const goal = tolerance * tolerance * bb;
        double rrAtRestart = bb;
        double beta = 0;
        suri::Index iterations = 0;
        auto const end = [&](Ending ending) { return Outcome{ending, iterations, suri::sqrt(dots.rr / bb)}; };

        while (iterations < maxIterations) {
            double const pq = turn(grid, beta);
            if (!suri::isfinite(pq) || pq <= 0)
                return end(Ending::breakdown);
            Dots const next = step(grid, dots.rz / pq);
            beta = next.rz / dots.rz;
            dots = next;
            ++iterations;

            // The updated residual drifts from the true one, so only the true one may end the solve.
            if (dots.rr <= goal) {
                dots = restart(grid);
                if (dots.rr <= goal)
                    return end(Ending::converged);
                if (dots.rr >= rrAtRestart)
                    return end(Ending::stalled);
                rrAtRestart = dots.rr;
            }
        }
        return end(Ending::iterationLimit);
    }

    /// Computes the residual afresh from x, and forgets the direction.
    [[nodiscard]] SURI_FN Dots restart(auto const& grid) const {
        Dots dots;
        for (auto i : grid.each(x.size())) {
            dots = dots + setResidual(i, b[i] - a.rowTimes(i, x));
            p[i] = 0;
            q[i] = 0;
        }
        return grid.reduce(dots, suri::plus);
    }

    /// Takes the next direction, and gives p . A p.
    [[nodiscard]] SURI_FN double turn(auto const& grid, double beta) const {
        double pq = 0;
        for (auto i : grid.each(x.size())) {
            double const direction = z[i] + (beta * p[i]);
            double const product = a.rowTimes(i, z) + (beta * q[i]);
            p[i] = direction;
            q[i] = product;
            pq += direction * product;
        }
        return grid.reduce(pq, suri::plus);
    }

    /// Moves x by `alpha` along the direction.
    [[nodiscard]] SURI_FN Dots step(auto const& grid, double alpha) const {
        Dots dots;
        for (auto i : grid.each(x.size())) {
            x[i] += alpha * p[i];
            dots = dots + setResidual(i, r[i] - (alpha * q[i]));
        }
        return grid.reduce(dots, suri::plus);
    }

    [[nodiscard]] SURI_FN Dots setResidual(suri::Index i, double residual) const {
        double const preconditioned = inverseDiagonal[i] * residual;
        r[i] = residual;
        z[i] = preconditioned;
        return {residual * preconditioned, residual * residual};
    }
};

} // namespace example

SURI_KERNEL_NAME(conjugateGradient, example::ConjugateGradient);
