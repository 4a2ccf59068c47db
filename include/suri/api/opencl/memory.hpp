// Buffers in shared virtual memory, which keeps them pointers as on every other API.
#pragma once

#include <suri/api/api.hpp>
#include <suri/api/opencl/device.hpp>

#include <cstdint>
#include <map>
#include <mutex>

namespace suri::detail {

inline Problem needSharedVirtualMemory(OpenClDevice const& device, Memory kind) {
    if ((device.sharedVirtualMemory & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER) == 0)
        return Error{ErrorKind::invalidArgument, "the device has no shared virtual memory, which Suri's buffers need. "
                                                 "It can run only kernels that take no buffer."};
    if (kind != Memory::device && (device.sharedVirtualMemory & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) == 0)
        return Error{ErrorKind::invalidArgument, "the device has no fine-grained shared virtual memory, which pinned "
                                                 "and managed buffers need. Use suri::alloc and copies."};
    return {};
}

/// The allocations of all devices. A driver takes another context's pointer for the host's and crashes on it, so
/// copies and launches look each pointer up here.
class OpenClMemory {
public:
    static OpenClMemory& get() {
        static auto* const memory = new OpenClMemory;
        return *memory;
    }

    Problem allocate(OpenClDevice const& device, Memory kind, Index bytes, void*& memory) {
        if (Problem problem = needSharedVirtualMemory(device, kind))
            return problem;
        auto const most = static_cast<Index>(device.value<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE)) - alignment;
        if (bytes > most)
            return Error{ErrorKind::outOfMemory, join({"one buffer can have at most ", most, " bytes."})};
        cl_svm_mem_flags const flags = CL_MEM_READ_WRITE | (kind == Memory::device ? 0 : CL_MEM_SVM_FINE_GRAIN_BUFFER);
        void* const whole = openCl().clSVMAlloc(device.context, flags, static_cast<std::size_t>(bytes + alignment), 0);
        if (whole == nullptr)
            return Error{ErrorKind::outOfMemory, "out of memory."};
        Index const first = roundUp(addressOf(whole), alignment);
        memory = static_cast<char*>(whole) + (first - addressOf(whole));
        std::lock_guard const lock{mutex_};
        byLastAddress_[first + bytes - 1] = {first, whole, &device};
        return {};
    }

    void free(void* memory) {
        Block const block = [this, memory] {
            std::lock_guard const lock{mutex_};
            return byLastAddress_.extract(byLastAddress_.lower_bound(addressOf(memory))).mapped();
        }();
        openCl().clSVMFree(block.device->context, block.whole);
    }

    /// Refuses an address in a buffer of another device.
    Problem checkReach(OpenClDevice const& device, void const* pointer) {
        std::lock_guard const lock{mutex_};
        auto const found = byLastAddress_.lower_bound(addressOf(pointer));
        if (found == byLastAddress_.end() || found->second.first > addressOf(pointer) ||
            found->second.device == &device)
            return {};
        return Error{ErrorKind::invalidArgument,
                     join({"a buffer is of opencl:", found->second.device->index,
                           ", and the queue is of opencl:", device.index, ". Copy it to this device."})};
    }

private:
    /// What a buffer promises. OpenCL may refuse to align further than 128 bytes.
    static constexpr Index alignment = 256;

    struct Block {
        Index first;
        void* whole;
        OpenClDevice const* device;
    };

    static Index addressOf(void const* pointer) { return reinterpret_cast<std::intptr_t>(pointer); }

    std::mutex mutex_;
    std::map<Index, Block> byLastAddress_;
};

} // namespace suri::detail
