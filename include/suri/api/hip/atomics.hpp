// Atomics on AMD, which are right on every kind of memory.
//
// PCIe carries only integer add, exchange and compare-and-swap. Any other instruction that has to cross it, to pinned
// or managed memory, is dropped without a fault. No compiler can tell such memory from the device's own.
#pragma once

#include <suri/kernel/atomic.hpp>

#if __has_builtin(__scoped_atomic_fetch_add)
#define SURI_DETAIL_AMD_ATOMIC(name) __scoped_atomic_##name
#define SURI_DETAIL_AMD_ATOMIC_N(name) __scoped_atomic_##name##_n
#define SURI_DETAIL_AMD_SCOPE(name, oldName) __MEMORY_SCOPE_##name
#define SURI_DETAIL_AMD_CAS(target, expected, desired, ...)                                                            \
    __scoped_atomic_compare_exchange_n(target, expected, desired, false, __VA_ARGS__)
#else
#define SURI_DETAIL_AMD_ATOMIC(name) __hip_atomic_##name
#define SURI_DETAIL_AMD_ATOMIC_N(name) __hip_atomic_##name
#define SURI_DETAIL_AMD_SCOPE(name, oldName) __HIP_MEMORY_SCOPE_##oldName
#define SURI_DETAIL_AMD_CAS __hip_atomic_compare_exchange_strong
#endif

// From ROCm 7 the compiler takes an atomic's target for the device's own memory unless told otherwise.
#if __has_extension(clang_atomic_attributes)
#define SURI_DETAIL_AMD_ON_ANY_MEMORY [[clang::atomic(fine_grained_memory, remote_memory)]]
#else
#define SURI_DETAIL_AMD_ON_ANY_MEMORY
#endif

namespace suri::detail {

// These are host functions too, since clang also reads a file's host code in its device pass.
struct AmdAtomics {
    template <class Bits>
    SURI_FN SURI_DETAIL_INLINE static Bits load(Bits const* source, Ordering ordering) {
        return SURI_DETAIL_AMD_ATOMIC_N(load)(source, loadOrder(ordering), scopeOf(ordering));
    }

    template <class Bits>
    SURI_FN SURI_DETAIL_INLINE static void store(Bits* target, Bits value, Ordering ordering) {
        int const order = ordering.releases() ? __ATOMIC_RELEASE : __ATOMIC_RELAXED;
        SURI_DETAIL_AMD_ATOMIC_N(store)(target, value, order, scopeOf(ordering));
    }

    template <class Bits>
    SURI_FN SURI_DETAIL_INLINE static Bits compareAndSwap(Bits* target, Bits expected, Bits desired,
                                                          Ordering ordering) {
        SURI_DETAIL_AMD_CAS(target, &expected, desired, orderOf(ordering), loadOrder(ordering), scopeOf(ordering));
        return expected;
    }

    template <AtomicOp op, class T>
    SURI_FN SURI_DETAIL_INLINE static T update(T* target, T value, Ordering ordering) {
        if constexpr (Real<T>) {
            if (unsafeRealAdd && ordering.scope != Scope::system)
                return SURI_DETAIL_AMD_ATOMIC(fetch_add)(target, value, orderOf(ordering), scopeOf(ordering));
        } else if constexpr (op != AtomicOp::exchange) {
            if (!AmdAtomics::crossesPcie<op>(value) && mayLeaveDevice(target, ordering.scope))
                return AmdAtomics::byLoop<op>(target, value, ordering);
        }
        return AmdAtomics::byBuiltIn<op>(target, value, orderOf(ordering), scopeOf(ordering));
    }

private:
    /// Whether -munsafe-fp-atomics asks for the hardware's instruction, whatever the memory.
#if defined(__AMDGCN_UNSAFE_FP_ATOMICS__)
    static constexpr bool unsafeRealAdd = true;
#else
    static constexpr bool unsafeRealAdd = false;
#endif

    /// Whether the GPU itself does an atomic below system scope, wherever the memory is. LLVM calls this feature
    /// agent-scope-fine-grained-remote-memory-atomics.
#if defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__) ||                        \
    defined(__gfx9_4_generic__) || defined(__GFX12__)
    static constexpr bool keepsDeviceScope = true;
#else
    static constexpr bool keepsDeviceScope = false;
#endif

