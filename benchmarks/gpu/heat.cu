// The heat example's one launch, beside a graph that holds a hand-written kernel for each step, or for several.
#include "gpu.hpp"

#include <heat/plate.hpp>
#include <heat/serial.hpp>

namespace bench::heat {

// The baselines' plates lie in a frame of zeros, so their loads need no tests. Each row starts a cache line.
constexpr int frame = 32;

/// When the next kernel may start, to wait on the device for this one's results. It needs NVIDIA's sm_90.
enum class Overlap { never, atEnd, atStart };

__device__ __forceinline__ float mean(float centre, float above, float below, float left, float right) {
    return (centre + ((above + right) + (left + below))) * 0.2F;
}

/// A thread takes four columns of `rows` rows.
template <int height, int pitch, int rows, Overlap overlap>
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
        *reinterpret_cast<float4*>(to + i * pitch) =
            float4{mean(line.x, above.x, below.x, left[i], line.y), mean(line.y, above.y, below.y, line.x, line.z),
                   mean(line.z, above.z, below.z, line.y, line.w), mean(line.w, above.w, below.w, line.z, right[i])};
    }
}

/// Does `steps` steps of a window of 128 columns and `warps * rows` rows in registers, of which the middle stays right.
template <int width, int height, int pitch, int steps, int warps, int rows>
__global__ void __launch_bounds__(warps * 32) severalSteps(float const* from, float* to) {
    static_assert(width % 4 == 0 && steps % 4 == 0);
    __shared__ float4 edges[2][2][warps][32];
    int const lane = threadIdx.x;
    int const warp = threadIdx.y;
    int const x = blockIdx.x * (128 - 2 * steps) - steps + 4 * lane;
    int const top = blockIdx.y * (warps * rows - 2 * steps) - steps + warp * rows;
#if __CUDA_ARCH__ >= 900
    cudaGridDependencySynchronize();
#endif
    auto const onPlate = [=](int i) { return x >= 0 && x < width && top + i >= 0 && top + i < height; };
    float4 cells[rows];
    for (int i = 0; i < rows; ++i)
        cells[i] = onPlate(i) ? *reinterpret_cast<float4 const*>(from + (top + i) * pitch + x) : float4{};
    for (int step = 0; step < steps; ++step) {
        edges[step % 2][0][warp][lane] = cells[0];
        edges[step % 2][1][warp][lane] = cells[rows - 1];
        __syncthreads();
        float4 above = edges[step % 2][1][max(warp - 1, 0)][lane];
        float4 const last = edges[step % 2][0][min(warp + 1, warps - 1)][lane];
#pragma unroll
        for (int i = 0; i < rows; ++i) {
            float4 const line = cells[i];
            float4 const below = i + 1 < rows ? cells[(i + 1) % rows] : last;
            float const left = shuffleUp<float>(line.w, 1);
            float const right = shuffleDown<float>(line.x, 1);
            float4 const next{
                mean(line.x, above.x, below.x, left, line.y), mean(line.y, above.y, below.y, line.x, line.z),
                mean(line.z, above.z, below.z, line.y, line.w), mean(line.w, above.w, below.w, line.z, right)};
            if (onPlate(i))
                cells[i] = next;
            above = line;
        }
    }
    for (int i = 0; i < rows; ++i) {
        int const row = warp * rows + i;
        if (onPlate(i) && 4 * lane >= steps && 4 * lane < 128 - steps && row >= steps && row < warps * rows - steps)
            *reinterpret_cast<float4*>(to + (top + i) * pitch + x) = cells[i];
    }
}

