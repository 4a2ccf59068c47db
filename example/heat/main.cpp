// A persistent stencil: heat spreads over a plate that stays on the chip. The kernel is in kernel.hpp.

#include <common/arguments.hpp>
#include <heat/plate.hpp>
#include <heat/serial.hpp>

#include <suri/suri.hpp>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstdio>
#include <cstring>
#include <exception>
#include <fstream>
#include <new>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

constexpr char const* help = R"(usage: heat [WIDTH HEIGHT STEPS] [PICTURE.ppm]

Lets hot spots spread over a plate with a cold border, all steps in one cooperative launch. It does so
again with half the blocks, as on a smaller chip, checks both results against a serial loop, and writes
a picture, by default heat.ppm. The default run is 2048 1452 1000 on a GPU and 240 320 200 on the CPU.

SURI_DEVICE picks the device: cuda[:N], hip[:N], cpu, or cpu:TARGET such as cpu:gfx942.
)";

struct Problem {
    suri::Index width;
    suri::Index height;
    suri::Index steps;
};

struct Options {
    std::optional<Problem> problem;
    std::string picture = "heat.ppm";
};

suri::Index parseNumber(std::string const& name, std::string const& text, suri::Index least) {
    constexpr suri::Index most = 1'000'000'000; // A product of two stays far within an Index.
    return example::parseNumber(name, text, least, most);
}

Options parse(std::vector<std::string> const& arguments) {
    Options options;
    if (arguments.size() == 2 || arguments.size() > 4)
        throw std::runtime_error("expected [WIDTH HEIGHT STEPS] [PICTURE.ppm]; see --help");
    if (arguments.size() >= 3)
        options.problem = {parseNumber("WIDTH", arguments[0], 1), parseNumber("HEIGHT", arguments[1], 1),
                           parseNumber("STEPS", arguments[2], 0)};
    if (arguments.size() == 1 || arguments.size() == 4)
        options.picture = arguments.back();
    if (!options.picture.ends_with(".ppm"))
        throw std::runtime_error("'" + options.picture + "' is not the name of a .ppm file; see --help");
    return options;
}

/// A lukewarm plate with a lattice of hot spots, which grow from left to right.
std::vector<float> hotSpots(Problem const& problem) {
    suri::Index const spacing = std::max<suri::Index>(std::min(problem.width, problem.height) / 4, 1);
    std::vector<float> plate(problem.width * problem.height);
    for (suri::Index y = 0; y < problem.height; ++y) {
        for (suri::Index x = 0; x < problem.width; ++x) {
            double const distance = std::hypot((x % spacing) - (spacing / 2), (y % spacing) - (spacing / 2));
            double const across = static_cast<double>(x) / static_cast<double>(problem.width);
            bool const hot = distance < static_cast<double>(spacing) * (0.15 + (0.25 * across));
            plate[(y * problem.width) + x] = hot ? 1.0f : 0.1f;
        }
    }
    return plate;
}

/// From black through red and yellow to white, which is the hottest cell.
void writePicture(std::string const& path, Problem const& problem, std::vector<float> const& plate) {
    float const hottest = *std::max_element(plate.begin(), plate.end());
    std::string pixels;
    for (float const temperature : plate) {
        float const glow = hottest > 0 ? 3 * temperature / hottest : 0;
        for (float const threshold : {0.0f, 1.0f, 2.0f})
            pixels += static_cast<char>(std::lround(255 * std::clamp(glow - threshold, 0.0f, 1.0f)));
    }
    std::ofstream file{path, std::ios::binary};
    file << "P6\n" << problem.width << ' ' << problem.height << "\n255\n" << pixels;
    file.close();
    if (!file)
        throw std::runtime_error("cannot write " + path + ": " + std::strerror(errno));
}

/// Runs with `1 / divisor` of the blocks that would help.
std::vector<float> simulate(suri::AnyQueue const& queue, Problem const& problem, std::vector<float> const& start,
                            int divisor) {
    example::Plate plate{queue, start, {problem.height, problem.width}};
    suri::Index const blocks = suri::ceilDiv(plate.usefulBlocks(), divisor);

    auto const before = queue.record();
    plate.advance(problem.steps, blocks);
    double const seconds = queue.record().secondsSince(before);
    std::printf("tiles %ld, blocks %ld, %s: %.3f ms\n", plate.tiles(), blocks,
                blocks == plate.tiles() ? "on the chip" : "through memory", seconds * 1e3);
    return plate.temperatures();
}

} // namespace

int main(int argc, char** argv) try {
    std::vector<std::string> const arguments(argv + 1, argv + argc);
    if (std::ranges::count(arguments, "--help") + std::ranges::count(arguments, "-h") > 0) {
        std::printf("%s", help);
        return 0;
    }
    Options const options = parse(arguments);

    suri::Queue queue;
    bool const onCpu = suri::isOn<suri::Cpu>(queue);
    Problem const problem = options.problem.value_or(onCpu ? Problem{240, 320, 200} : Problem{2048, 1452, 1000});
    std::printf("%ld x %ld cells, %ld steps on %s\n", problem.width, problem.height, problem.steps,
                queue.device().properties().name.c_str());

    std::vector<float> const start = hotSpots(problem);
    std::vector<float> const result = simulate(queue, problem, start, 1);
    if (result != example::serialHeat(start, problem.height, problem.width, problem.steps))
        throw std::runtime_error("the result differs from the serial one");
    if (result != simulate(queue, problem, start, 2))
        throw std::runtime_error("the result of half the blocks differs from the serial one");

    writePicture(options.picture, problem, result);
    std::printf("correct; the picture is %s\n", options.picture.c_str());
} catch (std::bad_alloc const&) {
    std::fprintf(stderr, "error: the host has too little memory for such a plate\n");
    return 1;
} catch (std::exception const& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
