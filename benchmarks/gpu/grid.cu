// The grid's barrier and sum, beside cooperative groups. Each kernel does many in a row.
#include "gpu.hpp"

#include <suri/cooperative.hpp>

#include <cooperative_groups/reduce.h>

namespace bench {
namespace {

namespace cg = cooperative_groups;

constexpr int threads = 256;
constexpr int steps = 1000;

// Each round depends on the last, and the sums are exact: they stay at the number of threads, halved.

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

__global__ void __launch_bounds__(threads) syncByGroups(float* out, float*) {
    auto const grid = cg::this_grid();
    for (int step = 0; step < steps; ++step)
        grid.sync();
    if (grid.thread_rank() == 0)
        *out = static_cast<float>(grid.size() / 2);
}

__device__ __forceinline__ float blockSum(float value, float* partial) {
    auto const warp = cg::tiled_partition<32>(cg::this_thread_block());
    value = cg::reduce(warp, value, cg::plus<float>{});
    if (warp.thread_rank() == 0)
        partial[threadIdx.x / 32] = value;
    __syncthreads();
    value = partial[0];
    for (int i = 1; i < threads / 32; ++i)
        value += partial[i];
    return value;
}

/// Cooperative groups has no sum over a grid. This is the usual one: block sum, barrier, block sum.
__global__ void __launch_bounds__(threads) reduceByGroups(float* out, float* scratch) {
    __shared__ __align__(16) float partial[2][threads / 32];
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
void addGridRow(std::string const& name, void (*baseline)(float*, float*), int blocksPerMultiprocessor) {
    addRow(name + ", " + std::to_string(blocksPerMultiprocessor) + " blocks a multiprocessor", timeAtMost(1.02), [=] {
        int const blocks = multiprocessors() * blocksPerMultiprocessor;
        auto const memory = std::make_shared<Buffer<float>>(suri::alloc<float>(queue(), 64 + 2 * blocks));
        auto const variant = [=](char const* variantName, std::function<void()> const& job) {
            auto const check = [=] {
                queue().fill(*memory, 0.0F);
                job();
                return queue().download(*memory)[0] == static_cast<float>(blocks * threads / 2);
            };
            return Variant{variantName, [timer = deviceTimer(1, job)] { return timer() / steps; }, check};
        };
        float* out = memory->data();
        float* scratch = out + 64;
        return std::vector{
            variant("suri", [=] { queue().launch(suri::WorkDiv{blocks, threads}, Kernel{}, out, scratch); }),
            variant("cooperative groups", [=]() mutable {
                void* arguments[] = {&out, &scratch};
                checkCuda(cudaLaunchCooperativeKernel(reinterpret_cast<void*>(baseline), blocks, threads, arguments, 0,
                                                      stream()));
            })};
    });
}

void addRows() {
    for (int const blocksPerMultiprocessor : {1, 2, 8}) {
        addGridRow<Sync>("grid.sync()", syncByGroups, blocksPerMultiprocessor);
        addGridRow<Reduce>("grid.reduce()", reduceByGroups, blocksPerMultiprocessor);
    }
}

Rows const added{addRows};

} // namespace
} // namespace bench
