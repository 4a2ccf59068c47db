#pragma once

#include <suri/core/arrays.hpp>
#include <suri/kernel/options.hpp>

namespace suri::detail {

/// The most threads that a block has on any device.
inline constexpr int maxBlockThreads = 1024;

/// The largest value that a block or grid collective takes.
inline constexpr int maxCollectiveBytes = 1024;

/// The hardware aligns the start of dynamic shared memory this far. For more, the kernel skips ahead.
inline constexpr Index sharedBaseAlignment = 16;

template <class Kernel, class TPlacements>
inline constexpr Index dynamicAlignmentOf =
    sharedIsDynamic<Kernel> && (sharedAlignmentOf<Kernel> > TPlacements::alignment) ? sharedAlignmentOf<Kernel>
                                                                                    : TPlacements::alignment;

/// The counter of a grid's barrier has its cache line to itself.
inline constexpr int gridBarrierBytes = 128;

/// Two values of a collective, or what a radix sort needs.
inline constexpr int gridScratchBytesPerBlock = 2 * maxCollectiveBytes + 64;

/// The memory by which the blocks of a cooperative grid communicate: the counter of their barrier, which starts as 0,
/// and then `gridScratchBytesPerBlock` for each block.
template <bool cooperative>
struct GridScratch {};

template <>
struct GridScratch<true> {
    SURI_FN unsigned char* gridPartials() const { return gridScratch + gridBarrierBytes; }

    unsigned char* gridScratch;
};

/// When a kernel lets the next one in its stream take its place on the device, there to wait for this one's end.
enum class Handover : unsigned char { atEnd, atStart };

/// An algorithm's kernel, which waits for nothing but its own blocks.
template <class Kernel>
concept EndsSoon = requires { typename Kernel::EndsSoon; };

/// The one parameter that Suri adds to a kernel's own. It is one byte unless the kernel has dynamic shared memory or is
/// cooperative. Naming the API keeps the symbols of CUDA and HIP kernels in one program apart. `suri kernels` reads
/// `fixedThreads` from the symbol.
template <class TApi, int launchRank, class TArrays, bool cooperative, int fixedThreads>
struct Config : Placements<TArrays>, GridScratch<cooperative> {
    static constexpr int rank = launchRank;

    Handover handover;
};

} // namespace suri::detail