    /// The optimiser turns the addition of a constant 0 into an or.
    template <AtomicOp op, class T>
    SURI_FN SURI_DETAIL_INLINE static bool crossesPcie(T value) {
        return op == AtomicOp::add && !(__builtin_constant_p(value) && value == 0);
    }

    /// The test for shared memory folds away wherever the compiler sees where the pointer comes from.
    SURI_FN SURI_DETAIL_INLINE static bool mayLeaveDevice(void const* target, Scope scope) {
        using Flat = void const __attribute__((address_space(0)))*;
        return (scope == Scope::system || !keepsDeviceScope) && !__builtin_amdgcn_is_shared((Flat)target);
    }

    /// An update that changes nothing, as most of a contended minimum's do, is only a load unless it releases.
    template <AtomicOp op, class T>
    SURI_FN SURI_DETAIL_INLINE static T byLoop(T* target, T value, Ordering ordering) {
        T seen = AmdAtomics::load(target, ordering);
        while (true) {
            T const expected = seen;
            T const desired = AmdAtomics::apply<op>(expected, value);
            if (desired == expected && !ordering.releases())
                return seen;
            seen = AmdAtomics::compareAndSwap(target, expected, desired, ordering);
            if (seen == expected)
                return seen;
        }
    }

    template <AtomicOp op, class T>
    SURI_FN SURI_DETAIL_INLINE static T apply(T old, T value) {
        if constexpr (op == AtomicOp::add)
            return old + value;
        else if constexpr (op == AtomicOp::min)
            return suri::min(old, value);
        else if constexpr (op == AtomicOp::max)
            return suri::max(old, value);
        else if constexpr (op == AtomicOp::bitAnd)
            return old & value;
        else if constexpr (op == AtomicOp::bitOr)
            return old | value;
        else
            return old ^ value;
    }

    template <AtomicOp op, class T>
    SURI_FN SURI_DETAIL_INLINE static T byBuiltIn(T* target, T value, int order, int scope) {
        SURI_DETAIL_AMD_ON_ANY_MEMORY {
            if constexpr (op == AtomicOp::add)
                return SURI_DETAIL_AMD_ATOMIC(fetch_add)(target, value, order, scope);
            else if constexpr (op == AtomicOp::min)
                return SURI_DETAIL_AMD_ATOMIC(fetch_min)(target, value, order, scope);
            else if constexpr (op == AtomicOp::max)
                return SURI_DETAIL_AMD_ATOMIC(fetch_max)(target, value, order, scope);
            else if constexpr (op == AtomicOp::bitAnd)
                return SURI_DETAIL_AMD_ATOMIC(fetch_and)(target, value, order, scope);
            else if constexpr (op == AtomicOp::bitOr)
                return SURI_DETAIL_AMD_ATOMIC(fetch_or)(target, value, order, scope);
            else if constexpr (op == AtomicOp::bitXor)
                return SURI_DETAIL_AMD_ATOMIC(fetch_xor)(target, value, order, scope);
            else
                return SURI_DETAIL_AMD_ATOMIC_N(exchange)(target, value, order, scope);
        }
    }

    SURI_FN SURI_DETAIL_INLINE static int orderOf(Ordering ordering) {
        if (ordering.releases())
            return ordering.acquires() ? __ATOMIC_ACQ_REL : __ATOMIC_RELEASE;
        return loadOrder(ordering);
    }

    SURI_FN SURI_DETAIL_INLINE static int loadOrder(Ordering ordering) {
        return ordering.acquires() ? __ATOMIC_ACQUIRE : __ATOMIC_RELAXED;
    }

    SURI_FN SURI_DETAIL_INLINE static int scopeOf(Ordering ordering) {
        if (ordering.scope == Scope::block)
            return SURI_DETAIL_AMD_SCOPE(WRKGRP, WORKGROUP);
        return ordering.scope == Scope::device ? SURI_DETAIL_AMD_SCOPE(DEVICE, AGENT)
                                               : SURI_DETAIL_AMD_SCOPE(SYSTEM, SYSTEM);
    }
};

} // namespace suri::detail

#undef SURI_DETAIL_AMD_ON_ANY_MEMORY
#undef SURI_DETAIL_AMD_CAS
#undef SURI_DETAIL_AMD_SCOPE
#undef SURI_DETAIL_AMD_ATOMIC_N
#undef SURI_DETAIL_AMD_ATOMIC
