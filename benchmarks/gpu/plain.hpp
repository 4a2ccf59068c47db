// Kernels as the README teaches them, beside a good first draft in CUDA: `int` indices, `__restrict__`, a usual block
// and one item a thread.
//
// A job is a struct of views. `make(arrays, items)` gives one of about that size, `operator()` does one item of
// `extent()`, and `launchDraft()` does them all by the baseline.
#pragma once

#include "arrays.hpp"
#include "extents.hpp"

namespace bench::plain {

using suri::Index;
using suri::Vec;
using suri::View;

inline constexpr Goal forEachGoal{"speed", 0.95, "Plain kernels by forEach", 1.1};
inline constexpr Goal eachGoal{"speed", 0.9, "Plain kernels by each", 1.0};
inline constexpr Goal gridForEachGoal{"speed", 0.9, "Plain kernels by grid.forEach", 1.0};

struct Each {
    template <class TExtent, class Job>
    SURI_FN void operator()(auto const& acc, TExtent extent, Job job) const {
        for (auto i : acc.grid.each(extent))
            job(i);
    }
};

template <class Job>
void launchEach(Job const& job) {
    queue().launch(suri::over(job.extent()), Each{}, job.extent(), job);
}

struct GridForEach {
    template <class TExtent, class Job>
    SURI_FN void operator()(auto const& acc, TExtent extent, Job job) const {
        acc.grid.forEach(extent, job);
    }
};

template <class Job>
void launchGridForEach(Job const& job) {
    queue().launch(suri::over(job.extent()), GridForEach{}, job.extent(), job);
}

template <class Job>
void launchForEach(Job const& job) {
    using Item = decltype(job.extent());
    queue().forEach(job.extent(), [=] SURI_FN(Item i) { job(i); });
}

/// What both are checked against. It shares the job's arithmetic with Suri's variants, and nothing with the draft.
template <int N, class Job>
__global__ void byDivision(Vec<N> extent, Job job) {
    for (Index i = blockIdx.x * blockDim.x + threadIdx.x; i < extent.product(); i += gridDim.x * blockDim.x)
        job(indexOfItem(i, extent));
}

/// A job with its arrays.
template <class Job>
struct Case {
    explicit Case(Index items) : job{Job::make(*arrays, items)}, repeats{repeatsFor(items)} {
        Vec const extent{job.extent()};
        arrays->expectAs(
            [&] { byDivision<<<suri::min(blocksFor(extent.product(), 256), 8192U), 256, 0, stream()>>>(extent, job); });
    }

    Variant inGraph(std::string name, std::function<void()> const& launch) const {
        return {std::move(name), graphTimer(repeats, launch),
                [launch, held = arrays] { return held->isAsExpected(launch); }};
    }

    Variant draft() const {
        return inGraph("first draft", [copy = job] { copy.launchDraft(); });
    }

    std::shared_ptr<Arrays> arrays = std::make_shared<Arrays>();
    Job job;
    int repeats;
};

/// Adds the rows of a job. The largest size is far past any cache.
template <class Job>
void addJob(std::string const& name, Index largest = 60'000'000) {
    for (Index const items : sized<std::vector<Index>>({100'000, 1'000'000, 8'000'000, largest}, {3'000})) {
        auto const add = [&](char const* form, Goal goal, void (*launch)(Job const&)) {
            addRow(name + ", " + roughly(items) + ", " + form, goal, [items, launch] {
                Case<Job> const row{items};
                return std::vector{row.inGraph("suri", [launch, job = row.job] { launch(job); }), row.draft()};
            });
        };
        add("forEach", forEachGoal, launchForEach<Job>);
        add("each", eachGoal, launchEach<Job>);
        add("grid.forEach", gridForEachGoal, launchGridForEach<Job>);
    }
}

/// The index of a draft's thread.
__device__ __forceinline__ int draftX() {
    return static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
}

__device__ __forceinline__ int draftY() {
    return static_cast<int>(blockIdx.y * blockDim.y + threadIdx.y);
}

__device__ __forceinline__ int draftZ() {
    return static_cast<int>(blockIdx.z * blockDim.z + threadIdx.z);
}

/// Launches a draft with a thread for each item, in the block that is usual for the rank.
template <int N, class... Parameters, class... Args>
void launchOver(Vec<N> const& extent, void (*kernel)(Parameters...), Args... args) {
    dim3 const threads = N == 1 ? dim3{256} : N == 2 ? dim3{32, 8} : dim3{32, 4, 2};
    dim3 const blocks{blocksFor(extent[N - 1], static_cast<int>(threads.x)),
                      N > 1 ? blocksFor(extent[suri::max(N - 2, 0)], static_cast<int>(threads.y)) : 1,
                      N > 2 ? blocksFor(extent[0], static_cast<int>(threads.z)) : 1};
    kernel<<<blocks, threads, 0, stream()>>>(static_cast<Parameters>(args)...);
}

} // namespace bench::plain
