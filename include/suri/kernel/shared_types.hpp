// The types in a kernel's dynamic shared memory, as plain data, and where a launch puts them.
#pragma once

#include <suri/kernel/config.hpp>

namespace suri::detail {

struct TypeSize {
    friend bool operator==(TypeSize const&, TypeSize const&) = default;

    Index bytes;
    Index alignment;
};

template <class T>
SURI_FN constexpr TypeSize typeSizeOf() {
    return {Index{sizeof(T)}, Index{alignof(T)}}; // NOLINT(bugprone-sizeof-expression): T may be a pointer.
}

struct SharedTypes {
    Index leadingBytes = 0; ///< Of a `Shared` that is too large to be static.
    Index alignment = 1;    ///< The largest of any part.
    int count = 0;
    TypeSize elements[maxSharedArrays] = {};
};

template <class Kernel, class... Ts>
SURI_FN constexpr SharedTypes sharedTypesOf(Arrays<Ts...> const&) {
    if constexpr (sizeof...(Ts) <= maxSharedArrays)
        return {sharedIsDynamic<Kernel> ? sharedBytesOf<Kernel> : 0,
                dynamicAlignmentOf<Kernel, Placements<Arrays<Ts...>>>,
                int{sizeof...(Ts)},
                {detail::typeSizeOf<Ts>()...}};
    else
        return {}; // SharedViews refuses that many.
}

/// Fills `places` and returns the bytes that the launch needs, padding included: -1 for a negative count, and
/// `maxIndex` for a size too large to hold. The arrays follow the order of their types, each aligned.
SURI_FN constexpr Index layOut(SharedTypes const& types, Index const* counts, Placement* places) {
    Index bytes = types.leadingBytes;
    for (int i = 0; i < types.count; ++i) {
        TypeSize const element = types.elements[i];
        if (counts[i] < 0)
            return -1;
        if (counts[i] > maxIndex / 16 / element.bytes)
            return maxIndex;
        bytes = roundUp(bytes, element.alignment);
        places[i] = {static_cast<unsigned>(bytes), static_cast<unsigned>(counts[i])};
        bytes += counts[i] * element.bytes;
    }
    return types.alignment > sharedBaseAlignment ? bytes + types.alignment - sharedBaseAlignment : bytes;
}

} // namespace suri::detail
