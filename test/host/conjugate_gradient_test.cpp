#include <conjugate_gradient/solver.hpp>
#include <support/catch.hpp>

#include <suri/runtime/device/device_state.hpp>
#include <suri/suri.hpp>

#include <cmath>
#include <filesystem>
#include <fstream>
#include <random>
#include <string>
#include <vector>

namespace conjugate_gradient_test {

using Catch::Matchers::ContainsSubstring;
using example::Ending;
using example::Problem;

/// A simulated gfx1201 with other properties. Like any device it lives as long as the process.
suri::Device<suri::Cpu> alteredDevice(bool cooperativeLaunch, suri::Index residentThreads) {
    static auto* const states = new std::vector<suri::detail::DeviceState*>;
    suri::DeviceProperties properties = suri::simulate("gfx1201", 5).properties();
    properties.cooperativeLaunch = cooperativeLaunch;
    properties.hardware.maxResidentThreads = residentThreads;
    states->push_back(new suri::detail::DeviceState{suri::detail::apiTable<suri::Cpu>(), 0, properties});
    return suri::detail::Access::make<suri::Device<suri::Cpu>>(states->back());
}

suri::Device<suri::Cpu> deviceNamed(std::string const& name) {
    if (name == "no cooperative launch")
        return alteredDevice(false, 2048);
    if (name == "fewer blocks than multiprocessors")
        return alteredDevice(true, 1024);
    return name == "cpu" ? suri::Device<suri::Cpu>{} : suri::simulate(name, 5);
}

struct Solution {
    example::Outcome outcome;
    std::vector<double> x;
};

Solution solve(std::string const& device, Problem const& problem, double tolerance, suri::Index maxIterations) {
    suri::Queue const queue{deviceNamed(device)};
    example::Solver solver{queue, problem};
    solver.withTask({tolerance, maxIterations}, [&](auto const& task) { queue.launch(task); });
    return {queue.download(solver.outcome).front(), queue.download(solver.x)};
}

/// Diagonally dominant, with rows of every length from one entry to several batches.
Problem randomProblem(int rows) {
    std::minstd_rand engine{1};
    std::uniform_real_distribution<double> weight{0.1, 1.0};
    std::vector<example::Entry> entries;
    for (int i = 0; i < rows; ++i) {
        entries.push_back({i, i, 1 + weight(engine)});
        for (int k = 0; k < (i % 50 == 1 ? 20 : i % 3); ++k) {
            auto const j = static_cast<int>(engine() % rows);
            double const value = weight(engine);
            entries.insert(entries.end(), {{i, j, -value}, {j, i, -value}, {i, i, value}, {j, j, value}});
        }
    }
    return {"random", example::assemble(rows, entries)};
}

TEST_CASE("conjugate gradient finds the x that b was made from, in one block or many, rows held or streamed") {
    std::string const device =
        GENERATE("cpu", "sm_90", "gfx942", "no cooperative launch", "fewer blocks than multiprocessors");
    // A block holds 256 rows at one a thread and 1024 at four, and five multiprocessors hold five blocks.
    int const rows = GENERATE(1, 256, 257, 1024, 1025, 1281, 5120, 5121);
    CAPTURE(device, rows);
    Problem problem = randomProblem(rows);
    std::vector<double> expected(rows);
    for (int i = 0; i < rows; ++i)
        expected[i] = std::cos(i);
    problem.b = example::multiply(problem.a, expected);

    auto [outcome, x] = solve(device, problem, 1e-10, 100);
    REQUIRE(outcome.ending == Ending::converged);
    CHECK(problem.residual(x) <= 1e-10);
    CHECK(outcome.residual == Catch::Approx(problem.residual(x)).margin(1e-14));
    for (int i = 0; i < rows; ++i)
        x[i] -= expected[i];
    CHECK(example::norm(x) <= 1e-8 * example::norm(expected));
}

TEST_CASE("conjugate gradient takes as many iterations as b holds eigenvalues") {
    // Ones are even about the middle of a chain of 40, as half of its eigenvectors are.
    std::vector<example::Entry> entries{{0, 0, 2.0}};
    for (int i = 1; i < 40; ++i)
        entries.insert(entries.end(), {{i, i, 2.0}, {i, i - 1, -1.0}, {i - 1, i, -1.0}});
    Problem const chain{"chain", example::assemble(40, entries)};
    auto const [outcome, x] = solve(GENERATE("cpu", "sm_90", "gfx942"), chain, 1e-10, 100);
    CHECK(outcome.ending == Ending::converged);
    CHECK(outcome.iterations == 20);
    CHECK(x[0] == Catch::Approx(20));
}

TEST_CASE("conjugate gradient says why it did not converge") {
    std::string const device = GENERATE("cpu", "sm_90", "gfx942");
    CAPTURE(device);

    SECTION("the matrix is indefinite") {
        Problem const problem{"indefinite", example::assemble(2, {{0, 0, 1}, {0, 1, 3}, {1, 0, 3}, {1, 1, 2}})};
        auto const outcome = solve(device, problem, 1e-8, 100).outcome;
        CHECK(outcome.ending == Ending::breakdown);
        CHECK_THROWS_WITH(example::requireConverged(outcome), ContainsSubstring("not positive definite"));
    }
    SECTION("the iterations run out") {
        Problem const problem = Problem::poisson(GENERATE(20, 72));
        auto const [outcome, x] = solve(device, problem, 1e-8, 5);
        CHECK(outcome.ending == Ending::iterationLimit);
        CHECK(outcome.residual == Catch::Approx(problem.residual(x)));
        CHECK_THROWS_WITH(example::requireConverged(outcome), ContainsSubstring("after 5 iterations"));
    }
    SECTION("the tolerance is below rounding") {
        auto const outcome = solve(device, randomProblem(100), 1e-18, 1000).outcome;
        CHECK(outcome.ending == Ending::stalled);
        CHECK(outcome.residual < 1e-14);
        CHECK_THROWS_WITH(example::requireConverged(outcome), ContainsSubstring("rounding holds the residual"));
    }
}

TEST_CASE("conjugate gradient refuses a matrix that is unsymmetric or has a bad diagonal") {
    auto const problemOf = [](std::vector<example::Entry> const& entries) {
        return Problem{"a", example::assemble(2, entries)};
    };
    CHECK_THROWS_WITH(problemOf({{0, 0, 1}}), ContainsSubstring("diagonal, but entry (2, 2) is zero or missing"));
    CHECK_THROWS_WITH(problemOf({{0, 0, -1}, {1, 1, 1}}), ContainsSubstring("diagonal, but entry (1, 1) is -1"));
    CHECK_THROWS_WITH(problemOf({{0, 0, 2}, {0, 1, 1}, {1, 1, 2}}),
                      ContainsSubstring("symmetric matrix, but entry (1, 2) is 1"));
}

TEST_CASE("conjugate gradient refuses a pattern file") {
    auto const path = std::filesystem::temp_directory_path() / ("pattern_" + std::to_string(std::random_device{}()));
    std::ofstream{path} << "%%MatrixMarket matrix coordinate pattern general\n1 1 1\n1 1\n";
    CHECK_THROWS_WITH(Problem::read(path.string()), ContainsSubstring("a 'pattern' file has no values"));
    std::filesystem::remove(path);
}

} // namespace conjugate_gradient_test
