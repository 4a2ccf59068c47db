// A wave's and a work-group's instructions on AMD.
#pragma once

#include <suri/api/hip/lane_moves.hpp>
#include <suri/kernel/config.hpp>
#include <suri/kernel/warp.hpp>

#if defined(SURI_DETAIL_AMD_PASS) && defined(__SPIRV__)
#error "Suri needs the width of a wave at compile time: build for a gfx target, such as gfx942, not for amdgcnspirv"
#endif

/// HIP's second bound counts waves for each SIMD, not blocks for each multiprocessor.
#define SURI_DETAIL_LAUNCH_BOUNDS(...)                                                                                 \
    __attribute__((amdgpu_flat_work_group_size(1, ::suri::detail::amdMaxThreadsOf<__VA_ARGS__>),                       \
                   amdgpu_waves_per_eu(::suri::detail::amdMinWavesOf<__VA_ARGS__>)))

namespace suri::detail {

// From the family, since HIP 7 has neither a constant warpSize nor a macro for it.
#if defined(SURI_DETAIL_HOST_PASS) || defined(__GFX8__) || defined(__GFX9__)
inline constexpr int amdWaveWidth = 64;
#else
inline constexpr int amdWaveWidth = 32;
#endif

struct AmdLanes : AmdLaneMoves<amdWaveWidth> {
    static constexpr int width = amdWaveWidth;
    static constexpr bool hasRows = true;
    static constexpr int fewWarps = 2;

    /// HIP starts no kernel before the one ahead of it has ended.
    __device__ SURI_DETAIL_INLINE static void followEarlierKernel(Handover, bool) {}

    template <class T, class Op>
    static constexpr bool reducesAtOnce = false;

    __device__ SURI_DETAIL_INLINE static void assume([[maybe_unused]] bool condition) { __builtin_assume(condition); }

    /// A wave runs in step, so only the compiler and the memory counters need holding back.
    __device__ SURI_DETAIL_INLINE static void syncWarp() {
        __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
        __builtin_amdgcn_wave_barrier();
        __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
    }

    __device__ SURI_DETAIL_INLINE static void syncBlock() { __syncthreads(); }

    __device__ SURI_DETAIL_INLINE static int countInBlock(bool predicate) {
#if defined(__OPTIMIZE__)
        return __syncthreads_count(predicate);
#else
        // hipcc 5.2 crashes on __syncthreads_count at -O0.
        __shared__ int total;
        __syncthreads(); // All have read the previous count.
        if (threadIdx.x + threadIdx.y + threadIdx.z == 0)
            total = 0;
        __syncthreads();
        if (predicate)
            __hip_atomic_fetch_add(&total, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_WORKGROUP);
        __syncthreads();
        return total;
#endif
    }

    __device__ SURI_DETAIL_INLINE static LaneMask ballot(bool predicate) {
        return __ballot(predicate) & (~LaneMask{0} >> (64 - width));
    }

    // Among some lanes. A wave's instruction is run by whichever lanes have come to it, and those include all of these.

    __device__ SURI_DETAIL_INLINE static void syncAmong(LaneMask) { syncWarp(); }

    __device__ SURI_DETAIL_INLINE static LaneMask ballotAmong(LaneMask lanes, bool predicate) {
        return ballot(predicate) & lanes;
    }

    __device__ SURI_DETAIL_INLINE static unsigned shuffleAmong(LaneMask, unsigned word, int source) {
        return static_cast<unsigned>(__builtin_amdgcn_ds_bpermute(source * 4, static_cast<int>(word)));
    }

    /// A round for each value, which all active lanes make together.
    __device__ SURI_DETAIL_INLINE static LaneMask matchAmong(LaneMask lanes, unsigned word) {
        LaneMask own = 0;
        for (LaneMask left = ballot(true); left != 0;) {
            bool const same = word == broadcast(word, __builtin_ctzl(left));
            LaneMask const found = ballot(same);
            own = same ? found : own;
            left &= ~found;
        }
        return own & lanes;
    }

    /// The same for a byte, by a ballot for each bit. It may add lanes that are not of the group.
    __device__ SURI_DETAIL_INLINE static LaneMask matchByteAmong(LaneMask, unsigned byte) {
        LaneMask differing = 0;
        SURI_UNROLL
        for (int bit = 0; bit < 8; ++bit) {
            bool const set = (byte >> bit & 1) != 0;
            differing |= ballot(set) ^ (set ? ~LaneMask{0} : 0);
        }
        return ~differing;
    }
};

using FileLanes = AmdLanes;

template <class Kernel>
inline constexpr unsigned amdMaxThreadsOf = HasBlock<Kernel> ? fixedThreadsOf<Kernel> : maxBlockThreads;

/// The waves of that many blocks, over a unit's four SIMDs.
template <class Kernel>
inline constexpr unsigned amdMinWavesOf =
    suri::max(ceilDiv(minBlocksOf<Kernel> * ceilDiv(fixedThreadsOf<Kernel>, AmdLanes::width), 4), 1);

} // namespace suri::detail
