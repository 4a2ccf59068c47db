// Three kernels, each written with Suri and by hand in CUDA or HIP. Twins do the same work for any size and any
// grid, so they compare in time and in registers.
#pragma once

#include "vendor.hpp"

struct Saxpy {
    SURI_FN void operator()(auto const& acc, float a, suri::View<float const> x, suri::View<float> y) const {
        for (auto i : acc.grid.each(y.size()))
            y[i] += a * x[i];
    }
};
SURI_KERNEL_NAME(saxpyBySuri, Saxpy);

__global__ void saxpyByHand(float a, float const* x, float* y, long count) {
    // Unrolled, it would be slower and take twice the registers.
#pragma unroll 1
    for (long i = long{blockIdx.x} * blockDim.x + threadIdx.x; i < count; i += long{gridDim.x} * blockDim.x)
        y[i] += a * x[i];
}

struct Transpose {
    static constexpr suri::Vec block{8, 32};

    struct Shared {
        float tile[32][33];
    };

    SURI_FN void operator()(auto const& acc, suri::View<float const, 2> in, suri::View<float, 2> out) const {
        auto& tile = acc.shared().tile;
        suri::Vec const side{32, 32};
        for (auto const tileIndex : acc.grid.eachBlock(suri::ceilDiv(in.extent(), side))) {
            auto const from = tileIndex * side;
            for (auto const i : acc.block.each(side))
                if (in.contains(from + i))
                    tile[i[0]][i[1]] = in[from + i];
            acc.block.sync();
            suri::Vec const to{from[1], from[0]};
            for (auto const i : acc.block.each(side))
                if (out.contains(to + i))
                    out[to + i] = tile[i[1]][i[0]];
            acc.block.sync();
        }
    }
};
SURI_KERNEL_NAME(transposeBySuri, Transpose);

__global__ void __launch_bounds__(256) transposeByHand(float const* in, float* out, long rows, long columns) {
    __shared__ float tile[32][33];
    for (long top = blockIdx.y * 32L; top < rows; top += gridDim.y * 32L)
        for (long left = blockIdx.x * 32L; left < columns; left += gridDim.x * 32L) {
            for (unsigned j = 0; j < 32; j += 8)
                if (top + threadIdx.y + j < rows && left + threadIdx.x < columns)
                    tile[threadIdx.y + j][threadIdx.x] = in[(top + threadIdx.y + j) * columns + left + threadIdx.x];
            __syncthreads();
            for (unsigned j = 0; j < 32; j += 8)
                if (left + threadIdx.y + j < columns && top + threadIdx.x < rows)
                    out[(left + threadIdx.y + j) * rows + top + threadIdx.x] = tile[threadIdx.x][threadIdx.y + j];
            __syncthreads();
        }
}

/// One sum for each block, of the values that its threads take.
struct BlockReduce {
    static constexpr suri::Vec block{256};

    SURI_FN void operator()(auto const& acc, suri::View<float const> in, suri::View<float> sums) const {
        float sum = 0;
        for (auto i : acc.grid.each(in.size()))
            sum += in[i];
        sum = acc.block.reduce(sum, suri::plus);
        if (acc.block.rank() == 0)
            sums[acc.grid.block()] = sum;
    }
};
SURI_KERNEL_NAME(blockReduceBySuri, BlockReduce);

__global__ void __launch_bounds__(256) blockReduceByHand(float const* in, float* sums, long count) {
    __shared__ float partial[256 / bench::warpWidth];
    float sum = 0;
#pragma unroll 1
    for (long i = blockIdx.x * 256L + threadIdx.x; i < count; i += gridDim.x * 256L)
        sum += in[i];
    for (int distance = bench::warpWidth / 2; distance > 0; distance /= 2)
        sum += bench::shuffleDown(sum, distance);
    if (threadIdx.x % bench::warpWidth == 0)
        partial[threadIdx.x / bench::warpWidth] = sum;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int warp = 1; warp < 256 / bench::warpWidth; ++warp)
            sum += partial[warp];
        sums[blockIdx.x] = sum;
    }
}
