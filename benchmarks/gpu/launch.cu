// The host's time for a launch. Suri's is planned by `over` and fully validated; the baselines check nothing.
#include "gpu.hpp"
#include "scaling_rows.hpp"

#include <algorithm>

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
    int const batch = sized(200, 2);
    auto const run = [batch, launch] {
        // The host's noise is a few per cent, which the median of many batches takes out.
        std::vector<double> seconds(9);
        for (double& time : seconds) {
            queue().wait();
            time = hostSeconds(batch, launch);
        }
        std::ranges::sort(seconds);
        return seconds[seconds.size() / 2];
    };
    auto const check = [values, launch] {
        queue().fill(*values, 4);
        launch();
        return queue().download(*values) == std::vector<int>(items, 7);
    };
    return {std::move(name), run, check};
}

/// Suri remembers a kernel's last plan, and on one axis cuts it to a new size. With `perThread` it cannot.
enum class Planning { repeated, newSize, afresh };

/// The items of the next launch.
struct Sizes {
    long next() { return changing && (++launches % 2 == 0) ? items - 1 : items; }

    bool changing;
    long launches = 0;
};

template <bool cooperative, class TApi = Gpu>
void addLaunchRow(Planning planning) {
    constexpr char const* words[] = {", repeated", ", a new size each time", ", planned afresh each time"};
    std::string const name = std::string{cooperative ? "Cooperative launch" : "Launch"} +
                             (std::is_same_v<TApi, suri::Any> ? " by `Any`" : "") + words[static_cast<int>(planning)];
    addRow(name, timeAtMost(1.0), [planning] {
        if (cooperative)
            requireCooperativeLaunch();
        bool const changing = planning != Planning::repeated;
        auto const values = std::make_shared<Buffer<int>>(suri::alloc<int>(queue(), items));
        auto const bySuri = [values, planning, q = suri::Queue<TApi>{queue()}, sizes = Sizes{changing}]() mutable {
            auto const division = suri::over(sizes.next());
            q.launch(planning == Planning::afresh ? division.perThread(1) : division, Increment<cooperative>{}, 3,
                     *values);
        };
        auto const byHand = [data = values->data(), s = stream(), sizes = Sizes{changing}]() mutable {
            unsigned const blocks = blocksFor(sizes.next(), threads);
            int step = 3;
            long count = items;
            void* arguments[] = {&step, &data, &count};
            if constexpr (cooperative)
                static_cast<void>(VENDOR(LaunchCooperativeKernel)(reinterpret_cast<void*>(increment), blocks, threads,
                                                                  arguments, 0, s));
            else
                increment<<<blocks, threads, 0, s>>>(step, data, count);
        };
        return std::vector{launching("suri", values, bySuri),
                           launching(cooperative ? VENDOR_PREFIX "LaunchCooperativeKernel" : "<<<>>>", values, byHand)};
    });
}

/// Suri looks through a struct for the buffers that it refers to.
struct Fields {
    double step;
    suri::View<int> values;
    suri::View<int const> others[3];
};

struct IncrementFields {
    SURI_FN void operator()(auto const& acc, Fields fields) const {
        Increment<false>{}(acc, static_cast<int>(fields.step), fields.values);
    }
};

__global__ void incrementFields(Fields fields) {
    long const i = long{blockIdx.x} * blockDim.x + threadIdx.x;
    if (i < fields.values.size())
        fields.values[i] += static_cast<int>(fields.step);
}

void addStructRow() {
    addRow("Launch, four views in a struct", timeAtMost(1.0), [] {
        auto const values = std::make_shared<Buffer<int>>(suri::alloc<int>(queue(), items));
        Fields const fields{3, values->view(), {values->subview(1, 1), values->subview(2, 1), values->subview(3, 1)}};
        auto const bySuri = [fields, q = queue()] { q.launch(suri::over(items), IncrementFields{}, fields); };
        auto const byHand = [fields, s = stream()] { incrementFields<<<items / threads, threads, 0, s>>>(fields); };
        return std::vector{launching("suri", values, bySuri), launching("<<<>>>", values, byHand)};
    });
}

void addCaptureRow() {
    addRow(sized("Capture, a buffer of 30,000", "Capture, a buffer of 300"), timeAtMost(2), [] {
        return std::vector{capturing("suri", queue(), sized(30'000, 300)),
                           capturing(sized("one of 3,000", "one of 30"), queue(), sized(3'000, 30))};
    });
}

void addRows() {
    for (Planning const planning : {Planning::repeated, Planning::newSize, Planning::afresh}) {
        addLaunchRow<false>(planning);
        addLaunchRow<false, suri::Any>(planning);
        addLaunchRow<true>(planning);
    }
    addStructRow();
    addCaptureRow();
}

Rows const added{addRows};

} // namespace
} // namespace bench
