// Atomics, fences and bit counts on the host.
#pragma once

#include <suri/api/cpu/running_kernel.hpp>
#include <suri/api/cpu/sanitizers.hpp>
#include <suri/kernel/atomic.hpp>
#include <suri/kernel/math.hpp>
#include <suri/support/error.hpp>

namespace suri::detail {

// The C library's reentrant lgamma, without <cmath> and its compile time.
float reentrantLgamma(float x, int* sign) noexcept __asm__("lgammaf_r");
double reentrantLgamma(double x, int* sign) noexcept __asm__("lgamma_r");

struct HostIntrinsics {
    [[noreturn, gnu::cold, gnu::noinline]] static void fail(char const* text, SourceLine where) {
        fault({"the assertion `", text, "` failed"}, where);
    }

    template <class... Parts>
    [[noreturn, gnu::cold, gnu::noinline]] static void failWith(SourceLine where, Parts... what) {
        fault({what...}, where);
    }

    /// NVIDIA's hardware faults on a misaligned pack, so the CPU does too.
    static void expectAligned(void const* address, unsigned long alignment, SourceLine where) {
        if (reinterpret_cast<unsigned long>(address) % alignment != 0)
            misaligned(alignment, where);
    }

    // In a library that was opened later, one fiber allocates `runningKernel` and the others read it, which is no race.
    SURI_DETAIL_UNOBSERVED static void poll(void const* address, unsigned long long seen) {
        if (runningKernel != nullptr)
            runningKernel->poll(address, seen);
    }

    template <Real T>
    static T lgamma(T x) {
        int sign = 0;
        return detail::reentrantLgamma(x, &sign);
    }

    template <Real T>
    static T rsqrt(T x) {
        return 1 / suri::sqrt(x);
    }

    static int popcount(unsigned x) { return __builtin_popcount(x); }
    static int popcount(unsigned long long x) { return __builtin_popcountll(x); }
    static int leadingZeros(unsigned x) { return x == 0 ? 32 : __builtin_clz(x); }
    static int leadingZeros(unsigned long long x) { return x == 0 ? 64 : __builtin_clzll(x); }

    static unsigned long multiplyHigh(unsigned long a, unsigned long b) {
        return static_cast<unsigned long>(static_cast<__uint128_t>(a) * b >> 64);
    }

    static void fence(Ordering ordering) {
        if (ordering.releases())
            tsanRelease(&fenceToken);
        hardwareFence();
        if (ordering.acquires()) {
            tsanAcquire(&fenceToken);
            tsanAcquire(&storeToken);
        }
    }

    static void fullFence(Scope) { fence(Ordering{Order::acquireRelease}); }

    template <class Bits>
    static Bits load(Bits const* source, Ordering ordering) {
        if (!ordering.acquires())
            return __atomic_load_n(source, __ATOMIC_RELAXED);
        Bits const value = __atomic_load_n(source, __ATOMIC_ACQUIRE);
        tsanAcquire(&fenceToken);
        return value;
    }

    template <class Bits>
    static void store(Bits* target, Bits value, Ordering ordering) {
        if (!ordering.releases())
            return __atomic_store_n(target, value, __ATOMIC_RELAXED);
        tsanRelease(&storeToken);
        __atomic_store_n(target, value, __ATOMIC_RELEASE);
    }

    template <class Bits>
    static Bits compareAndSwap(Bits* target, Bits expected, Bits desired, Ordering ordering) {
        return ordered(ordering, [target, &expected, desired]<int order>() {
            constexpr int onFailure =
                order == __ATOMIC_RELAXED || order == __ATOMIC_RELEASE ? __ATOMIC_RELAXED : __ATOMIC_ACQUIRE;
            __atomic_compare_exchange_n(target, &expected, desired, false, order, onFailure);
            return expected;
        });
    }

    template <AtomicOp op, class T>
    static T update(T* target, T value, Ordering ordering) {
        // Adding nothing is how many CUDA kernels spell a load.
        if (op != AtomicOp::exchange && value == 0)
            poll(target, load(reinterpret_cast<BitsOf<T>*>(target), Ordering{}));
        if constexpr (op == AtomicOp::min)
            return detail::atomicByLoop(*target, value, Minimum{}, ordering);
        else if constexpr (op == AtomicOp::max)
            return detail::atomicByLoop(*target, value, Maximum{}, ordering);
        else if constexpr (Real<T>)
            return detail::atomicByLoop(*target, value, Plus{}, ordering);
        else
            return ordered(ordering, [target, value]<int order>() { return updateInteger<op, order>(target, value); });
    }

private:
    // ThreadSanitizer knows nothing of fences. These stand for all releasing fences and for all releasing atomics,
    // so that a hand-over is silent only if both sides have a fence or an ordered atomic.
    static inline char fenceToken = 0;
    static inline char storeToken = 0;

    /// g++ warns that ThreadSanitizer ignores a fence; the tokens make up for that.
    SURI_DETAIL_UNOBSERVED static void hardwareFence() { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

    template <class Access>
    static auto ordered(Ordering ordering, Access const& access) -> decltype(access.template operator()<0>()) {
        if (ordering.order == Order::relaxed)
            return access.template operator()<__ATOMIC_RELAXED>();
        if (ordering.releases())
            tsanRelease(&storeToken);
        if (ordering.order == Order::release)
            return access.template operator()<__ATOMIC_RELEASE>();
        auto const old = ordering.order == Order::acquire ? access.template operator()<__ATOMIC_ACQUIRE>()
                                                          : access.template operator()<__ATOMIC_ACQ_REL>();
        tsanAcquire(&fenceToken);
        return old;
    }

    template <AtomicOp op, int order, class T>
    static T updateInteger(T* target, T value) {
        if constexpr (op == AtomicOp::add)
            return __atomic_fetch_add(target, value, order);
        else if constexpr (op == AtomicOp::bitAnd)
            return __atomic_fetch_and(target, value, order);
        else if constexpr (op == AtomicOp::bitOr)
            return __atomic_fetch_or(target, value, order);
        else if constexpr (op == AtomicOp::bitXor)
            return __atomic_fetch_xor(target, value, order);
        else
            return __atomic_exchange_n(target, value, order);
    }

    [[noreturn, gnu::cold, gnu::noinline]] static void misaligned(unsigned long alignment, SourceLine where) {
        fault({"the address of a pack is not a multiple of ", static_cast<Index>(alignment), " bytes"}, where);
    }

    [[noreturn]] SURI_DETAIL_UNOBSERVED static void fault(FormatArgs what, SourceLine where) {
        if (runningKernel != nullptr)
            runningKernel->fault(what, where);
        refuse(ErrorKind::kernelFault, {join(what), " at ", where.file, ":", where.line, "."});
    }
};

using PassIntrinsics = HostIntrinsics;

} // namespace suri::detail
