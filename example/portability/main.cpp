// Finding an AMD bug with no GPU: a sum that assumes 32 lanes is right as sm_90 and wrong as gfx942, which has 64.

#include <suri/suri.hpp>

#include <cstdio>
#include <exception>
#include <numeric>
#include <stdexcept>
#include <vector>

struct SumOf32Lanes {
    static constexpr suri::Vec block{256};

    SURI_FN void operator()(auto const& acc, suri::View<int const> values, suri::View<int> total) const {
        int sum = 0;
        for (auto i : acc.grid.each(values.size()))
            sum += values[i];
        for (int distance = 16; distance > 0; distance /= 2) // the bug: lanes 32 to 63 never reach lane 0
            sum += acc.warp.shuffleDown(sum, distance);
        if (acc.warp.rank() == 0)
            suri::atomicAdd(total[0], sum);
    }
};

struct SumOfAllLanes {
    static constexpr suri::Vec block{256};

    SURI_FN void operator()(auto const& acc, suri::View<int const> values, suri::View<int> total) const {
        int sum = 0;
        for (auto i : acc.grid.each(values.size()))
            sum += values[i];
        sum = acc.warp.reduce(sum, suri::plus); // the fix: the warp knows its own lanes
        if (acc.warp.rank() == 0)
            suri::atomicAdd(total[0], sum);
    }
};

namespace {

/// Runs `kernel` on `device`, prints the outcome, and tells whether it equals the serial sum.
bool sumsCorrectly(char const* label, auto kernel, suri::Device<suri::Any> const& device) {
    std::vector<int> values(10'000);
    std::iota(values.begin(), values.end(), 1);
    int const expected = std::accumulate(values.begin(), values.end(), 0);

    suri::Queue queue{device};
    auto input = queue.upload(values);
    auto total = queue.upload(std::vector{0});
    queue.launch(suri::over(input.size()), kernel, input, total);
    int const sum = queue.download(total).front();

    std::printf("%s on %s (%d lanes): %d, %s\n", label, device.properties().name.c_str(), device.properties().warpWidth,
                sum, sum == expected ? "correct" : "wrong");
    return sum == expected;
}

void expect(bool seen, char const* otherwise) {
    if (!seen)
        throw std::runtime_error(otherwise);
}

void checkFix(suri::Device<suri::Any> const& device) {
    expect(sumsCorrectly("with warp.reduce ", SumOfAllLanes{}, device), "the mended sum is wrong");
}

} // namespace

int main() try {
    auto const nvidia = suri::simulate("sm_90");
    auto const amd = suri::simulate("gfx942");

    expect(sumsCorrectly("assuming 32 lanes", SumOf32Lanes{}, nvidia), "the 32-lane sum is wrong as sm_90");
    expect(!sumsCorrectly("assuming 32 lanes", SumOf32Lanes{}, amd), "the bug does not show as gfx942");

    checkFix(nvidia);
    checkFix(amd);
    checkFix(suri::Device{}); // the best one here
} catch (std::exception const& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
