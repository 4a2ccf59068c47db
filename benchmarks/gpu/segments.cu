// Histograms, segments, runs and partitions in the device's time, beside CUB. Suri's result must equal CUB's.
#include "arrays.hpp"
#include "cub.hpp"

#include <suri/algorithm.hpp>

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_partition.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>

#include <cmath>

namespace bench::segments {

using suri::Index;
using suri::Vec;
using suri::View;
using Job = std::function<void()>;

/// `finish` makes Suri's result of CUB's, and is not timed.
std::vector<Variant> beside(
    std::shared_ptr<Arrays> const& arrays, Index items, Job const& bySuri, Job const& byCub,
    Job const& finish = [] {}) {
    Job const finished = [byCub, finish] {
        byCub();
        finish();
    };
    arrays->expectAs(finished);
    int const repeats = suri::min(repeatsFor(items), 20);
    return {{"suri", graphTimer(repeats, bySuri), [arrays, bySuri] { return arrays->isAsExpected(bySuri); }},
            {"CUB", graphTimer(repeats, byCub), [arrays, finished] { return arrays->isAsExpected(finished); }}};
}

/// The reals are in [1, 2).
struct BinOf {
    SURI_FN Index operator()(float value) const { return static_cast<int>((value - 1) * binsPerUnit); }

    float binsPerUnit;
};

std::vector<Variant> histogramVariants(Index count, bool even) {
    constexpr int bins = 256;
    auto const arrays = std::make_shared<Arrays>();
    auto const in = arrays->input<float>(Vec{count});
    auto const counts = arrays->output<int>(Vec{bins});
    float const range = even ? 1 : bins;
    return beside(
        arrays, count, [=] { suri::histogram(queue(), in, counts, BinOf{bins / range}); },
        withTemporary([=](void* temporary, std::size_t& bytes) {
            return cub::DeviceHistogram::HistogramEven(temporary, bytes, in.data(), counts.data(), bins + 1, 1.0F,
                                                       1 + range, static_cast<int>(count), stream());
        }));
}

/// `lengthOf` takes a random real in (0, 1].
std::vector<Variant> segmentVariants(Index count, double (*lengthOf)(double)) {
    std::vector offsets{0};
    while (offsets.back() < count) {
        double const random = static_cast<double>((scrambled(offsets.size(), seed()) >> 11) + 1) * 0x1p-53;
        offsets.push_back(static_cast<int>(suri::min(offsets.back() + lengthOf(random), count)));
    }
    auto const arrays = std::make_shared<Arrays>();
    auto const bounds = std::make_shared<Buffer<int>>(queue().upload(offsets));
    auto const in = arrays->input<float>(Vec{count});
    auto const out = arrays->output<float>(Vec{bounds->size() - 1});
    return beside(
        arrays, count, [=] { suri::segmentedReduce(queue(), in, *bounds, out, 0); },
        withTemporary([=](void* temporary, std::size_t& bytes) {
            return cub::DeviceSegmentedReduce::Sum(temporary, bytes, in.data(), out.data(), out.size(), bounds->data(),
                                                   bounds->data() + 1, stream());
        }));
}

struct StartsRun {
    SURI_FN int operator()(Index i) const { return scrambled(i, seed) % length == 0 ? 1 : 0; }

