// Specialising a kernel on values that only the running program knows: specialise [MODULUS [EXPONENT]].
//
// One source is compiled twice. With the modulus as a constant, the compiler turns each 64-bit division into a few
// multiplications.

#include <suri/rtc.hpp>

#include <charconv>
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

using Number = unsigned long;

constexpr char const* source = R"(
using Number = unsigned long;

struct Power {
    SURI_FN void operator()(auto const& acc, Number modulus, Number exponent, suri::View<Number> powers) const {
        for (auto i : acc.grid.each(powers.size())) {
            Number base = Number(i) % MODULUS;
            Number result = 1;
            for (Number bits = EXPONENT; bits != 0; bits >>= 1) {
                if (bits & 1)
                    result = result * base % MODULUS;
                base = base * base % MODULUS;
            }
            powers[i] = result;
        }
    }
};
)";

struct Problem {
    Number modulus = 1'000'000'007;
    Number exponent = 65'537;

    /// From the highest bit down, where the kernel starts at the lowest.
    Number powerOf(Number base) const {
        Number result = 1;
        for (int bit = static_cast<int>(suri::bit_width(exponent)) - 1; bit >= 0; --bit)
            result = result * result % modulus * ((exponent >> bit & 1) != 0 ? base % modulus : 1) % modulus;
        return result;
    }
};

/// Below 2^32, so that no product overflows.
Number parse(std::string_view text) {
    unsigned value = 0;
    auto const [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (failure != std::errc{} || end != text.data() + text.size() || value < 2)
        throw std::runtime_error("\"" + std::string{text} + "\" is not a whole number from 2 to 4294967295");
    return value;
}

/// Compiles, runs and checks the kernel, and gives the seconds of its quickest run.
double measure(suri::AnyQueue const& queue, Problem const& problem, suri::ProgramOptions const& options) {
    auto const before = std::chrono::steady_clock::now();
    suri::Program const program{queue.device(), source, options};
    auto const kernel = suri::compile<Number, Number, suri::View<Number>>(program, "Power");
    std::chrono::duration<double, std::milli> const compiling = std::chrono::steady_clock::now() - before;

    auto powers = suri::alloc<Number>(queue, 16'384 * queue.device().properties().multiprocessors);
    double quickest = 1e9;
    for (int run = 0; run < 5; ++run) {
        auto const start = queue.record();
        queue.launch(suri::over(powers.size()), kernel, problem.modulus, problem.exponent, powers);
        quickest = suri::min(quickest, double{queue.record().secondsSince(start)});
    }

    Number base = 0;
    for (Number const power : queue.download(powers))
        if (power != problem.powerOf(base++))
            throw std::runtime_error("the " + options.name + " kernel gave a wrong power");
    std::printf("%-12s %ld powers in %.3f ms, after %.1f ms to compile or to find in the cache\n", options.name.c_str(),
                powers.size(), quickest * 1e3, compiling.count());
    return quickest;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc > 3)
        throw std::runtime_error("usage: specialise [MODULUS [EXPONENT]]");
    Problem problem;
    problem.modulus = argc > 1 ? parse(argv[1]) : problem.modulus;
    problem.exponent = argc > 2 ? parse(argv[2]) : problem.exponent;

    suri::Queue const queue;
    double const general =
        measure(queue, problem, {.name = "general", .defines = {{"MODULUS", "modulus"}, {"EXPONENT", "exponent"}}});
    double const special = measure(
        queue, problem,
        {.name = "specialised",
         .defines = {{"MODULUS", std::to_string(problem.modulus)}, {"EXPONENT", std::to_string(problem.exponent)}}});
    std::printf("on %s: both correct, and the specialised kernel has %.1f times the speed\n",
                queue.device().properties().name.c_str(), general / special);
} catch (std::exception const& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