/// What the variants share.
template <int columns, int lines, int count>
struct Data {
    static constexpr int width = columns;
    static constexpr int height = lines;
    static constexpr int steps = count;
    static constexpr int pitch = width + (2 * frame);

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

#if defined(__HIP__)

bool canOverlap() {
    return false;
}

template <Overlap>
void launchStep(void (*kernel)(float const*, float*), dim3 blocks, dim3 threads, float const* from, float* to) {
    kernel<<<blocks, threads, 0, stream()>>>(from, to);
}

#else

bool canOverlap() {
    int major = 0;
    checkStatus(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
    return major >= 9;
}

template <Overlap overlap>
void launchStep(void (*kernel)(float const*, float*), dim3 blocks, dim3 threads, float const* from, float* to) {
    cudaLaunchAttribute early{};
    early.id = cudaLaunchAttributeProgrammaticStreamSerialization;
    early.val.programmaticStreamSerializationAllowed = 1;
    cudaLaunchConfig_t const config{blocks, threads, 0, stream(), &early, overlap == Overlap::never ? 0U : 1U};
    checkStatus(cudaLaunchKernelEx(&config, kernel, from, to));
}

#endif

template <int rows, Overlap overlap, class D>
GraphExec captureSteps(D& data, dim3 threads) {
    static_assert(D::height % rows == 0 && D::steps % 2 == 0);
    dim3 const blocks{blocksFor(D::width / 4, threads.x), blocksFor(D::height / rows, threads.y)};

    return captureGraph([&] {
        for (int i = 0; i < D::steps; ++i)
            launchStep<overlap>(step<D::height, D::pitch, rows, overlap>, blocks, threads, data.plate(i % 2).data(),
                                data.plate(1 - i % 2).data());
    });
}

/// The graph leaves the plate in that one of the two.
template <class D>
Variant replaying(std::string const& name, std::shared_ptr<D> const& data, GraphExec const& graph, int result) {
    return onDevice(
        name, 1, [data, graph] { checkStatus(VENDOR(GraphLaunch)(graph.get(), stream())); },
        [data, result](auto const& job) {
            queue().copy(suri::View{data->start.data(), suri::Vec{D::height, D::width}}, data->plate(0));
            job();
            return queue().download(data->plate(result)) == data->expected;
        });
}

template <int rows, Overlap overlap, class D>
Variant byGraph(std::shared_ptr<D> const& data, dim3 threads) {
    char const* const suffixes[] = {"", ", overlap at end", ", overlap at start"};
    std::string const name = "graph, " + std::to_string(rows) + " rows a thread, " + std::to_string(threads.x) + " x " +
                             std::to_string(threads.y) + suffixes[static_cast<int>(overlap)];
    return replaying(name, data, captureSteps<rows, overlap>(*data, threads), 0);
}

template <int steps, int warps, int rows, class D>
Variant bySeveralSteps(std::shared_ptr<D> const& data) {
    static_assert(D::steps % steps == 0);
    dim3 const blocks{blocksFor(D::width, 128 - 2 * steps), blocksFor(D::height, warps * rows - 2 * steps)};
    auto* const launch = canOverlap() ? launchStep<Overlap::atEnd> : launchStep<Overlap::never>;
    GraphExec const graph = captureGraph([&] {
        for (int i = 0; i < D::steps / steps; ++i)
            launch(severalSteps<D::width, D::height, D::pitch, steps, warps, rows>, blocks, dim3{32, warps},
                   data->plate(i % 2).data(), data->plate(1 - i % 2).data());
    });
    return replaying("graph, " + std::to_string(steps) + " steps a launch, " + std::to_string(warps * rows) + " rows",
                     data, graph, D::steps / steps % 2);
}

template <int rows, class D>
void addGraphs(std::vector<Variant>& variants, std::shared_ptr<D> const& data) {
    for (dim3 const threads : {dim3{64, 4}, dim3{128, 4}}) {
        variants.push_back(byGraph<rows, Overlap::never>(data, threads));
        if (canOverlap()) {
            variants.push_back(byGraph<rows, Overlap::atEnd>(data, threads));
            variants.push_back(byGraph<rows, Overlap::atStart>(data, threads));
        }
    }
}

template <class D>
Variant bySuri(std::shared_ptr<D> const& data) {
    using Plate = example::Plate;
    auto const fresh = [data] { return Plate{queue(), data->start, {D::height, D::width}}; };
    auto const plate = std::make_shared<Plate>(fresh());
    return onDevice(
        "suri", 1, [plate, blocks = plate->usefulBlocks()] { plate->advance(D::steps, blocks); },
        [=](auto const& job) {
            *plate = fresh();
            job();
            return plate->temperatures() == data->expected;
        });
}

template <class D>
std::string nameOf() {
    return "heat, " + std::to_string(D::width) + " x " + std::to_string(D::height) + " f32, " +
           std::to_string(D::steps) + " steps";
}

template <class D>
void addRowBesideSingleSteps() {
    addRow(nameOf<D>(), speedAtLeast(2.5), [] {
        requireCooperativeLaunch();
        auto const data = std::make_shared<D>();
        std::vector variants{bySuri(data)};
        addGraphs<3>(variants, data);
        addGraphs<4>(variants, data);
        addGraphs<6>(variants, data);
        addGraphs<11>(variants, data);
        return variants;
    });
}

template <class D>
void addRowBesideSeveralSteps() {
    addRow(nameOf<D>() + ", beside several a launch", speedAtLeast(1), [] {
        requireCooperativeLaunch();
        auto const data = std::make_shared<D>();
        return std::vector{bySuri(data), bySeveralSteps<4, 8, 8>(data), bySeveralSteps<8, 8, 8>(data),
                           bySeveralSteps<8, 16, 8>(data), bySeveralSteps<8, 8, 16>(data)};
    });
}

void addRows() {
    if (isSmall()) {
        addRowBesideSingleSteps<Data<512, 132, 16>>();
        addRowBesideSeveralSteps<Data<512, 132, 16>>();
        return;
    }
    addRowBesideSingleSteps<Data<2048, 1452, 1000>>();
    addRowBesideSeveralSteps<Data<2048, 1452, 1000>>();
    addRowBesideSeveralSteps<Data<1452, 2048, 1000>>();
}

Rows const added{addRows};

} // namespace bench::heat
