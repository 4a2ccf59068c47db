// The first program: y += a * x, on whichever device is here.

#include <suri/suri.hpp>

#include <cstdio>
#include <exception>
#include <stdexcept>
#include <vector>

struct Saxpy {
    SURI_FN void operator()(auto const& acc, float a, suri::View<float const> x, suri::View<float> y) const {
        for (auto i : acc.grid.each(y.size()))
            y[i] += a * x[i];
    }
};
SURI_KERNEL_NAME(saxpy, Saxpy); // optional: the symbol that profilers show

int main() try {
    suri::Queue queue; // on the best device here, or the one that SURI_DEVICE names
    std::vector<float> const ones(1 << 20, 1.0f);
    auto x = queue.upload(ones);
    auto y = queue.upload(ones);
    queue.launch(suri::over(y.size()), Saxpy{}, 2.0f, x, y);
    std::vector<float> const result = queue.download(y);

    if (result != std::vector<float>(ones.size(), 3.0f))
        throw std::runtime_error("2 * 1 + 1 is not 3 everywhere");
    std::printf("saxpy of %zu values on %s: correct\n", result.size(), queue.device().properties().name.c_str());
} catch (std::exception const& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
