#pragma once

#include <suri/core/view.hpp>
#include <suri/runtime/queue/queue_calls.hpp>

namespace suri::detail {

/// A sort's second copy of its arrays, and some bytes besides, in one allocation. `Value` may be Nothing.
template <class Key, class Value>
class SpareArrays {
    static constexpr bool hasValues = !isSame<Value, Nothing>;

    static Index roomFor(Index size, Index elementBytes) { return detail::roundUp(size * elementBytes, 256); }

    TemporaryMemory const memory_;

public:
    static constexpr Index itemBytes = sizeof(Key) + (hasValues ? sizeof(Value) : 0);

    SpareArrays(QueueRef queue, Index size, Index restBytes)
        : memory_{queue, roomFor(size, sizeof(Key)) + roomFor(size, hasValues ? sizeof(Value) : 0) + restBytes},
          keys{reinterpret_cast<Key*>(memory_.data()), size} {
        char* next = memory_.data() + roomFor(size, sizeof(Key));
        if constexpr (hasValues) {
            values = View{reinterpret_cast<Value*>(next), size};
            next += roomFor(size, sizeof(Value));
        }
        rest = next;
    }

    View<Key> keys;
    Conditional<hasValues, View<Value>, Nothing> values;
    void* rest = nullptr;
};

} // namespace suri::detail
