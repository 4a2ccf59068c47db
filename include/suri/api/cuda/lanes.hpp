// A warp's and a block's instructions on NVIDIA.
#pragma once

#include <suri/kernel/config.hpp>
#include <suri/kernel/warp.hpp>

/// Threads and blocks for each multiprocessor; nvcc takes 0 for "not given".
#define SURI_DETAIL_LAUNCH_BOUNDS(...)                                                                                 \
    __launch_bounds__((::suri::detail::nvidiaBoundOf<__VA_ARGS__>), (::suri::detail::minBlocksOf<__VA_ARGS__>))

namespace suri::detail {

/// Given a block alone, ptxas aims at an occupancy of its own choosing, and spills registers to reach it. 256 threads
/// fit whatever registers they take, so such a block is not given. The runtime and the Config's name still have it.
template <class Kernel>
inline constexpr int nvidiaBoundOf = HasMinBlocks<Kernel> || fixedThreadsOf<Kernel> > 256 ? fixedThreadsOf<Kernel> : 0;

struct NvidiaLanes {
    static constexpr int width = 32;
    static constexpr bool hasRows = false;
    static constexpr int fewWarps = 8;

    /// Lanes that a partial warp lacks count as having exited, which the mask may name.
    static constexpr unsigned everyLane = 0xffff'ffff;

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 800
    template <class T, class Op>
    static constexpr bool reducesAtOnce = OneOf<T, int, unsigned> && OneOf<Op, Plus, Minimum, Maximum>;
#else
    template <class T, class Op>
    static constexpr bool reducesAtOnce = false;
#endif

    template <class T, class Op>
    __device__ __forceinline__ static T reduce(T value, Op) {
        if constexpr (isSame<Op, Plus>)
            return __reduce_add_sync(everyLane, value);
        else if constexpr (isSame<Op, Minimum>)
            return __reduce_min_sync(everyLane, value);
        else
            return __reduce_max_sync(everyLane, value);
    }

    /// From sm_90 a launch may start before the kernel ahead of it has ended, so each kernel first waits for that.
    /// Unless it `endsSoon`, its Handover is `atEnd`.
    __device__ __forceinline__ static void followEarlierKernel(Handover handover, bool endsSoon) {
        waitForEarlierKernel(static_cast<unsigned>(handover) & (endsSoon ? ~1U : ~0U));
        if (endsSoon && handover == Handover::atStart)
            admitNextKernel();
    }

    /// `zero` is a 0 that the compiler cannot know. The loop that hangs on it keeps loads through `__restrict__`
    /// pointers behind the wait, which the compiler is otherwise free to move.
    __device__ __forceinline__ static void waitForEarlierKernel([[maybe_unused]] unsigned zero) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
        do
            asm volatile("griddepcontrol.wait;" : "+r"(zero) : : "memory");
        while (zero != 0);
#endif
    }

    __device__ __forceinline__ static void admitNextKernel() {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 900
        asm volatile("griddepcontrol.launch_dependents;");
#endif
    }

    __device__ __forceinline__ static void assume([[maybe_unused]] bool condition) { __builtin_assume(condition); }
    __device__ __forceinline__ static void syncWarp() { __syncwarp(); }
    __device__ __forceinline__ static void syncBlock() { __syncthreads(); }
    __device__ __forceinline__ static int countInBlock(bool predicate) { return __syncthreads_count(predicate); }
    __device__ __forceinline__ static LaneMask ballot(bool predicate) { return __ballot_sync(everyLane, predicate); }

    __device__ __forceinline__ static unsigned shuffle(unsigned word, int source) {
        return __shfl_sync(everyLane, word, source);
    }

    __device__ __forceinline__ static unsigned shuffleUp(unsigned word, int distance) {
        return __shfl_up_sync(everyLane, word, static_cast<unsigned>(distance));
    }

    __device__ __forceinline__ static unsigned shuffleDown(unsigned word, int distance) {
        return __shfl_down_sync(everyLane, word, static_cast<unsigned>(distance));
    }

    __device__ __forceinline__ static unsigned shuffleXor(unsigned word, int mask) {
        return __shfl_xor_sync(everyLane, word, mask);
    }

    // Among some lanes, while the others may be anywhere.

    __device__ __forceinline__ static void syncAmong(LaneMask lanes) { __syncwarp(static_cast<unsigned>(lanes)); }

    __device__ __forceinline__ static LaneMask ballotAmong(LaneMask lanes, bool predicate) {
        return __ballot_sync(static_cast<unsigned>(lanes), predicate) & lanes;
    }

    __device__ __forceinline__ static unsigned shuffleAmong(LaneMask lanes, unsigned word, int source) {
        return __shfl_sync(static_cast<unsigned>(lanes), word, source);
    }

    __device__ __forceinline__ static LaneMask matchAmong(LaneMask lanes, unsigned word) {
        return __match_any_sync(static_cast<unsigned>(lanes), word);
    }

    /// The same for a byte, and any lanes that are not of `lanes`. The hardware's match takes a step for each value, so
    /// a ballot for each bit is quicker.
    __device__ __forceinline__ static LaneMask matchByteAmong(LaneMask lanes, unsigned byte) {
        // ptxas would put seven bits of one register in predicates at once, and may then fail for lack of another.
        unsigned upper = byte >> 4;
        SURI_DETAIL_OPAQUE(upper);
        // An inverse by a multiplication, with a -1 that ptxas cannot see, spares the busier unit for logic.
        unsigned minusOne = 0;
        asm("{ .reg .b32 low; mov.u32 low, %%lanemask_lt; mov.u32 %0, %%lanemask_ge; or.b32 %0, %0, low; }"
            : "=r"(minusOne));
        unsigned agreeing[8]; // In PTX, since nvcc would test the bit twice.
        SURI_UNROLL
        for (int bit = 0; bit < 8; ++bit)
            asm volatile("{ .reg .pred set; and.b32 %0, %1, %2; setp.ne.u32 set, %0, 0;"
                         "vote.sync.ballot.b32 %0, set, %3; @!set mad.lo.u32 %0, %0, %4, %4; }"
                         : "=&r"(agreeing[bit])
                         : "r"(bit < 4 ? byte : upper), "r"(1U << bit % 4), "r"(static_cast<unsigned>(lanes)),
                           "r"(minusOne));
        // Three operands an instruction, which ptxas does not find here.
        unsigned same = agreeing[0] & agreeing[1];
        SURI_UNROLL
        for (int bit = 2; bit < 8; bit += 2)
            asm("lop3.b32 %0, %0, %1, %2, 0x80;" : "+r"(same) : "r"(agreeing[bit]), "r"(agreeing[bit + 1]));
        return same;
    }
};

using FileLanes = NvidiaLanes;

} // namespace suri::detail
