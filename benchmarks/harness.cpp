// Runs the rows through Google Benchmark. The variants of a row take turns, so that a drifting clock hits all alike.
#include "harness.hpp"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <exception>

namespace bench {
namespace {

constexpr int rounds = 31;

bool small = false;
unsigned givenSeed = 1;

/// They run once the arguments have been read, since a row's name has its size.
std::vector<void (*)()>& rowAdders() {
    static std::vector<void (*)()> adders;
    return adders;
}

double median(std::vector<double> values) {
    std::sort(values.begin(), values.end());
    return values[values.size() / 2];
}

/// The benchmark's own time is Suri's; each variant's median is a counter, in seconds.
void measure(benchmark::State& state, std::vector<Variant> const& variants) {
    for (Variant const& variant : variants) {
        if (!variant.check())
            return state.SkipWithError((variant.name + " gave a wrong result").c_str());
        variant.run();
    }
    std::vector<std::vector<double>> seconds(variants.size());
    std::size_t round = 0;
    while (state.KeepRunning()) {
        // Whoever goes first changes, since each inherits the caches of the one before.
        for (std::size_t turn = 0; turn < variants.size(); ++turn) {
            std::size_t const i = (round + turn) % variants.size();
            seconds[i].push_back(variants[i].run());
            if (variants[i].name == "suri")
                state.SetIterationTime(seconds[i].back());
        }
        ++round;
    }
    for (std::size_t i = 0; i < variants.size(); ++i)
        state.counters["by " + variants[i].name] = median(seconds[i]);
}

} // namespace

Rows::Rows(void (*add)()) noexcept {
    rowAdders().push_back(add);
}

bool isSmall() {
    return small;
}

unsigned seed() {
    return givenSeed;
}

void addRow(std::string const& name, Goal goal, std::function<std::vector<Variant>()> makeVariants) {
    auto const body = [goal, make = std::move(makeVariants)](benchmark::State& state) {
        state.SetLabel(std::string{goal.measure} + " " + std::to_string(goal.bound) + " " +
                       std::to_string(goal.meanBound) + " " + goal.suite);
        try {
            measure(state, make());
        } catch (LeftOut const& reason) {
            state.SkipWithError((std::string{"left out: "} + reason.what()).c_str());
        } catch (std::exception const& error) {
            state.SkipWithError(error.what());
        }
    };
    benchmark::RegisterBenchmark(name.c_str(), body)->UseManualTime()->Iterations(sized(rounds, 1));
}

double hostSeconds(int repeats, std::function<void()> const& job) {
    auto const start = std::chrono::steady_clock::now();
    for (int i = 0; i < repeats; ++i)
        job();
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / repeats;
}

bool near(double value, double expected, double tolerance) {
    return std::abs(value - expected) <= tolerance * std::abs(expected);
}

} // namespace bench

int main(int argc, char** argv) try {
    benchmark::Initialize(&argc, argv);
    for (int i = 1; i < argc; ++i) {
        std::string const argument = argv[i];
        if (argument == "--small")
            bench::small = true;
        else if (argument.starts_with("--seed="))
            bench::givenSeed = static_cast<unsigned>(std::stoul(argument.substr(argument.find('=') + 1)));
        else
            throw std::invalid_argument{"unknown argument " + argument};
    }
    for (auto const add : bench::rowAdders())
        add();
    benchmark::AddCustomContext("hardware", bench::hardware() + bench::sized("", ", at small sizes"));
    benchmark::RunSpecifiedBenchmarks();
} catch (std::exception const& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
