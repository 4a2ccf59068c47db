#include "runtime/code.hpp"
#include "runtime/stream.hpp"

#include <algorithm>
#include <cstring>

namespace hip_on_cpu {
namespace {

/// What `<<<>>>` leaves for the kernel's stub.
struct Configuration {
    dim3 blocks;
    dim3 threads;
    std::size_t ldsBytes = 0;
    hipStream_t stream = nullptr;
};

thread_local Configuration pushed;

constexpr std::size_t divideUp(std::size_t a, std::size_t b) {
    return (a + b - 1) / b;
}

/// As the hardware hands out waves, registers, barriers and LDS, of which a unit has 128 granules.
std::size_t blocksPerUnit(Gpu const& gpu, Kernel const& kernel, unsigned threads, std::size_t dynamicLdsBytes) {
    std::size_t const waves = divideUp(threads, gpu.waveWidth);
    std::size_t const registers = divideUp(std::max(kernel.registers, 1), gpu.registerGranule) * gpu.registerGranule;
    std::size_t blocks =
        Gpu::simdsPerUnit * std::min<std::size_t>(gpu.wavesPerSimd, gpu.registersPerSimd / registers) / waves;
    if (waves > 1)
        blocks = std::min<std::size_t>(blocks, gpu.barriersPerUnit);
    if (std::size_t const granules = divideUp(kernel.ldsBytes + dynamicLdsBytes, gpu.ldsBytesPerUnit / 128))
        blocks = std::min(blocks, 128 / granules);
    return blocks;
}

void launch(void const* function, Configuration const& given, void** arguments, bool cooperative) {
    std::shared_ptr<Stream> const stream = Stream::of(given.stream);
    require(stream->device == currentDevice, hipErrorInvalidHandle);
    Gpu const& gpu = gpus[currentDevice];
    Kernel const& kernel = kernelOf(function, currentDevice);
    Dispatch dispatch{&kernel,
                      gpu.waveWidth,
                      {given.blocks.x, given.blocks.y, given.blocks.z},
                      {given.threads.x, given.threads.y, given.threads.z},
                      given.ldsBytes,
                      cooperative,
                      {}};
    for (int axis = 0; axis < 3; ++axis) {
        std::uint64_t const threads = std::uint64_t{dispatch.blocks[axis]} * dispatch.threads[axis];
        require(threads > 0 && threads <= UINT32_MAX && dispatch.threads[axis] <= Gpu::maxThreadsPerBlock,
                hipErrorInvalidConfiguration);
    }
    require(dispatch.threadCount() <= Gpu::maxThreadsPerBlock, hipErrorInvalidConfiguration);
    require(dispatch.threadCount() <= kernel.maxThreads, hipErrorLaunchFailure);
    require(kernel.ldsBytes + given.ldsBytes <= Gpu::ldsBytesPerBlock, hipErrorInvalidValue);
    if (cooperative) {
        stream->requireNoCapture();
        require(dispatch.blockCount() <=
                    Gpu::units * blocksPerUnit(gpu, kernel, dispatch.threadCount(), given.ldsBytes),
                hipErrorCooperativeLaunchTooLarge);
    }

    for (Kernel::Argument const& place : kernel.arguments) {
        dispatch.kernargs.resize(divideUp(place.offset + place.bytes, sizeof(KernargLine)));
        std::memcpy(reinterpret_cast<std::byte*>(dispatch.kernargs.data()) + place.offset, *arguments++, place.bytes);
    }
    stream->submit([dispatch = std::move(dispatch)] { run(dispatch); });
}

} // namespace
} // namespace hip_on_cpu

using namespace hip_on_cpu;

// NOLINTBEGIN(readability-identifier-naming): the names are HIP's.

hipError_t hipFuncGetAttributes(hipFuncAttributes* attr, void const* func) {
    return call([&] {
        Kernel const& kernel = kernelOf(func, currentDevice);
        *attr = {};
        attr->numRegs = kernel.registers;
        attr->sharedSizeBytes = kernel.ldsBytes;
        attr->localSizeBytes = kernel.privateBytes;
        attr->maxThreadsPerBlock = static_cast<int>(kernel.maxThreads);
        attr->maxDynamicSharedSizeBytes = static_cast<int>(Gpu::ldsBytesPerBlock - kernel.ldsBytes);
    });
}

hipError_t hipOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, void const* f, int blockSize,
                                                        std::size_t dynSharedMemPerBlk) {
    return call([&] {
        require(blockSize > 0, hipErrorInvalidValue);
        Kernel const& kernel = kernelOf(f, currentDevice);
        *numBlocks = static_cast<int>(blocksPerUnit(gpus[currentDevice], kernel, blockSize, dynSharedMemPerBlk));
    });
}

hipError_t hipLaunchKernel(void const* function_address, dim3 numBlocks, dim3 dimBlocks, void** args,
                           std::size_t sharedMemBytes, hipStream_t stream) {
    return call([&] { launch(function_address, {numBlocks, dimBlocks, sharedMemBytes, stream}, args, false); });
}

hipError_t hipLaunchCooperativeKernel(void const* f, dim3 gridDim, dim3 blockDimX, void** kernelParams,
                                      unsigned sharedMemBytes, hipStream_t stream) {
    return call([&] { launch(f, {gridDim, blockDimX, sharedMemBytes, stream}, kernelParams, true); });
}

hipError_t __hipPushCallConfiguration(dim3 gridDim, dim3 blockDim, std::size_t sharedMem, hipStream_t stream) {
    return call([&] { pushed = {gridDim, blockDim, sharedMem, stream}; });
}

hipError_t __hipPopCallConfiguration(dim3* gridDim, dim3* blockDim, std::size_t* sharedMem, hipStream_t* stream) {
    return call([&] {
        std::tie(*gridDim, *blockDim, *sharedMem, *stream) =
            std::tie(pushed.blocks, pushed.threads, pushed.ldsBytes, pushed.stream);
    });
}

// NOLINTEND(readability-identifier-naming)
