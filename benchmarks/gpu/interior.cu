// The sum over the interior of a 3-D array, in the device's time. The baseline is a kernel with a warp for each row,
// `int` indices and an atomic for each block, after a memset; the best of several grids.
#include "arrays.hpp"
#include "extents.hpp"

#include <suri/algorithm.hpp>

namespace bench::interior {

using suri::Index;
using suri::Vec;
using suri::View;

constexpr int threads = 256;

__global__ void __launch_bounds__(threads)
    sumInterior(float const* __restrict__ in, int nz, int ny, int nx, float* out) {
    constexpr int warps = threads / warpWidth;
    __shared__ float sums[warps];
    int const lane = threadIdx.x % warpWidth;
    int const warp = threadIdx.x / warpWidth;
    float sum = 0;
    for (int row = blockIdx.x * warps + warp; row < (nz - 2) * (ny - 2); row += gridDim.x * warps) {
        float const* const first = in + ((row / (ny - 2) + 1) * ny + row % (ny - 2) + 1) * nx;
        for (int x = 1 + lane; x < nx - 1; x += 8 * warpWidth)
#pragma unroll
            for (int k = 0; k < 8; ++k)
                sum += x + k * warpWidth < nx - 1 ? first[x + k * warpWidth] : 0;
    }
    for (int distance = warpWidth / 2; distance > 0; distance /= 2)
        sum += shuffleDown(sum, distance);
    if (lane == 0)
        sums[warp] = sum;
    __syncthreads();
    if (threadIdx.x == 0) {
        for (int other = 1; other < warps; ++other)
            sum += sums[other];
        atomicAdd(out, sum);
    }
}

struct ElementAt {
    SURI_FN float operator()(Vec<3> const& at) const { return array[at]; }

    View<float const, 3> array;
};

std::vector<Variant> variantsOf(Index items, bool byIndices) {
    Vec<3> const extent = raggedExtent<3>(items);
    suri::Box const box{1, extent - 1};
    auto const arrays = std::make_shared<Arrays>();
    auto const in = arrays->input<float>(extent);
    auto const out = arrays->output<float>(Vec{1});
    auto const byHand = [=](int blocksEach) {
        return [=] {
            unsigned const blocks = suri::min(blocksFor(extent[0] * extent[1], threads / warpWidth),
                                              static_cast<unsigned>(blocksEach * multiprocessors()));
            checkStatus(VENDOR(MemsetAsync)(out.data(), 0, sizeof(float), stream()));
            sumInterior<<<blocks, threads, 0, stream()>>>(in.data(), static_cast<int>(extent[0]),
                                                          static_cast<int>(extent[1]), static_cast<int>(extent[2]),
                                                          out.data());
        };
    };
    auto const variant = [=](std::string name, std::function<void()> const& job) {
        return Variant{std::move(name), graphTimer(repeatsFor(items), job), [=] { return arrays->isAsExpected(job); }};
    };
    arrays->expectAs(byHand(8));
    std::vector variants{variant("suri", [=] {
        if (byIndices)
            suri::transformReduce(queue(), suri::indices(box), 0, suri::plus, ElementAt{in}, out);
        else
            suri::reduce(queue(), in.subview(box), 0, suri::plus, out);
    })};
    for (int const blocksEach : {4, 8, 32})
        variants.push_back(
            variant("by hand, " + std::to_string(blocksEach) + " blocks a multiprocessor", byHand(blocksEach)));
    return variants;
}

Rows const added{[] {
    for (Index const items : sized<std::vector<Index>>({1'000'000, 16'000'000, 120'000'000}, {20'000}))
        for (bool const byIndices : {false, true})
            addRow(std::string{"Interior sum, "} + (byIndices ? "indices, " : "subview, ") + roughly(items),
                   speedAtLeast(0.97), [=] { return variantsOf(items, byIndices); });
}};

} // namespace bench::interior
