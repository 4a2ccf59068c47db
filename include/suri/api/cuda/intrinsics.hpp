// Atomics, fences and bit counts on NVIDIA.
#pragma once

#include <suri/kernel/atomic.hpp>

#if !defined(__CUDACC_RTC__)
// <assert.h> hides this under NDEBUG.
extern "C" __host__ __device__ void __assert_fail(char const*, char const*, unsigned, char const*) noexcept; // NOLINT
#endif

// Runs `body` with the scope as its first argument, spelled as in PTX.
#define SURI_DETAIL_IN_PTX_SCOPE(scope, body, ...)                                                                     \
    if ((scope) == Scope::block)                                                                                       \
        body(".cta", __VA_ARGS__);                                                                                     \
    else if ((scope) == Scope::device)                                                                                 \
        body(".gpu", __VA_ARGS__);                                                                                     \
    else                                                                                                               \
        body(".sys", __VA_ARGS__)
#define SURI_DETAIL_PTX_LOAD(scope, order, type, kind)                                                                 \
    asm volatile("ld" order scope type " %0, [%1];" : "=" kind(value) : "l"(source) : "memory")
#define SURI_DETAIL_PTX_STORE(scope, order, type, kind)                                                                \
    asm volatile("st" order scope type " [%0], %1;" : : "l"(target), kind(value) : "memory")
#define SURI_DETAIL_PTX_CAS(scope, type, kind)                                                                         \
    asm volatile("atom" scope ".cas" type " %0, [%1], %2, %3;"                                                         \
                 : "=" kind(old)                                                                                       \
                 : "l"(target), kind(expected), kind(desired)                                                          \
                 : "memory")
#define SURI_DETAIL_PTX_FENCE(scope, order) asm volatile("fence" order scope ";" : : : "memory")

