// The time of each kernel of twins.hpp beside its twin's, on the same grid.
#include "gpu.hpp"
#include "twins.hpp"

#include <algorithm>
#include <numeric>

namespace bench {
namespace {

constexpr int repeats = 8;

struct Data {
    suri::Index count = suri::Index{1} << sized(26, 16);
    std::vector<float> host = randomValues<float>(count, 3);
    Buffer<float> in = queue().upload(host);
    Buffer<float> out = suri::alloc<float>(queue(), count);
};

std::vector<Variant> saxpyVariants() {
    auto const data = std::make_shared<Data>();
    suri::Task const task{suri::over(data->count), Saxpy{}, 2.0F, data->in, data->out};
    auto const workDiv = suri::plan(queue().device(), task).workDiv;
    auto const check = [data](auto const& job) {
        queue().fill(data->out, 1.0F);
        job();
        return std::ranges::equal(queue().download(data->out), data->host,
                                  [](float y, float x) { return y == 1 + 2 * x; });
    };
    auto const byHand = [data, workDiv] {
        saxpyByHand<<<blocksFor(workDiv.blocks, 1), blocksFor(workDiv.threads, 1), 0, stream()>>>(
            2.0F, data->in.data(), data->out.data(), data->count);
    };
    return {onDevice(
                "suri", repeats, [task] { queue().launch(task); }, check),
            onDevice("by hand", repeats, byHand, check)};
}

std::vector<Variant> transposeVariants() {
    suri::Index const rows = sized(8000, 160);
    suri::Index const columns = sized(8192, 256) + 64;
    auto const data = std::make_shared<Data>();
    suri::View const in{data->in.data(), suri::Vec{rows, columns}};
    suri::View const out{data->out.data(), suri::Vec{columns, rows}};
    auto const check = [data, rows, columns](auto const& job) {
        queue().fill(data->out, -1.0F);
        job();
        auto const result = queue().download(data->out);
        bool right = true;
        for (suri::Index i = 0; i < rows * columns; ++i)
            right &= result[i % columns * rows + i / columns] == data->host[i];
        return right;
    };
    auto const bySuri = [in, out] {
        queue().launch(suri::over(in.extent()).perThread(suri::Vec{4, 1}), Transpose{}, in, out);
    };
    auto const byHand = [in, out, rows, columns] {
        transposeByHand<<<dim3{blocksFor(columns, 32), blocksFor(rows, 32)}, dim3{32, 8}, 0, stream()>>>(
            in.data(), out.data(), rows, columns);
    };
    return {onDevice("suri", repeats, bySuri, check), onDevice("by hand", repeats, byHand, check)};
}

std::vector<Variant> blockReduceVariants() {
    auto const data = std::make_shared<Data>();
    // Few values a thread, so that the collective is a large part of the time.
    auto const blocks = static_cast<int>(data->count / 256 / 2);
    auto const check = [data, blocks](auto const& job) {
        queue().fill(data->out, 0.0F);
        job();
        auto const sums = queue().download(data->out.subview(0, blocks));
        return near(std::accumulate(sums.begin(), sums.end(), 0.0),
                    std::accumulate(data->host.begin(), data->host.end(), 0.0), 1e-6);
    };
    auto const bySuri = [data, blocks] {
        queue().launch(suri::WorkDiv{blocks, 256}, BlockReduce{}, data->in, data->out);
    };
    auto const byHand = [data, blocks] {
        blockReduceByHand<<<blocks, 256, 0, stream()>>>(data->in.data(), data->out.data(), data->count);
    };
    return {onDevice("suri", repeats, bySuri, check), onDevice("by hand", repeats, byHand, check)};
}

void addRows() {
    addRow("Saxpy", timeAtMost(1.01), saxpyVariants);
    addRow("Transpose", timeAtMost(1.01), transposeVariants);
    addRow("Block reduce", timeAtMost(1.01), blockReduceVariants);
}

Rows const added{addRows};

} // namespace
} // namespace bench
