#include "runtime/memory.hpp"
#include "runtime/stream.hpp"

#include <cstring>

namespace hip_on_cpu {
namespace {

/// Checks that the bytes lie within one allocation, if they are HIP's. Says whether they are the host's own instead.
bool isPageable(void const* address, std::size_t bytes) {
    std::optional<Allocation> const found = allocationAt(address);
    require(found ? static_cast<std::byte const*>(address) + bytes <= found->begin + found->bytes
                  : address != nullptr && reachable(address) == address,
            hipErrorInvalidValue);
    return !found;
}

/// HIP makes a copy of pageable memory before it returns.
void submit(hipStream_t handle, bool waits, Work work) {
    std::shared_ptr<Stream> const stream = Stream::of(handle);
    std::uint64_t const end = stream->submit(std::move(work));
    if (waits)
        stream->waitFor(end);
}

/// The bytes from a box's first to its last.
std::size_t spanOf(hipPitchedPtr const& memory, hipExtent const& extent) {
    require(extent.width <= memory.pitch && (extent.depth == 1 || extent.height <= memory.ysize), hipErrorInvalidValue);
    return ((extent.depth - 1) * memory.ysize + extent.height - 1) * memory.pitch + extent.width;
}

std::byte* rowOf(hipPitchedPtr const& memory, std::size_t z, std::size_t y) {
    return reachable(memory.ptr) + (z * memory.ysize + y) * memory.pitch;
}

bool isOrigin(hipPos const& position) {
    return position.x == 0 && position.y == 0 && position.z == 0;
}

} // namespace
} // namespace hip_on_cpu

using namespace hip_on_cpu;

hipError_t hipMemcpyAsync(void* dst, void const* src, std::size_t sizeBytes, hipMemcpyKind, hipStream_t stream) {
    return call([&] {
        if (sizeBytes == 0)
            return;
        bool const fromPageable = isPageable(src, sizeBytes);
        submit(stream, isPageable(dst, sizeBytes) || fromPageable,
               [=] { std::memcpy(reachable(dst), reachable(src), sizeBytes); });
    });
}

hipError_t hipMemcpy(void* dst, void const* src, std::size_t sizeBytes, hipMemcpyKind kind) {
    hipError_t const status = hipMemcpyAsync(dst, src, sizeBytes, kind, nullptr);
    return status != hipSuccess ? status : hipStreamSynchronize(nullptr);
}

hipError_t hipMemcpyPeerAsync(void* dst, int dstDeviceId, void const* src, int srcDevice, std::size_t sizeBytes,
                              hipStream_t stream) {
    auto const isOn = [](void const* address, int device) {
        std::optional<Allocation> const found = allocationAt(address);
        return found && found->device == device;
    };
    hipError_t const status =
        call([&] { require(isOn(dst, dstDeviceId) && isOn(src, srcDevice), hipErrorInvalidValue); });
    return status != hipSuccess ? status : hipMemcpyAsync(dst, src, sizeBytes, hipMemcpyDefault, stream);
}

hipError_t hipMemcpy3DAsync(hipMemcpy3DParms const* p, hipStream_t stream) {
    return call([&] {
        require(!p->srcArray && !p->dstArray && isOrigin(p->srcPos) && isOrigin(p->dstPos), hipErrorNotSupported);
        bool const fromPageable = isPageable(p->srcPtr.ptr, spanOf(p->srcPtr, p->extent));
        submit(stream, isPageable(p->dstPtr.ptr, spanOf(p->dstPtr, p->extent)) || fromPageable, [box = *p] {
            for (std::size_t z = 0; z < box.extent.depth; ++z)
                for (std::size_t y = 0; y < box.extent.height; ++y)
                    std::memcpy(rowOf(box.dstPtr, z, y), rowOf(box.srcPtr, z, y), box.extent.width);
        });
    });
}

hipError_t hipMemsetAsync(void* dst, int value, std::size_t sizeBytes, hipStream_t stream) {
    return call([&] {
        require(!isPageable(dst, sizeBytes), hipErrorInvalidValue);
        Stream::of(stream)->submit([=] { std::memset(reachable(dst), value, sizeBytes); });
    });
}