// CUDA's atomic of that name, in the given scope.
#define SURI_DETAIL_SCOPED(scope, name, ...)                                                                           \
    ((scope) == Scope::block    ? ::name##_block(__VA_ARGS__)                                                          \
     : (scope) == Scope::device ? ::name(__VA_ARGS__)                                                                  \
                                : ::name##_system(__VA_ARGS__))

namespace suri::detail {

struct NvidiaIntrinsics {
    __device__ __forceinline__ static void fail(char const* text, SourceLine where) {
#if defined(__CUDACC_RTC__)
        __assertfail(text, where.file, static_cast<unsigned>(where.line), "", 1);
#else
        __assert_fail(text, where.file, static_cast<unsigned>(where.line), "");
#endif
    }

    __device__ __forceinline__ static void failOwnCheck(char const* text, SourceLine where) { fail(text, where); }

    /// The hardware checks alignment, and schedules a spinning thread fairly.
    __device__ __forceinline__ static void expectAligned(void const*, unsigned long, SourceLine) {}
    __device__ __forceinline__ static void poll(void const*, unsigned long long) {}

    __device__ __forceinline__ static float lgamma(float x) { return ::lgammaf(x); }
    __device__ __forceinline__ static double lgamma(double x) { return ::lgamma(x); }
    __device__ __forceinline__ static float rsqrt(float x) { return ::rsqrtf(x); }
    __device__ __forceinline__ static double rsqrt(double x) { return ::rsqrt(x); }
    __device__ __forceinline__ static int popcount(unsigned x) { return __popc(x); }
    __device__ __forceinline__ static int popcount(unsigned long long x) { return __popcll(x); }
    __device__ __forceinline__ static int leadingZeros(unsigned x) { return __clz(static_cast<int>(x)); }
    __device__ __forceinline__ static int leadingZeros(unsigned long long x) {
        return __clzll(static_cast<long long>(x));
    }
    __device__ __forceinline__ static unsigned long multiplyHigh(unsigned long a, unsigned long b) {
        return __umul64hi(a, b);
    }

    /// For up to 16 aligned bytes. nvcc may store a pack of narrow elements one by one.
    template <class TPack>
    __device__ __forceinline__ static void storeAsWords(TPack& target, TPack const& pack) {
        unsigned words[4] = {};
        SURI_DETAIL_MEMCPY(words, &pack, sizeof pack);
        if constexpr (sizeof pack == 16)
            asm volatile("st.v4.b32 [%0], {%1, %2, %3, %4};"
                         :
                         : "l"(&target), "r"(words[0]), "r"(words[1]), "r"(words[2]), "r"(words[3])
                         : "memory");
        else if constexpr (sizeof pack == 8)
            asm volatile("st.v2.b32 [%0], {%1, %2};" : : "l"(&target), "r"(words[0]), "r"(words[1]) : "memory");
        else
            reinterpret_cast<unsigned&>(target) = words[0];
    }

    __device__ __forceinline__ static void fence(Ordering ordering) {
        SURI_DETAIL_IN_PTX_SCOPE(ordering.scope, SURI_DETAIL_PTX_FENCE, ".acq_rel");
    }

    __device__ __forceinline__ static void fullFence(Scope scope) {
        SURI_DETAIL_IN_PTX_SCOPE(scope, SURI_DETAIL_PTX_FENCE, ".sc");
    }

    template <class Bits>
    __device__ __forceinline__ static Bits load(Bits const* source, Ordering ordering) {
        Bits value;
        if constexpr (sizeof(Bits) == 2) {
            SURI_DETAIL_IN_PTX_SCOPE(ordering.scope, SURI_DETAIL_PTX_LOAD, ".relaxed", ".b16", "h");
            if (ordering.acquires())
                fence(ordering);
        } else if constexpr (sizeof(Bits) == 4) {
            if (ordering.acquires()) {
                SURI_DETAIL_IN_PTX_SCOPE(ordering.scope, SURI_DETAIL_PTX_LOAD, ".acquire", ".b32", "r");
            } else {
                SURI_DETAIL_IN_PTX_SCOPE(ordering.scope, SURI_DETAIL_PTX_LOAD, ".relaxed", ".b32", "r");
            }
        } else if (ordering.acquires()) {
            SURI_DETAIL_IN_PTX_SCOPE(ordering.scope, SURI_DETAIL_PTX_LOAD, ".acquire", ".b64", "l");
        } else {
            SURI_DETAIL_IN_PTX_SCOPE(ordering.scope, SURI_DETAIL_PTX_LOAD, ".relaxed", ".b64", "l");
        }
        return value;
    }

    template <class Bits>
    __device__ __forceinline__ static void store(Bits* target, Bits value, Ordering ordering) {
        if (ordering.releases())
            fence(ordering);
        if constexpr (sizeof(Bits) == 4) {
            SURI_DETAIL_IN_PTX_SCOPE(ordering.scope, SURI_DETAIL_PTX_STORE, ".relaxed", ".b32", "r");
        } else {
            SURI_DETAIL_IN_PTX_SCOPE(ordering.scope, SURI_DETAIL_PTX_STORE, ".relaxed", ".b64", "l");
        }
    }

    template <class Bits>
    __device__ __forceinline__ static Bits compareAndSwap(Bits* target, Bits expected, Bits desired,
                                                          Ordering ordering) {
        return ordered(ordering, [target, expected, desired, ordering] {
            if constexpr (sizeof(Bits) == 2) {
                Bits old;
                SURI_DETAIL_IN_PTX_SCOPE(ordering.scope, SURI_DETAIL_PTX_CAS, ".b16", "h");
                return old;
            } else {
                return SURI_DETAIL_SCOPED(ordering.scope, atomicCAS, target, expected, desired);
            }
        });
    }

    template <AtomicOp op, class T>
    __device__ __forceinline__ static T update(T* target, T value, Ordering ordering) {
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
        static_assert(sizeof(T) == 0, "Suri's atomics need sm_70 or later: give nvcc -arch=native or -arch=sm_XX");
#endif
        // CUDA has no overloads for long, and few for signed 64-bit types; only comparisons care for the sign.
        constexpr bool comparesSigned = (op == AtomicOp::min || op == AtomicOp::max) && !Unsigned<T>;
        using Signed = Conditional<sizeof(T) == 4, int, long long>;
        using Native = Conditional<Real<T>, T, Conditional<comparesSigned, Signed, BitsOf<T>>>;
        return static_cast<T>(ordered(ordering, [target, value, ordering] {
            return relaxed<op>(reinterpret_cast<Native*>(target), static_cast<Native>(value), ordering.scope);
        }));
    }

    /// A relaxed `access`, with the fences that make it so ordered.
    template <class Access>
    __device__ __forceinline__ static auto ordered(Ordering ordering, Access const& access) {
        if (ordering.releases())
            fence(ordering);
        auto const old = access();
        if (ordering.acquires())
            fence(ordering);
        return old;
    }

private:
    template <AtomicOp op, class T>
    __device__ __forceinline__ static T relaxed(T* target, T value, Scope scope) {
        if constexpr (op == AtomicOp::add)
            return SURI_DETAIL_SCOPED(scope, atomicAdd, target, value);
        else if constexpr (op == AtomicOp::min)
            return SURI_DETAIL_SCOPED(scope, atomicMin, target, value);
        else if constexpr (op == AtomicOp::max)
            return SURI_DETAIL_SCOPED(scope, atomicMax, target, value);
        else if constexpr (op == AtomicOp::bitAnd)
            return SURI_DETAIL_SCOPED(scope, atomicAnd, target, value);
        else if constexpr (op == AtomicOp::bitOr)
            return SURI_DETAIL_SCOPED(scope, atomicOr, target, value);
        else if constexpr (op == AtomicOp::bitXor)
            return SURI_DETAIL_SCOPED(scope, atomicXor, target, value);
        else
            return SURI_DETAIL_SCOPED(scope, atomicExch, target, value);
    }
};

using PassIntrinsics = NvidiaIntrinsics;

} // namespace suri::detail

#undef SURI_DETAIL_SCOPED
#undef SURI_DETAIL_PTX_FENCE
#undef SURI_DETAIL_PTX_CAS
#undef SURI_DETAIL_PTX_STORE
#undef SURI_DETAIL_PTX_LOAD
