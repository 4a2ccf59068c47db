// The heat example's one launch, beside a CUDA graph that holds a hand-written kernel for each step.
#include "gpu.hpp"

#include <heat/plate.hpp>
#include <heat/serial.hpp>

namespace bench::heat {

constexpr int width = 2048;
constexpr int height = 1452;
constexpr int steps = 1000;

// The baselines' plates lie in a frame of zeros, so their loads need no tests. Each row starts a cache line.
constexpr int frame = 32;
constexpr int pitch = width + (2 * frame);

/// When the next kernel may start, to wait on the device for this one's results. It needs compute capability 9.
enum class Overlap { never, atEnd, atStart };

__device__ __forceinline__ float mean(float centre, float above, float below, float left, float right) {
    return (centre + ((above + right) + (left + below))) * 0.2F;
}

/// A thread takes four columns of `rows` rows.
template <int rows, Overlap overlap>
__global__ void step(float const* from, float* to) {
    int const x = 4 * (blockIdx.x * blockDim.x + threadIdx.x);
    int const y = rows * (blockIdx.y * blockDim.y + threadIdx.y);
#if __CUDA_ARCH__ >= 900
    if constexpr (overlap == Overlap::atStart)
        cudaTriggerProgrammaticLaunchCompletion();
    if constexpr (overlap != Overlap::never)
        cudaGridDependencySynchronize();
#endif
    if (y >= height)
        return;
    from += y * pitch + x;
    to += y * pitch + x;

    float4 lines[rows + 2];
    float left[rows];
    float right[rows];
    for (int i = 0; i < rows + 2; ++i)
        lines[i] = *reinterpret_cast<float4 const*>(from + (i - 1) * pitch);
    for (int i = 0; i < rows; ++i) {
        left[i] = from[i * pitch - 1];
        right[i] = from[i * pitch + 4];
    }
    for (int i = 0; i < rows; ++i) {
        float4 const above = lines[i];
        float4 const line = lines[i + 1];
        float4 const below = lines[i + 2];
        *reinterpret_cast<float4*>(to + i * pitch) = {
            mean(line.x, above.x, below.x, left[i], line.y), mean(line.y, above.y, below.y, line.x, line.z),
            mean(line.z, above.z, below.z, line.y, line.w), mean(line.w, above.w, below.w, line.z, right[i])};
    }
}

/// What the variants share.
struct Data {
    static Buffer<float, 2> framedZeros() {
        auto buffer = suri::alloc<float>(queue(), suri::Vec{height + 2, pitch});
        queue().fill(buffer, 0.0F);
        return buffer;
    }

    auto plate(int which) { return framed[which].subview({1, frame}, {height, width}); }

    std::vector<float> start = randomValues<float>(width * height, 1);
    std::vector<float> expected = example::serialHeat(start, height, width, steps);
    Buffer<float, 2> framed[2] = {framedZeros(), framedZeros()};
};

template <int rows, Overlap overlap>
std::shared_ptr<CUgraphExec_st> captureSteps(Data& data, dim3 threads) {
    static_assert(height % rows == 0 && steps % 2 == 0);
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    dim3 const blocks{blocksFor(width / 4, threads.x), blocksFor(height / rows, threads.y)};
    cudaLaunchConfig_t const config{blocks, threads, 0, stream(), &early, overlap == Overlap::never ? 0U : 1U};

    checkCuda(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeThreadLocal));
    for (int i = 0; i < steps; ++i)
        checkCuda(
            cudaLaunchKernelEx(&config, step<rows, overlap>, data.plate(i % 2).data(), data.plate(1 - i % 2).data()));
    cudaGraph_t graph = nullptr;
    checkCuda(cudaStreamEndCapture(stream(), &graph));
    cudaGraphExec_t executable = nullptr;
    checkCuda(cudaGraphInstantiate(&executable, graph));
    checkCuda(cudaGraphDestroy(graph));
    return {executable, cudaGraphExecDestroy};
}

template <int rows, Overlap overlap>
Variant byGraph(std::shared_ptr<Data> const& data, dim3 threads) {
    char const* const suffixes[] = {"", ", overlap at end", ", overlap at start"};
    std::string const name = "graph, " + std::to_string(rows) + " rows a thread, " + std::to_string(threads.x) + " x " +
                             std::to_string(threads.y) + suffixes[static_cast<int>(overlap)];
    auto const graph = captureSteps<rows, overlap>(*data, threads);
    return onDevice(
        name, 1, [data, graph] { checkCuda(cudaGraphLaunch(graph.get(), stream())); },
        [data](auto const& job) {
            queue().copy(suri::View{data->start.data(), suri::Vec{height, width}}, data->plate(0));
            job();
            return queue().download(data->plate(0)) == data->expected;
        });
}

template <int rows>
void addGraphs(std::vector<Variant>& variants, std::shared_ptr<Data> const& data) {
    int major = 0;
    checkCuda(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
    for (dim3 const threads : {dim3{64, 4}, dim3{128, 4}}) {
        variants.push_back(byGraph<rows, Overlap::never>(data, threads));
        if (major >= 9) {
            variants.push_back(byGraph<rows, Overlap::atEnd>(data, threads));
            variants.push_back(byGraph<rows, Overlap::atStart>(data, threads));
        }
    }
}

Variant bySuri(std::shared_ptr<Data> const& data) {
    using Plate = example::Plate;
    auto const fresh = [data] { return Plate{queue(), data->start, {height, width}}; };
    auto const plate = std::make_shared<Plate>(fresh());
    return onDevice(
        "suri", 1, [plate, blocks = plate->usefulBlocks()] { plate->advance(steps, blocks); },
        [=](auto const& job) {
            *plate = fresh();
            job();
            return plate->temperatures() == data->expected;
        });
}

void addRows() {
    addRow("heat, 2048 x 1452 f32, 1000 steps", speedAtLeast(2.5), [] {
        auto const data = std::make_shared<Data>();
        std::vector variants{bySuri(data)};
        addGraphs<3>(variants, data);
        addGraphs<4>(variants, data);
        addGraphs<6>(variants, data);
        addGraphs<11>(variants, data);
        return variants;
    });
}

Rows const added{addRows};

} // namespace bench::heat
