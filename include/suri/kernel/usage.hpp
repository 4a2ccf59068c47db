// What a kernel's code asks of its accessor, which tells `over` what division it needs.
//
// A member of the accessor is instantiated only if the kernel calls it. Each that matters leaves a note: a function
// that runs before `main`, and a symbol that can be found in code that was compiled at run time.
#pragma once

#include <suri/kernel/config.hpp>

namespace suri::detail {

enum class Use : int {
    gridIndex,  ///< Its thread's or block's place in the grid.
    gridSize,   ///< The grid's size, or a loop that follows from it.
    lanes,      ///< The width of a warp, or other lanes by their numbers.
    blockShape, ///< The block's size, or its shared memory.
    count
};

struct KernelUsage {
    constexpr bool has(Use use) const { return (uses >> static_cast<int>(use) & 1) != 0; }
    constexpr void add(Use use) { uses |= 1 << static_cast<int>(use); }

    int uses = 0;
    /// The shared memory that its collectives take on a GPU, with warps of 32 and of 64 lanes.
    int collectiveBytes[2] = {};
};

/// A block's collectives on a GPU keep a value for each warp: twice if it is small.
template <class T>
inline constexpr int warpSlotSets = sizeof(T) <= 32 ? 2 : 1;

#if defined(SURI_DETAIL_GPU_RTC)
template <int use>
__device__ __attribute__((used)) char kernelUse = 0;
#elif defined(SURI_DETAIL_HOST_PASS)
template <int use>
[[gnu::used]] inline char const kernelUse = 0;
#endif

#if !defined(SURI_DETAIL_GPU_RTC)

template <class Thread>
inline constinit KernelUsage usageOf{};

#endif

#if defined(SURI_DETAIL_HOST_PASS)

// These run ahead of the user's global objects, which may launch; and once for each file that has them.

template <class Thread, Use use>
[[gnu::constructor(101), gnu::used]] void writeUseNote() {
    usageOf<Thread>.add(use);
}

template <class Thread, class T>
[[gnu::constructor(101), gnu::used]] void writeCollectiveNote() {
    constexpr int fixed = fixedThreadsOf<typename Thread::Kernel>;
    static bool written = false;
    for (int wide = 0; wide < 2 && !written; ++wide) {
        Index const warps = ceilDiv(fixed > 0 ? fixed : maxBlockThreads, 32 << wide);
        Index const bytes = detail::roundUp(warpSlotSets<T> * warps * Index{sizeof(Storage<T>)}, sharedBaseAlignment);
        usageOf<Thread>.collectiveBytes[wide] += static_cast<int>(bytes);
    }
    written = true;
}

template <class Thread, class T>
[[gnu::constructor(101), gnu::used]] void writeWorkspaceNote() {
    static bool written = false;
    for (int& bytes : usageOf<Thread>.collectiveBytes)
        bytes += written ? 0 : int{sizeof(T)};
    written = true;
}

#endif

template <class Thread, Use use>
SURI_FN SURI_DETAIL_INLINE void noteUse() {
#if defined(SURI_DETAIL_HOST_PASS)
    static_cast<void>(&writeUseNote<Thread, use>);
#endif
#if defined(SURI_DETAIL_HOST_PASS) || defined(SURI_DETAIL_GPU_RTC)
    static_cast<void>(&kernelUse<static_cast<int>(use)>);
#endif
}

/// For a collective of a block or grid that passes values of T through shared memory.
template <class Thread, class T>
SURI_FN SURI_DETAIL_INLINE void noteCollective() {
#if defined(SURI_DETAIL_HOST_PASS)
    static_cast<void>(&writeCollectiveNote<Thread, T>);
#endif
}

/// For an algorithm that a group runs with a T in shared memory.
template <class Thread, class T>
SURI_FN SURI_DETAIL_INLINE void noteWorkspace() {
#if defined(SURI_DETAIL_HOST_PASS)
    static_cast<void>(&writeWorkspaceNote<Thread, T>);
#endif
}

} // namespace suri::detail
