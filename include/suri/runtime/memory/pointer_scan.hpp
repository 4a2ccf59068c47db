// Finds the buffers that an object refers to, whatever its type, as a conservative garbage collector does: each aligned
// word that points into an allocation counts. A number that only looks like an address keeps memory a little longer.
#pragma once

#include <suri/runtime/queue/queue_state.hpp>

namespace suri::detail {

inline constexpr Index wordBytes = sizeof(std::uintptr_t);

inline std::uintptr_t wordAt(void const* object, Index offset) {
    std::uintptr_t word;
    __builtin_memcpy(&word, static_cast<char const*>(object) + offset, sizeof word);
    return word;
}

/// Notes the queue's use of the allocation at `address`, if there is one. A repeated launch takes no lock for it.
inline void useMemoryAt(QueueState& queue, AllocationMap& map, std::uintptr_t address) {
    struct Noted {
        std::uintptr_t address;
        Index stream;
        Index generation;
    };
    constexpr int indexBits = 6;
    static thread_local Noted recent[1 << indexBits];
    Noted& noted = recent[address * 0x9e37'79b9'7f4a'7c15 >> (64 - indexBits)];
    Noted const now{address, queue.stream->serial, map.generation()};
    if (noted.address == address && noted.stream == now.stream && noted.generation == now.generation &&
        queue.device.orphanedErrors.load(std::memory_order_relaxed) == 0) [[likely]]
        return;
    if (Ref<Allocation> const allocation = map.find(address))
        queue.use(*allocation);
    noted = now;
}

/// The same for each word of an object.
[[gnu::noinline]] inline void useMemoryIn(QueueState& queue, void const* object, Index bytes) {
    AllocationMap& map = AllocationMap::get();
    for (Index offset = 0; offset + wordBytes <= bytes; offset += wordBytes)
        if (std::uintptr_t const word = wordAt(object, offset); map.mayHold(word))
            useMemoryAt(queue, map, word);
}

} // namespace suri::detail
