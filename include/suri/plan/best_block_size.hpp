#pragma once

#include <suri/plan/occupancy.hpp>

namespace suri {

/// What `bestBlockSize` found. All is 0 if no block fits.
struct BestBlockSize {
    Index threads = 0;
    Index dynamicSharedBytes = 0; ///< Of such a block.
    Index minGridBlocks = 0;      ///< The fewest blocks that fill the device; for a target, one multiprocessor.
    Occupancy occupancy;
};

namespace detail {

template <class T>
concept TargetOrDevice = requires(T const* pointer, Limits const* limits) { limits = pointer; };

template <class T>
concept BytesOfBlock = Integer<T> || requires(T& function, int threads) { static_cast<Index>(function(threads)); };

template <BytesOfBlock Bytes>
constexpr Index bytesOfBlock(Bytes& bytes, int threads) {
    if constexpr (Integer<Bytes>)
        return static_cast<Index>(bytes);
    else
        return static_cast<Index>(bytes(threads));
}

} // namespace detail

/// The block size that keeps the most threads resident on a target or device, and the largest of those that tie.
/// `dynamicSharedBytes` is a number, or a function from a block's threads to its bytes. The sizes tried are the
/// multiples of the warp width, and the most that the kernel allows.
template <detail::TargetOrDevice Hardware, detail::BytesOfBlock Bytes = Index>
constexpr BestBlockSize bestBlockSize(Hardware const& limits, KernelAttributes const& attributes,
                                      Bytes dynamicSharedBytes = 0) {
    if (!detail::knowsOccupancy(limits))
        return {};
    Index most = suri::min(limits.maxThreadsPerBlock, detail::absurdThreads);
    if (attributes.maxThreadsPerBlock > 0)
        most = suri::min(most, attributes.maxThreadsPerBlock);

    BestBlockSize best;
    for (Index warps = suri::ceilDiv(most, limits.warpWidth); warps > 0; --warps) {
        Index const threads = suri::min(warps * limits.warpWidth, most);
        Index const bytes = detail::bytesOfBlock(dynamicSharedBytes, static_cast<int>(threads));
        Occupancy const found = suri::occupancy(limits, attributes, threads, bytes);
        if (threads * found.blocksPerMultiprocessor > best.threads * best.occupancy.blocksPerMultiprocessor)
            best = {threads, bytes, found.blocksPerMultiprocessor, found};
    }
    if constexpr (requires { limits.multiprocessors; })
        best.minGridBlocks *= suri::max(limits.multiprocessors, 1);
    return best;
}

} // namespace suri
