#pragma once

#include <suri/runtime/launch/argument_info.hpp>
#include <suri/runtime/memory/pointer_scan.hpp>

namespace suri::detail {

class HeldMemory final : public RefCounted {
public:
    [[gnu::noinline]] void add(ArgumentInfo const& argument) {
        if (argument.buffer)
            allocations.insert(*Allocation::of(argument.buffer));
        if (argument.bytes == 0)
            addAt(reinterpret_cast<std::uintptr_t>(argument.address));
        for (Index offset = 0; offset < argument.bytes; offset += wordBytes)
            addAt(wordAt(argument.address, offset));
    }

    RefSet allocations;

private:
    void addAt(std::uintptr_t address) {
        AllocationMap& map = AllocationMap::get();
        if (Ref<Allocation> const found = map.mayHold(address) ? map.find(address) : Ref<Allocation>{})
            allocations.insert(*found);
    }
};

SURI_DETAIL_RUNTIME Ref<RefCounted> holdMemory(std::initializer_list<ArgumentInfo> arguments) {
    Ref const held{new HeldMemory};
    for (ArgumentInfo const& argument : arguments)
        held->add(argument);
    return Ref<RefCounted>{held->allocations.size() > 0 ? held.object : nullptr};
}

} // namespace suri::detail
