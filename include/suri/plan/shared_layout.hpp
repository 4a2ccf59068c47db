// Lays a kernel's arrays out in dynamic shared memory.
#pragma once

#include <suri/kernel/config.hpp>

namespace suri::detail {

/// Stands for the size of arrays with a negative count.
inline constexpr Index negativeSharedBytes = -1;

/// Fills `placements` and returns the bytes that the launch needs, padding included. A size too large to hold is
/// `maxIndex`. Every array starts on a multiple of its alignment, and they follow the order of their types.
template <class Kernel, class... Ts>
constexpr Index layOut(Arrays<Ts...> const& arrays, [[maybe_unused]] Placements<Arrays<Ts...>>& placements) {
    Index bytes = sharedIsDynamic<Kernel> ? sharedBytesOf<Kernel> : 0;
    if constexpr (sizeof...(Ts) > 0) {
        constexpr Index sizes[] = {Index{sizeof(Ts)}...};
        constexpr Index alignments[] = {Index{alignof(Ts)}...};
        for (unsigned i = 0; i < sizeof...(Ts); ++i) {
            Index const count = arrays.counts[i];
            if (count < 0)
                return negativeSharedBytes;
            if (count > maxIndex / 16 / sizes[i])
                return maxIndex;
            bytes = roundUp(bytes, alignments[i]);
            placements.places[i] = {static_cast<unsigned>(bytes), static_cast<unsigned>(count)};
            bytes += count * sizes[i];
        }
    }
    constexpr Index alignment = dynamicAlignmentOf<Kernel, Placements<Arrays<Ts...>>>;
    return alignment > sharedBaseAlignment ? bytes + alignment - sharedBaseAlignment : bytes;
}

} // namespace suri::detail