    unsigned seed;
    unsigned length;
};

/// Keys in runs of random lengths with that mean.
std::shared_ptr<Buffer<int>> keysInRuns(Index count, unsigned length) {
    auto keys = suri::alloc<int>(queue(), count);
    suri::transform(queue(), suri::indices(count), keys, StartsRun{seed(), length});
    suri::inclusiveScan(queue(), keys, keys);
    return std::make_shared<Buffer<int>>(std::move(keys));
}

std::vector<Variant> reduceByKeyVariants(Index count, unsigned length) {
    auto const arrays = std::make_shared<Arrays>();
    auto const keys = keysInRuns(count, length);
    auto const values = arrays->input<float>(Vec{count});
    auto const outKeys = arrays->output<int>(Vec{count});
    auto const sums = arrays->output<float>(Vec{count});
    auto const runs = arrays->output<Index>(Vec{1});
    return beside(
        arrays, count, [=] { suri::reduceByKey(queue(), *keys, values, outKeys, sums, suri::plus, runs); },
        withTemporary([=](void* temporary, std::size_t& bytes) {
            return cub::DeviceReduce::ReduceByKey(temporary, bytes, keys->data(), outKeys.data(), values.data(),
                                                  sums.data(), runs.data(), cuda::std::plus<>{},
                                                  static_cast<int>(count), stream());
        }));
}

std::vector<Variant> uniqueVariants(Index count, unsigned length) {
    auto const arrays = std::make_shared<Arrays>();
    auto const keys = keysInRuns(count, length);
    auto const out = arrays->output<int>(Vec{count});
    auto const runs = arrays->output<Index>(Vec{1});
    return beside(
        arrays, count, [=] { suri::unique(queue(), *keys, out, runs); },
        withTemporary([=](void* temporary, std::size_t& bytes) {
            return cub::DeviceSelect::Unique(temporary, bytes, keys->data(), out.data(), runs.data(), count, stream());
        }));
}

struct IsLow {
    SURI_FN bool operator()(int value) const { return value < 128; }
};

__global__ void reverseFrom(View<int> values, Index const* first) {
    for (Index i = blockIdx.x * blockDim.x + threadIdx.x; i < (values.size() - *first) / 2; i += gridDim.x * blockDim.x)
        cuda::std::swap(values[*first + i], values[values.size() - 1 - i]);
}

/// CUB's is not stable: it leaves the second part reversed.
std::vector<Variant> partitionVariants(Index count) {
    auto const arrays = std::make_shared<Arrays>();
    auto const in = arrays->input<int>(Vec{count});
    auto const out = arrays->output<int>(Vec{count});
    auto const passed = arrays->output<Index>(Vec{1});
    return beside(
        arrays, count, [=] { suri::partition(queue(), in, out, IsLow{}, passed); },
        withTemporary([=](void* temporary, std::size_t& bytes) {
            return cub::DevicePartition::If(temporary, bytes, in.data(), out.data(), passed.data(),
                                            static_cast<int>(count), IsLow{}, stream());
        }),
        [=] { reverseFrom<<<1024, 256, 0, stream()>>>(out, passed.data()); });
}

void addRowsOfSize(int exponent) {
    Index const count = raggedBelow(exponent);
    auto const add = [exponent](std::string const& name, double bound, std::function<std::vector<Variant>()> variants) {
        addRow(name + ", " + powerOfTwo(exponent), speedAtLeast(bound), std::move(variants));
    };
    add("Histogram, even", 1, [=] { return histogramVariants(count, true); });
    add("Histogram, one bin", 1, [=] { return histogramVariants(count, false); });
    add("Segments of 3 to 30", 3,
        [=] { return segmentVariants(count, [](double random) { return 3 + 28 * random; }); });
    add("Segments of 1,000", 1, [=] { return segmentVariants(count, [](double) { return 1000.0; }); });
    add("Segments by a power law", 2,
        [=] { return segmentVariants(count, [](double random) { return 3 * std::pow(random, -0.9); }); });
    for (unsigned const length : {4U, 500U}) {
        add("reduceByKey, runs of " + std::to_string(length), 1, [=] { return reduceByKeyVariants(count, length); });
        add("unique, runs of " + std::to_string(length), 1, [=] { return uniqueVariants(count, length); });
    }
    add("partition", 1, [=] { return partitionVariants(count); });
}

Rows const added{[] {
    for (int const exponent : sized<std::vector<int>>({16, 20, 24, 26}, {16}))
        addRowsOfSize(exponent);
}};

} // namespace bench::segments
