#pragma once

#include <cstddef>
#include <optional>

namespace hip_on_cpu {

enum class Memory { device, pooled, pinned, managed };

struct Allocation {
    std::byte* begin;
    std::size_t bytes;
    Memory kind;
    int device;

    bool isOnDevice() const { return kind == Memory::device || kind == Memory::pooled; }
};

/// None for ordinary memory of the host.
std::optional<Allocation> allocationAt(void const* address);

/// The address by which the stand-in itself reaches memory.
std::byte* reachable(void const* address);

} // namespace hip_on_cpu
