// The README's first program, for timing the compiler.
#include <suri/suri.hpp>
#include <vector>

struct Saxpy {
    SURI_FN void operator()(auto const& acc, float a, suri::View<float const> x, suri::View<float> y) const {
        for (auto i : acc.grid.each(y.size()))
            y[i] += a * x[i];
    }
};

int main() {
    suri::Queue queue; // on the best device here, or the one that SURI_DEVICE names
    std::vector<float> const ones(1 << 20, 1.0f);
    auto x = queue.upload(ones);
    auto y = queue.upload(ones);
    queue.launch(suri::over(y.size()), Saxpy{}, 2.0f, x, y);
    std::vector<float> const result = queue.download(y);
}
