// The heat example's one launch, beside a graph that holds a hand-written kernel for each step.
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

template <int rows, Overlap overlap, class D>
Variant byGraph(std::shared_ptr<D> const& data, dim3 threads) {
    char const* const suffixes[] = {"", ", overlap at end", ", overlap at start"};
    std::string const name = "graph, " + std::to_string(rows) + " rows a thread, " + std::to_string(threads.x) + " x " +
                             std::to_string(threads.y) + suffixes[static_cast<int>(overlap)];
    auto const graph = captureSteps<rows, overlap>(*data, threads);
    return onDevice(
        name, 1, [data, graph] { checkStatus(VENDOR(GraphLaunch)(graph.get(), stream())); },
        [data](auto const& job) {
            queue().copy(suri::View{data->start.data(), suri::Vec{D::height, D::width}}, data->plate(0));
            job();
            return queue().download(data->plate(0)) == data->expected;
        });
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
void addRowOf() {
    std::string const extent = std::to_string(D::width) + " x " + std::to_string(D::height);
    addRow("heat, " + extent + " f32, " + std::to_string(D::steps) + " steps", speedAtLeast(2.5), [] {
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

void addRows() {
    sized(addRowOf<Data<2048, 1452, 1000>>, addRowOf<Data<512, 132, 10>>)();
}

Rows const added{addRows};

} // namespace bench::heat
