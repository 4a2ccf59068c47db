// A simulated GPU runs in the host's address space. This keeps its kernels out of the host's memory.
#pragma once

#include <suri/runtime/launch/launch.hpp>
#include <suri/runtime/memory/pointer_scan.hpp>

#include <sys/mman.h>

namespace suri::detail {

inline bool isInBuffer(void const* address) {
    return static_cast<bool>(AllocationMap::get().find(reinterpret_cast<std::uintptr_t>(address)));
}

/// Copies of a launch's structs and lambdas, in which each address of host memory leads nowhere. A kernel that follows
/// one faults, as on the GPU. To refuse them would be wrong: the word may be padding, or a pointer that only the host
/// uses.
class ShieldedArguments {
public:
    [[gnu::cold]] explicit ShieldedArguments(KernelArguments const& arguments) {
        for (int position = 0; position <= arguments.count; ++position)
            if (ArgumentInfo const& info = arguments.infos[position]; info.kind == ArgumentInfo::Kind::record)
                shield(info, arguments.parameters[position == 0 ? 0 : position + 1]);
    }

private:
    static bool isHostAddress(std::uintptr_t word) {
        // Numbers that programs compute with are far more often below this than addresses are.
        constexpr std::uintptr_t lowest = std::uintptr_t{1} << 40;
        auto const page = static_cast<std::uintptr_t>(sysconf(_SC_PAGESIZE));
        unsigned char resident = 0;
        // NOLINTBEGIN(performance-no-int-to-ptr)
        return word >= lowest && word >> 48 == 0 && !isInBuffer(reinterpret_cast<void*>(word)) &&
               mincore(reinterpret_cast<void*>(word - word % page), 1, &resident) == 0;
        // NOLINTEND(performance-no-int-to-ptr)
    }

    void shield(ArgumentInfo const& info, void const*& parameter) {
        char* copy = nullptr;
        for (Index offset = 0; offset < info.bytes; offset += wordBytes) {
            std::uintptr_t const word = wordAt(info.address, offset);
            if (!isHostAddress(word))
                continue;
            copy = copy != nullptr ? copy : copyOf(info);
            std::uintptr_t const shielded = word | unreachableBits;
            __builtin_memcpy(copy + offset, &shielded, sizeof shielded);
            parameter = copy;
        }
    }

    char* copyOf(ArgumentInfo const& info) {
        // No type is aligned further than the lowest bit of its size.
        auto const bytes = static_cast<std::size_t>(info.bytes);
        std::size_t const alignment = bytes & (0 - bytes);
        char* const room = copies_.emplace_back(bytes + alignment, '\0').data();
        char* const copy = room + (0 - reinterpret_cast<std::uintptr_t>(room)) % alignment;
        __builtin_memcpy(copy, info.address, bytes);
        return copy;
    }

    std::list<std::string> copies_;
};

} // namespace suri::detail
