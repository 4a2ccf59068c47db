// The grid's barrier and sum, beside cooperative groups. Each kernel does many in a row.
#include "gpu.hpp"

#include <suri/cooperative.hpp>

#if defined(__HIP__)
#include <hip/hip_cooperative_groups.h>
#else
#include <cooperative_groups/reduce.h>
#endif

namespace bench {
namespace {

namespace cg = cooperative_groups;

constexpr int threads = 256;

// Each round depends on the last, and the sums are exact: they stay at the number of threads, halved.

template <int steps>
struct Sync {
    static constexpr suri::Vec block{threads};
    static constexpr bool cooperative = true;

    SURI_FN void operator()(auto const& acc, float* out, float*) const {
        for (int step = 0; step < steps; ++step)
            acc.grid.sync();
        if (acc.grid.rank() == 0)
            *out = static_cast<float>(acc.grid.size() / 2);
    }
};

template <int steps>
struct Reduce {
    static constexpr suri::Vec block{threads};
    static constexpr bool cooperative = true;

    SURI_FN void operator()(auto const& acc, float* out, float*) const {
        float sum = 1;
        for (int step = 0; step < steps; ++step)
            sum = acc.grid.reduce(sum > 0 ? 0.5F : 0.0F, suri::plus);
        if (acc.grid.rank() == 0)
            *out = sum;
    }
};

template <int steps>
__global__ void __launch_bounds__(threads) syncByGroups(float* out, float*) {
    auto const grid = cg::this_grid();
    for (int step = 0; step < steps; ++step)
        grid.sync();
    if (grid.thread_rank() == 0)
        *out = static_cast<float>(grid.size() / 2);
}

__device__ __forceinline__ float blockSum(float value, float* partial) {
#if defined(__HIP__)
    // HIP 5 and 6 have no cg::reduce.
    for (int distance = warpWidth / 2; distance > 0; distance /= 2)
        value += shuffleDown(value, distance);
    bool const leader = threadIdx.x % warpWidth == 0;
#else
    auto const warp = cg::tiled_partition<warpWidth>(cg::this_thread_block());
    value = cg::reduce(warp, value, cg::plus<float>{});
    bool const leader = warp.thread_rank() == 0;
#endif
    if (leader)
        partial[threadIdx.x / warpWidth] = value;
    __syncthreads();
    value = partial[0];
    for (int i = 1; i < threads / warpWidth; ++i)
        value += partial[i];
    return value;
}

/// Cooperative groups has no sum over a grid. This is the usual one: block sum, barrier, block sum.
template <int steps>
__global__ void __launch_bounds__(threads) reduceByGroups(float* out, float* scratch) {
    alignas(16) __shared__ float partial[2][threads / warpWidth];
    auto const grid = cg::this_grid();
    float sum = 1;
    for (int step = 0; step < steps; ++step) {
        float* slots = scratch + step % 2 * gridDim.x;
        sum = blockSum(sum > 0 ? 0.5F : 0.0F, partial[0]);
        if (threadIdx.x == 0)
            slots[blockIdx.x] = sum;
        grid.sync();
        sum = 0;
        for (unsigned i = threadIdx.x; i < gridDim.x; i += threads)
            sum += slots[i];
        sum = blockSum(sum, partial[1]);
    }
    if (grid.thread_rank() == 0)
        *out = sum;
}

template <class Kernel>
void addGridRow(std::string const& name, Goal goal, void (*baseline)(float*, float*), int steps, int gridBlocks,
                int blocksPerMultiprocessor) {
    addRow(name, goal, [=] {
        requireCooperativeLaunch();
        int const blocks = gridBlocks + multiprocessors() * blocksPerMultiprocessor;
        auto const memory = std::make_shared<Buffer<float>>(suri::alloc<float>(queue(), 64 + 2 * blocks));
        auto const variant = [=](char const* variantName, std::function<void()> const& job) {
            auto const check = [=] {
                queue().fill(*memory, 0.0F);
                job();
                return queue().download(*memory)[0] == static_cast<float>(blocks * threads / 2);
            };
            return Variant{variantName, [steps, timer = deviceTimer(1, job)] { return timer() / steps; }, check};
        };
        float* out = memory->data();
        float* scratch = out + 64;
        if (blocks > suri::plan(queue().device(), suri::WorkDiv{1, threads}, Kernel{}, out, scratch).maxActiveBlocks)
            throw LeftOut{"so many blocks do not fit the device at once"};
        return std::vector{
            variant("suri", [=] { queue().launch(suri::WorkDiv{blocks, threads}, Kernel{}, out, scratch); }),
            variant("cooperative groups", [=]() mutable {
                void* arguments[] = {&out, &scratch};
                checkStatus(VENDOR(LaunchCooperativeKernel)(reinterpret_cast<void*>(baseline), blocks, threads,
                                                            arguments, 0, stream()));
            })};
    });
}

template <int steps>
void addRowsOf() {
    addGridRow<Sync<steps>>("grid.sync(), 8 blocks", speedAtLeast(2), syncByGroups<steps>, steps, 8, 0);
    addGridRow<Reduce<steps>>("grid.reduce(), 8 blocks", speedAtLeast(1), reduceByGroups<steps>, steps, 8, 0);
    for (int const each : {1, 2, 8}) {
        std::string const blocks = ", " + std::to_string(each) + " blocks a multiprocessor";
        addGridRow<Sync<steps>>("grid.sync()" + blocks, timeAtMost(1.02), syncByGroups<steps>, steps, 0, each);
        addGridRow<Reduce<steps>>("grid.reduce()" + blocks, timeAtMost(1.02), reduceByGroups<steps>, steps, 0, each);
    }
}

void addRows() {
    sized(addRowsOf<1000>, addRowsOf<4>)();
}

Rows const added{addRows};

} // namespace
} // namespace bench
