// Each allocation has pages of its own and ends near an unmapped one, so most accesses past it or after it fault.

#include "runtime/memory.hpp"

#include "device/wave.hpp"
#include "fail.hpp"
#include "runtime/stream.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <cstring>
#include <map>

namespace hip_on_cpu {
namespace {

constexpr std::size_t pageBytes = 4096;
constexpr std::size_t alignment = 256;

struct Heap {
    std::mutex mutex;
    std::map<void const*, Allocation> allocations;
    std::size_t used[deviceCount] = {};
};

auto& heap = *new Heap;

constexpr std::size_t roundUp(std::size_t bytes, std::size_t unit) {
    return (bytes + unit - 1) / unit * unit;
}

void* allocate(Memory kind, int device, std::size_t bytes) {
    requireNoGlobalCapture();
    if (bytes == 0)
        return nullptr;
    Allocation made{nullptr, bytes, kind, device};
    std::lock_guard const lock{heap.mutex};
    require(bytes <= Gpu::memoryBytes - (made.isOnDevice() ? heap.used[device] : 0), hipErrorOutOfMemory);
    std::size_t const mapped = roundUp(bytes, pageBytes);
    void* const pages = mmap(nullptr, mapped + pageBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    require(pages != MAP_FAILED && mprotect(pages, mapped, PROT_READ | PROT_WRITE) == 0, hipErrorOutOfMemory);
    std::memset(pages, garbageByte, mapped);

    made.begin = static_cast<std::byte*>(pages) + (mapped - roundUp(bytes, alignment));
    if (made.isOnDevice()) {
        made.begin = reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(made.begin) | deviceBit);
        heap.used[device] += bytes;
    }
    heap.allocations.emplace(made.begin, made);
    return made.begin;
}

/// Makes an address invalid for later calls.
Allocation withdraw(void* address, std::initializer_list<Memory> kinds) {
    std::lock_guard const lock{heap.mutex};
    auto const found = heap.allocations.find(address);
    if (found == heap.allocations.end() || std::ranges::count(kinds, found->second.kind) == 0)
        fail("memory is freed twice, or by the wrong call");
    return heap.allocations.extract(found).mapped();
}

void release(Allocation const& allocation) {
    std::size_t const mapped = roundUp(allocation.bytes, pageBytes);
    munmap(reachable(allocation.begin) - (mapped - roundUp(allocation.bytes, alignment)), mapped + pageBytes);
    std::lock_guard const lock{heap.mutex};
    heap.used[allocation.device] -= allocation.isOnDevice() ? allocation.bytes : 0;
}

/// Unlike HIP it does not wait for the device first, so that freeing too early faults.
hipError_t freeNow(void* address, std::initializer_list<Memory> kinds) {
    return call([&] {
        requireNoGlobalCapture();
        if (address != nullptr)
            release(withdraw(address, kinds));
    });
}

} // namespace

std::optional<Allocation> allocationAt(void const* address) {
    std::lock_guard const lock{heap.mutex};
    auto found = heap.allocations.upper_bound(address);
    if (found == heap.allocations.begin())
        return std::nullopt;
    Allocation const& before = (--found)->second;
    return address < before.begin + before.bytes ? std::optional{before} : std::nullopt;
}

std::byte* reachable(void const* address) {
    return reinterpret_cast<std::byte*>(reinterpret_cast<std::uintptr_t>(address) & ~deviceBit);
}

void expectCoarseGrained(void const* address) DEVICE_CALL("memory.expect.coarse");

/// Before an atomic that was compiled for the device's own memory.
void expectCoarseGrained(void const* address) {
    if (reachable(address) == address && allocationAt(address))
        fail("an atomic on pinned or managed memory would be lost over PCIe, in " +
             self->wave->block->dispatch->kernel->name);
}

} // namespace hip_on_cpu

using namespace hip_on_cpu;

hipError_t hipMalloc(void** ptr, std::size_t size) {
    return call([&] { *ptr = allocate(Memory::device, currentDevice, size); });
}

hipError_t hipHostMalloc(void** ptr, std::size_t size, unsigned) {
    return call([&] { *ptr = allocate(Memory::pinned, currentDevice, size); });
}

hipError_t hipMallocManaged(void** dev_ptr, std::size_t size, unsigned) { // NOLINT(readability-identifier-naming)
    return call([&] { *dev_ptr = allocate(Memory::managed, currentDevice, size); });
}

hipError_t hipFree(void* ptr) {
    return freeNow(ptr, {Memory::device, Memory::pooled, Memory::managed});
}

hipError_t hipHostFree(void* ptr) {
    return freeNow(ptr, {Memory::pinned});
}

hipError_t hipMemGetInfo(std::size_t* free, std::size_t* total) {
    return call([&] {
        std::lock_guard const lock{heap.mutex};
        *total = Gpu::memoryBytes;
        *free = *total - heap.used[currentDevice];
    });
}

hipError_t hipPointerGetAttributes(hipPointerAttribute_t* attributes, void const* ptr) {
    return call([&] {
        std::optional<Allocation> const found = allocationAt(ptr);
        require(found.has_value(), hipErrorInvalidValue);
        *attributes = {.memoryType = found->isOnDevice() ? hipMemoryTypeDevice : hipMemoryTypeHost,
                       .device = found->device,
                       .devicePointer = const_cast<void*>(ptr),
                       .hostPointer = found->isOnDevice() ? nullptr : const_cast<void*>(ptr),
                       .isManaged = found->kind == Memory::managed ? 1 : 0,
                       .allocationFlags = 0};
    });
}

// A pool keeps nothing, so its handle is only that of its device.
// NOLINTBEGIN(readability-identifier-naming): the parameters' names are HIP's.

hipError_t hipMemPoolCreate(hipMemPool_t* mem_pool, hipMemPoolProps const* pool_props) {
    return call([&] {
        Gpu const& gpu = gpuOf(pool_props->location.id);
        require(gpu.hasPools, hipErrorNotSupported);
        require(pool_props->allocType == hipMemAllocationTypePinned &&
                    pool_props->location.type == hipMemLocationTypeDevice,
                hipErrorInvalidValue);
        *mem_pool = reinterpret_cast<hipMemPool_t>(const_cast<Gpu*>(&gpu));
    });
}

hipError_t hipMemPoolSetAttribute(hipMemPool_t mem_pool, hipMemPoolAttr attr, void*) {
    return call([&] { require(mem_pool != nullptr && attr == hipMemPoolAttrReleaseThreshold, hipErrorInvalidValue); });
}

hipError_t hipMemPoolTrimTo(hipMemPool_t mem_pool, std::size_t) {
    return call([&] { require(mem_pool != nullptr, hipErrorInvalidValue); });
}

hipError_t hipMallocFromPoolAsync(void** dev_ptr, std::size_t size, hipMemPool_t mem_pool, hipStream_t stream) {
    return call([&] {
        Stream::of(stream)->requireNoCapture();
        *dev_ptr = allocate(Memory::pooled, static_cast<int>(reinterpret_cast<Gpu const*>(mem_pool) - gpus), size);
    });
}

hipError_t hipFreeAsync(void* dev_ptr, hipStream_t stream) {
    return call([&] {
        Stream::of(stream)->requireNoCapture();
        Stream::of(stream)->submit([freed = withdraw(dev_ptr, {Memory::pooled})] { release(freed); });
    });
}

// NOLINTEND(readability-identifier-naming)
