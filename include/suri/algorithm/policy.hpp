// The shapes in which the algorithms' kernels run. One kernel serves all devices; only these numbers differ.
#pragma once

#include <suri/algorithm/bundle.hpp>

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

    int sortThreads;
    int sortBlocks;                ///< For each multiprocessor.
    int sortTileBytes;             ///< Of a radix sort's keys and values.
    bool sortsInOneLaunch = false; ///< Whether that is cooperative. HIP cannot capture such a launch.

    bool onHost = false;
    bool hasWideSort = false; ///< Whether many pairs are sorted by half as many blocks of twice the size, if those fit.
};

// clang-format off
//                                      threads  blocks  tile       reduce  step  blocks  cached  sort  blocks  tile
/// The best of a sweep on an H200; docs/performance.md has the figures.
inline constexpr Tuning nvidiaTuning   {256,     4,      32 * 1024, 512,    64,   1024,   32,     256,  2,      48 * 1024, true, false, true};
/// Not timed. 256 threads with 64 bytes each are rocPRIM 5.3's scan and reduce on gfx90a. Three tiles and their totals
/// fit a compute unit's 64 KiB of LDS. An MI300X holds 2432 blocks of the reduction at once.
inline constexpr Tuning cdnaTuning     {256,     3,      16 * 1024, 256,    64,   2048,   0,      256,  2,      20 * 1024};
/// Not timed. For numbers of 4 and 8 bytes, rocPRIM's tuned tiles reach from 1 to 48 KiB with the card and the type, so
/// nothing speaks for kernels of RDNA's own. An RX 7900 XTX holds 384 blocks of the reduction at once.
inline constexpr Tuning rdnaTuning     {256,     3,      16 * 1024, 256,    64,   768,    0,      256,  2,      20 * 1024};
/// A simulated GPU of either vendor, where each thread costs a fiber.
inline constexpr Tuning simulatedTuning{256,     4,      32 * 1024, 128,    64,   256,    0,      128,  2,      16 * 1024, false, true};
/// One thread a block, which needs no fibers, and tiles that stay in the nearest caches. The number of blocks does not
/// depend on the cores, so every machine gets the same bits.
inline constexpr Tuning cpuTuning      {1,       1,      16 * 1024, 1,      256,  256,    0,      1,    1,      16 * 1024, false, true};
// clang-format on

template <int blockThreads, int blocks, int tile, bool oneLaunch, bool wide = false>
struct SortPolicy {
    using Wide = SortPolicy<2 * blockThreads, blocks / 2, 2 * tile, oneLaunch>;

    static constexpr bool hasWide = wide;
    static constexpr int threads = blockThreads;
    static constexpr int minBlocks = blocks;
    static constexpr int tileBytes = tile;
    static constexpr bool inOneLaunch = oneLaunch;
};

/// A tuning, with what the kernels need of it in the type. Rows that agree in that share their kernels, and no
/// number depends on the compiler's pass, so the host agrees with every architecture in a binary.
template <int blockThreads, int blocks, int tile, int reduceBlockThreads, int step, class TSort, bool onHost>
struct TunedPolicy {
    using Sort = TSort;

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
using PolicyFor =
    TunedPolicy<row.threads, row.minBlocks, row.tileBytes, row.reduceThreads, row.stepBytes,
                SortPolicy<row.sortThreads, row.sortBlocks, row.sortTileBytes, row.sortsInOneLaunch, row.hasWideSort>,
                row.onHost>;

template <Tuning const& row>
constexpr PolicyFor<row> policyFor() {
    return {row.reduceBlocks, row.cachedMiB};
}

/// The elements of a tile. A narrow one takes a whole register.
template <class Policy, class... Ts>
inline constexpr int itemsPerTile = suri::max(Policy::tileBytes / largestSize<int, Ts...>, 1);

template <class Policy, class... Ts>
inline constexpr int threadsPerTile = suri::min(Policy::threads, itemsPerTile<Policy, Ts...>);

} // namespace suri::detail
