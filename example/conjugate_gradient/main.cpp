// Solves A x = ones in one cooperative launch. The kernel is in kernel.hpp.

#include <common/arguments.hpp>
#include <conjugate_gradient/problem.hpp>
#include <conjugate_gradient/solver.hpp>

#include <suri/suri.hpp>

#include <cmath>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr double tolerance = 1e-8;

constexpr char const* help = R"(usage: conjugate_gradient [FILE.mtx[.gz]]

Solves A x = ones to a relative residual of 1e-8, by Jacobi-preconditioned conjugate gradient in one
cooperative launch. A is the symmetric positive definite matrix in a Matrix Market coordinate file or,
with no file, a 2-D Poisson problem. A device without cooperative launch solves it in one block.

SURI_DEVICE picks the device: cuda[:N], hip[:N], cpu, or cpu:TARGET such as cpu:gfx942.
)";

struct Solution {
    example::Outcome outcome;
    std::vector<double> x;
    double seconds;
};

Solution solve(suri::AnyQueue const& queue, example::Problem const& problem) {
    example::Solver solver{queue, problem};
    // Exact arithmetic needs at most one iteration a row; rounding, a few times more.
    suri::Index const maxIterations = 1000 + (10 * suri::Index{problem.a.rows()});
    double seconds = 0;
    solver.withTask({tolerance, maxIterations}, [&](auto const& task) {
        std::printf("plan: %s\n", suri::toString(suri::plan(queue.device(), task)).c_str());
        auto const start = queue.record();
        queue.launch(task);
        seconds = queue.record().secondsSince(start);
    });
    return {queue.download(solver.outcome).front(), queue.download(solver.x), seconds};
}

void report(example::Problem const& problem, Solution const& solution) {
    double const residual = problem.residual(solution.x);
    auto const iterations = static_cast<double>(solution.outcome.iterations);
    std::printf("iterations: %.0f\n", iterations);
    std::printf("time: %.3f ms (%.2f us an iteration)\n", solution.seconds * 1e3, solution.seconds * 1e6 / iterations);
    std::printf("residual: %.2e (recomputed on the host)\n", residual);

    // The host rounds differently from the device, so it may land just above the tolerance.
    if (std::isnan(residual) || residual > 2 * tolerance)
        throw std::runtime_error("the residual on the host does not confirm the device's solution");
    std::printf("solution norm: %#.10g\n", example::norm(solution.x));
}

} // namespace

int main(int argc, char** argv) try {
    auto const arguments = example::parseArguments(argc, argv);
    if (arguments.help) {
        std::printf("%s", help);
        return 0;
    }

    suri::Queue queue;
    auto const problem = !arguments.file ? example::Problem::poisson(queue.device().properties().simulated ? 64 : 256)
                                         : example::Problem::read(*arguments.file);
    std::printf("device: %s\n", queue.device().properties().name.c_str());
    std::printf("matrix: %s, %d rows, %zu non-zeros\n", problem.name.c_str(), problem.a.rows(),
                problem.a.values.size());

    Solution const solution = solve(queue, problem);
    example::requireConverged(solution.outcome);
    report(problem, solution);
} catch (std::exception const& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
