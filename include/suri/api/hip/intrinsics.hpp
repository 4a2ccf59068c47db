// Atomics, fences and bit counts on AMD.
#pragma once

#include <suri/api/hip/atomics.hpp>

#if !defined(__HIPCC_RTC__)
#include <hip/hip_runtime.h>
#endif

// The built-in takes only literals.
#define SURI_DETAIL_AMD_FENCE(order, scope)                                                                            \
    ((scope) == Scope::block    ? __builtin_amdgcn_fence(order, "workgroup")                                           \
     : (scope) == Scope::device ? __builtin_amdgcn_fence(order, "agent")                                               \
                                : __builtin_amdgcn_fence(order, ""))

namespace suri::detail {

// These are host functions too, since clang also reads a file's host code in its device pass.
struct AmdIntrinsics : AmdAtomics {
    SURI_FN SURI_DETAIL_INLINE static void fail(char const* text, SourceLine where) {
        __assert_fail(text, where.file, static_cast<unsigned>(where.line), "");
    }

    /// Code that can print makes each launch of its kernel depend on a hostcall buffer, and so on PCIe's atomics.
    SURI_FN SURI_DETAIL_INLINE static void failOwnCheck([[maybe_unused]] char const* text,
                                                        [[maybe_unused]] SourceLine where) {
#if defined(SURI_CHECKED)
        fail(text, where);
#else
        __builtin_trap();
#endif
    }

    /// The hardware takes any alignment, and schedules a spinning wave fairly.
    SURI_FN SURI_DETAIL_INLINE static void expectAligned(void const*, unsigned long, SourceLine) {}
    SURI_FN SURI_DETAIL_INLINE static void poll(void const*, unsigned long long) {}

    SURI_FN SURI_DETAIL_INLINE static float lgamma(float x) { return ::lgammaf(x); }
    SURI_FN SURI_DETAIL_INLINE static double lgamma(double x) { return ::lgamma(x); }
    SURI_FN SURI_DETAIL_INLINE static float rsqrt(float x) { return ::rsqrtf(x); }
    SURI_FN SURI_DETAIL_INLINE static double rsqrt(double x) { return ::rsqrt(x); }
    SURI_FN SURI_DETAIL_INLINE static int popcount(unsigned x) { return __builtin_popcount(x); }
    SURI_FN SURI_DETAIL_INLINE static int popcount(unsigned long long x) { return __builtin_popcountll(x); }
    SURI_FN SURI_DETAIL_INLINE static int leadingZeros(unsigned x) { return x == 0 ? 32 : __builtin_clz(x); }
    SURI_FN SURI_DETAIL_INLINE static int leadingZeros(unsigned long long x) {
        return x == 0 ? 64 : __builtin_clzll(x);
    }
    SURI_FN SURI_DETAIL_INLINE static unsigned long multiplyHigh(unsigned long a, unsigned long b) {
        return static_cast<unsigned long>(static_cast<__uint128_t>(a) * b >> 64);
    }

    SURI_FN SURI_DETAIL_INLINE static void fence(Ordering ordering) {
        if (ordering.order == Order::acquire)
            SURI_DETAIL_AMD_FENCE(__ATOMIC_ACQUIRE, ordering.scope);
        else if (ordering.order == Order::release)
            SURI_DETAIL_AMD_FENCE(__ATOMIC_RELEASE, ordering.scope);
        else
            SURI_DETAIL_AMD_FENCE(__ATOMIC_ACQ_REL, ordering.scope);
    }

    SURI_FN SURI_DETAIL_INLINE static void fullFence(Scope scope) { SURI_DETAIL_AMD_FENCE(__ATOMIC_SEQ_CST, scope); }
};

using PassIntrinsics = AmdIntrinsics;

} // namespace suri::detail

#undef SURI_DETAIL_AMD_FENCE
