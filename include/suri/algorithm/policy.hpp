// The shapes in which the algorithms' kernels run. One kernel serves all devices; only these numbers differ.
#pragma once

#include <suri/algorithm/maybe.hpp>
#include <suri/core/view.hpp>
#include <suri/kernel/operations.hpp>

namespace suri::detail {

/// A row of the table below.
struct Tuning {
    // Scan and copyIf.
    int threads;
    int minBlocks;
    int tileBytes; ///< A block has one tile in its registers and one in shared memory.

    int reduceThreads;
    int stepBytes;    ///< What a thread of a reduction loads before it uses any.
    int reduceBlocks; ///< At most.
    int cachedMiB;    ///< Unless 0, a reduction of no more, or in order, has no more blocks than start at once.

    bool onHost = false;
};

// clang-format off
//                                      threads  blocks  tile       reduce  step  blocks  cached
/// The best of a sweep on an H200; docs/performance.md has the figures.
inline constexpr Tuning nvidiaTuning   {256,     4,      32 * 1024, 512,    64,   1024,   32};
/// Not timed. 256 threads with 64 bytes each are rocPRIM 5.3's scan and reduce on gfx90a. Three tiles and their totals
/// fit a compute unit's 64 KiB of LDS. An MI300X holds 2432 blocks of the reduction at once.
inline constexpr Tuning cdnaTuning     {256,     3,      16 * 1024, 256,    64,   2048,   0};
/// Not timed. For numbers of 4 and 8 bytes, rocPRIM's tuned tiles reach from 1 to 48 KiB with the card and the type, so
/// nothing speaks for kernels of RDNA's own. An RX 7900 XTX holds 384 blocks of the reduction at once.
inline constexpr Tuning rdnaTuning     {256,     3,      16 * 1024, 256,    64,   768,    0};
/// A simulated GPU of either vendor, where each thread costs a fiber.
inline constexpr Tuning simulatedTuning{256,     4,      32 * 1024, 128,    64,   256,    0,     true};
/// One thread a block, which needs no fibers, and tiles that stay in the nearest caches. The number of blocks does not
/// depend on the cores, so every machine gets the same bits.
inline constexpr Tuning cpuTuning      {1,       1,      16 * 1024, 1,      256,  256,    0,     true};
// clang-format on

/// A tuning, with what the kernels need of it in the type. Rows that agree in that share their kernels, and no
/// number depends on the compiler's pass, so the host agrees with every architecture in a binary.
template <int blockThreads, int blocks, int tile, int reduceBlockThreads, int step, bool onHost>
struct TunedPolicy {
    static constexpr int threads = blockThreads;
    static constexpr int minBlocks = blocks;
    static constexpr int tileBytes = tile;
    static constexpr int reduceThreads = reduceBlockThreads;
    static constexpr int stepBytes = step;

    static constexpr bool ordersMemory = onHost;
    static constexpr bool realsTrap = onHost; ///< Whether arithmetic on reals can raise a flag or a signal.

    int reduceBlocks;
    int cachedMiB;
};

template <Tuning const& row>
using PolicyFor = TunedPolicy<row.threads, row.minBlocks, row.tileBytes, row.reduceThreads, row.stepBytes, row.onHost>;

template <Tuning const& row>
constexpr PolicyFor<row> policyFor() {
    return {row.reduceBlocks, row.cachedMiB};
}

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

/// How many elements from `first` on come before the first aligned pack, if there is one.
template <int width, class T>
Index elementsBeforePacks(T const* first) {
    return static_cast<Index>((0 - reinterpret_cast<unsigned long>(first)) % (width * sizeof(T)) / sizeof(T));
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
