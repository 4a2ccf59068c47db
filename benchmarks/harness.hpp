// A benchmark is a row of the report: one job, done by Suri and by its baselines in the same run.
#pragma once

#include <cstddef>
#include <functional>
#include <random>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

namespace bench {

/// What Suri should reach, against the fastest baseline.
struct Goal {
    char const* measure;
    double bound;
    char const* suite = ""; ///< The report also gives the worst of the rows that share one, and their geometric mean.
    double meanBound = 0;
};

constexpr Goal timeAtMost(double ratio) {
    return {"time", ratio};
}

constexpr Goal speedAtLeast(double ratio) {
    return {"speed", ratio};
}

/// One way to do a row's job.
struct Variant {
    std::string name;            ///< "suri", or that of a baseline.
    std::function<double()> run; ///< Does the job and gives its seconds.
    std::function<bool()> check; ///< Does the job on fresh data, and says whether the result is right.
};

/// Adds a row. `makeVariants` runs only if the row is chosen, and what it holds is dropped before the next row.
void addRow(std::string const& name, Goal goal, std::function<std::vector<Variant>()> makeVariants);

/// A file holds one of these at namespace scope, whose function adds its rows.
struct Rows {
    explicit Rows(void (*add)()) noexcept;
};

/// A row throws this if the device cannot do its job, which is no failure.
struct LeftOut : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// Whether the program was given `--small`: one round, and the GPU's rows at sizes that only check the results.
bool isSmall();

/// What `--seed=N` gave, or 1. The ragged extents are drawn from it.
unsigned seed();

template <class T>
T sized(T full, T small) {
    return isSmall() ? small : full;
}

/// Each benchmark program defines this.
std::string hardware();

/// Seconds of the host's clock for one call of `job`, as the mean of `repeats`.
double hostSeconds(int repeats, std::function<void()> const& job);

/// Reals in [0, 1), or integers below 100, which sum exactly.
template <class T>
std::vector<T> randomValues(std::size_t count, unsigned seed) {
    std::minstd_rand engine{seed};
    std::vector<T> values(count);
    for (T& value : values) {
        auto const bits = engine() % (1U << 24);
        value =
            std::is_integral_v<T> ? static_cast<T>(bits % 100) : static_cast<T>(static_cast<double>(bits) / (1 << 24));
    }
    return values;
}

bool near(double value, double expected, double tolerance);

} // namespace bench
