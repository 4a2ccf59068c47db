// The shapes in which the algorithms' kernels run. One kernel serves all devices; only these numbers differ.
#pragma once

#include <suri/algorithm/maybe.hpp>
#include <suri/core/view.hpp>
#include <suri/kernel/operations.hpp>

namespace suri::detail {

/// The figures are the best of a sweep on an H200.
struct NvidiaPolicy {
    static constexpr int threads = 256;
    static constexpr int minBlocks = 4;
    static constexpr int tileBytes = 32 * 1024; ///< A block has one tile in its registers and one in shared memory.

    static constexpr int reduceThreads = 512;
    static constexpr int reduceBlocks = 1024; ///< At most.
    static constexpr int stepBytes = 64;      ///< What a thread of a reduction loads before it uses any.

    static constexpr bool ordersMemory = false;
    static constexpr bool realsTrap = false; ///< Whether arithmetic on reals can raise a flag or a signal.
};

/// Three tiles fit the 64 KiB of a compute unit.
struct AmdPolicy : NvidiaPolicy {
    static constexpr int minBlocks = 3;
    static constexpr int tileBytes = 16 * 1024;
};

/// A simulated GPU of either vendor.
struct SimulatedPolicy : NvidiaPolicy {
    static constexpr int reduceThreads = 128;
    static constexpr int reduceBlocks = 256;
    static constexpr bool ordersMemory = true;
    static constexpr bool realsTrap = true;
};

/// One thread a block, which needs no fibers, and tiles that stay in the nearest caches. The number of blocks
/// does not depend on the cores, so every machine gets the same bits.
struct CpuPolicy {
    static constexpr int threads = 1;
    static constexpr int minBlocks = 1;
    static constexpr int tileBytes = 16 * 1024;

    static constexpr int reduceThreads = 1;
    static constexpr int reduceBlocks = 256;
    static constexpr int stepBytes = 256;

    static constexpr bool ordersMemory = true;
    static constexpr bool realsTrap = true;
};

template <class... Ts>
inline constexpr int largestSize = [] {
    unsigned long result = 1;
    ((result = sizeof(Ts) > result ? sizeof(Ts) : result), ...);
    return static_cast<int>(result);
}();

/// How many elements of each of these types move in one access, so that the largest pack has 16 bytes.
template <class... Ts>
inline constexpr int packWidth = ((16 % sizeof(Ts) == 0) && ...) ? 16 / largestSize<Ts...> : 1;

/// How many packs of the largest type make `bytes`; at least one.
template <int bytes, class... Ts>
inline constexpr int packsIn = suri::max(bytes / packWidth<Ts...> / largestSize<Ts...>, 1);

/// The elements of a tile. A narrow one takes a whole register.
template <class Policy, class... Ts>
inline constexpr int itemsPerTile = suri::max(Policy::tileBytes / largestSize<int, Ts...>, 1);

template <class Policy, class... Ts>
inline constexpr int threadsPerTile = suri::min(Policy::threads, itemsPerTile<Policy, Ts...>);

template <int width, class T>
SURI_FN SURI_DETAIL_INLINE bool packsAlign(T const* first) {
    return width == 1 || reinterpret_cast<unsigned long>(first) % (width * sizeof(T)) == 0;
}

/// A Pack, or a single element of any size.
template <class T, int width>
struct Bundle {
    SURI_FN SURI_DETAIL_INLINE static Bundle& at(T* first) { return *reinterpret_cast<Bundle*>(first); }
    SURI_FN SURI_DETAIL_INLINE static Bundle const& at(T const* first) {
        return *reinterpret_cast<Bundle const*>(first);
    }
    SURI_FN SURI_DETAIL_INLINE T& operator[](int i) { return values[i]; }
    SURI_FN SURI_DETAIL_INLINE T const& operator[](int i) const { return values[i]; }

    alignas(width == 1 ? alignof(T) : width * sizeof(T)) T values[width];
};

/// Loads a thread's bundles, which lie `stride` elements apart from `first` on.
template <int width, class T, unsigned long rows>
SURI_FN SURI_DETAIL_INLINE void loadRows(Uninitialized<Bundle<T, width>> (&loaded)[rows], T const* first, int stride,
                                         bool aligned) {
    if (aligned) {
        SURI_UNROLL
        for (int row = 0; row < static_cast<int>(rows); ++row)
            loaded[row].set(Bundle<T, width>::at(first + row * stride));
    } else {
        SURI_UNROLL
        for (int row = 0; row < static_cast<int>(rows); ++row)
            for (int k = 0; k < width; ++k)
                detail::assign(loaded[row].get()[k], first[row * stride + k]);
    }
}

} // namespace suri::detail
