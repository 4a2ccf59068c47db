// The host's time for a launch. Suri's is planned by `over` and fully validated; the baselines check nothing.
#include "gpu.hpp"

namespace bench {
namespace {

constexpr int items = 1024;
constexpr int threads = 256;

template <bool isCooperative>
struct Increment {
    static constexpr bool cooperative = isCooperative;

    SURI_FN void operator()(auto const& acc, int step, suri::View<int> values) const {
        for (auto i : acc.grid.each(values.size()))
            values[i] += step;
    }
};

__global__ void increment(int step, int* values, long count) {
    long const i = long{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < count)
        values[i] += step;
}

using Values = std::shared_ptr<Buffer<int>>;

Variant launching(std::string name, Values const& values, std::function<void()> const& launch) {
    // Few enough that the driver's queue never fills, which would time the device instead.
    constexpr int batch = 200;
    auto const run = [launch] {
        queue().wait();
        return hostSeconds(batch, launch);
    };
    auto const check = [values, launch] {
        queue().fill(*values, 4);
        launch();
        return queue().download(*values) == std::vector<int>(items, 7);
    };
    return {std::move(name), run, check};
}

void addRows() {
    addRow("Launch, host time", timeAtMost(1.0), [] {
        auto const values = std::make_shared<Buffer<int>>(suri::alloc<int>(queue(), items));
        return std::vector{
            launching("suri", values,
                      [values, q = queue()] { q.launch(suri::over(items), Increment<false>{}, 3, *values); }),
            launching("<<<>>>", values, [data = values->data(), s = stream()] {
                increment<<<items / threads, threads, 0, s>>>(3, data, items);
            })};
    });
    addRow("Cooperative launch, host time", timeAtMost(1.0), [] {
        auto const values = std::make_shared<Buffer<int>>(suri::alloc<int>(queue(), items));
        return std::vector{
            launching("suri", values,
                      [values, q = queue()] { q.launch(suri::over(items), Increment<true>{}, 3, *values); }),
            launching("cudaLaunchCooperativeKernel", values, [data = values->data(), s = stream()]() mutable {
                int step = 3;
                long count = items;
                void* arguments[] = {&step, &data, &count};
                cudaLaunchCooperativeKernel(reinterpret_cast<void*>(increment), items / threads, threads, arguments, 0,
                                            s);
            })};
    });
}

Rows const added{addRows};

} // namespace
} // namespace bench
