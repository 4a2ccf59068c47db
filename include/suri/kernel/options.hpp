// The optional members by which a kernel says what it needs.
#pragma once

#include <suri/core/vec.hpp>

namespace suri::detail {

template <class Kernel>
concept HasBlock = requires { Kernel::block.product(); };

template <class Kernel>
concept HasShared = requires { sizeof(typename Kernel::Shared); };

template <class Kernel>
concept HasMinBlocks = requires { Kernel::minBlocksPerMultiprocessor; };

// A function, since nvcc warns of an unused member where only a concept names it.
template <class Kernel>
SURI_FN constexpr bool saysCooperative() {
    if constexpr (requires { Kernel::cooperative; })
        return Kernel::cooperative;
    else
        return false;
}

template <class Kernel>
concept Cooperative = detail::saysCooperative<Kernel>();

/// The rank of the kernel's fixed block, or 0.
template <class Kernel>
inline constexpr int fixedRankOf = 0;
template <HasBlock Kernel>
inline constexpr int fixedRankOf<Kernel> = RemoveCvref<decltype(Kernel::block)>::rank;

/// The threads of the kernel's fixed block, or 0.
template <class Kernel>
inline constexpr int fixedThreadsOf = 0;
template <HasBlock Kernel>
inline constexpr int fixedThreadsOf<Kernel> = static_cast<int>(Kernel::block.product());

template <class Kernel, int axis>
inline constexpr Index fixedAxisOf = Kernel::block[axis < fixedRankOf<Kernel> ? axis : 0];

/// `Kernel::block`, rebuilt from numbers: nvcc's device code cannot refer to the host's object.
template <HasBlock Kernel>
SURI_FN constexpr auto fixedBlockOf() {
    return detail::leadingAxes<fixedRankOf<Kernel>>(
        Vec{fixedAxisOf<Kernel, 0>, fixedAxisOf<Kernel, 1>, fixedAxisOf<Kernel, 2>});
}

template <class Kernel>
inline constexpr int minBlocksOf = 0;
template <HasMinBlocks Kernel>
inline constexpr int minBlocksOf<Kernel> = Kernel::minBlocksPerMultiprocessor;

template <class Kernel>
inline constexpr Index sharedBytesOf = 0;
template <HasShared Kernel>
inline constexpr Index sharedBytesOf<Kernel> = sizeof(typename Kernel::Shared);

template <class Kernel>
inline constexpr Index sharedAlignmentOf = 1;
template <HasShared Kernel>
inline constexpr Index sharedAlignmentOf<Kernel> = alignof(typename Kernel::Shared);

/// CUDA's static shared memory ends at 48 KiB, of which 8 are left to the collectives. A larger `Shared` goes to
/// the front of the dynamic memory, on every API, so that all report the same sizes.
template <class Kernel>
inline constexpr bool sharedIsDynamic = sharedBytesOf<Kernel> > Index{40} * 1024;

} // namespace suri::detail
