// Atomics on 32- and 64-bit integers and reals, in global or shared memory. Each returns the old value.
// They are relaxed and device-wide, unless an Order, a Scope or both follow their other arguments.
#pragma once

#include <suri/core/narrowing.hpp>
#include <suri/kernel/bit.hpp>
#include <suri/kernel/operations.hpp>

namespace suri {

/// What an atomic or a fence orders, as in C++.
enum class Order { relaxed, acquire, release, acquireRelease };

/// Whose accesses an atomic or a fence is atomic and ordered with: the block's, the device's, or the host's too.
enum class Scope { block, device, system };

namespace detail {

template <class T>
concept AtomicValue = Number<T> && (sizeof(T) == 4 || sizeof(T) == 8);

template <class T>
concept AtomicInteger = AtomicValue<T> && Integer<T>;

template <class T>
concept AtomicOption = OneOf<T, Order, Scope>;

struct Ordering {
    template <AtomicOption... Options>
    SURI_FN constexpr explicit Ordering(Options... options) {
        (set(options), ...);
    }

    SURI_FN constexpr void set(Order value) { order = value; }
    SURI_FN constexpr void set(Scope value) { scope = value; }
    SURI_FN constexpr bool acquires() const { return order == Order::acquire || order == Order::acquireRelease; }
    SURI_FN constexpr bool releases() const { return order == Order::release || order == Order::acquireRelease; }

    Order order = Order::relaxed;
    Scope scope = Scope::device;
};

/// An atomic's operand. A number that a T cannot hold faults the kernel; the test folds away where the types or a
/// constant settle it. Unless the operation `compares`, a number with the same bits will do, as -1 for an unsigned.
template <AtomicValue T, bool compares = false>
struct AtomicOperand {
    AtomicOperand() = default;

    template <class From>
        requires requires(From const& from, T to) { to = from; }
    SURI_FN SURI_DETAIL_INLINE AtomicOperand(From const& given, [[maybe_unused]] SourceLine where = {}) {
        if constexpr (NumberLike<From> && Integer<T>)
            SURI_DETAIL_REQUIRE_AT(T, where, holds(detail::numberOf(given)),
                                   "the atomic's operand fits its target's type",
                                   "the assertion `the atomic's operand fits its target's type` failed");
        value = static_cast<T>(given);
    }

    T value{};

private:
    template <class From>
    SURI_FN SURI_DETAIL_INLINE static bool holds(From number) {
        if constexpr (compares || !BuiltInInteger<From>)
            return detail::fitsIn<T>(number);
        else if constexpr (sizeof(From) <= sizeof(T))
            return true;
        else
            return detail::fitsIn<BitsOf<T>>(number) || detail::fitsIn<Conditional<sizeof(T) == 4, int, Index>>(number);
    }
};

template <class T>
using OperandFor = TypeIdentity<AtomicOperand<T>>;

template <class T>
using ComparedWith = TypeIdentity<AtomicOperand<T, true>>;

enum class AtomicOp { add, min, max, bitAnd, bitOr, bitXor, exchange };

/// The result of an atomic that a thread may be spinning on. The CPU lets other threads run meanwhile.
template <AtomicValue T>
SURI_FN SURI_DETAIL_INLINE T polled(T const& target, BitsOf<T> seen) {
    Intrinsics<T>::poll(&target, seen);
    return suri::bit_cast<T>(seen);
}

/// Replaces `target` with `op(target, value)` by compare-and-swap, where the hardware has no such instruction.
template <Scalar T, class Op>
SURI_FN SURI_DETAIL_INLINE T atomicByLoop(T& target, T value, Op op, Ordering ordering) {
    auto* bits = reinterpret_cast<BitsOf<T>*>(&target);
    auto seen = Intrinsics<T>::load(bits, Ordering{ordering.scope});
    while (true) {
        auto const expected = seen;
        auto const desired = suri::bit_cast<BitsOf<T>>(op(suri::bit_cast<T>(expected), value));
        seen = Intrinsics<T>::compareAndSwap(bits, expected, desired, ordering);
        if (seen == expected)
            return suri::bit_cast<T>(seen);
    }
}

} // namespace detail

template <detail::AtomicValue T, detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE T atomicAdd(T& target, detail::OperandFor<T> operand, Options... options) {
    return detail::Intrinsics<T>::template update<detail::AtomicOp::add>(&target, operand.value,
                                                                         detail::Ordering{options...});
}

template <detail::AtomicValue T, detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE T atomicSub(T& target, detail::OperandFor<T> operand, Options... options) {
    if constexpr (detail::Real<T>)
        return suri::atomicAdd(target, -operand.value, options...);
    else
        return suri::atomicAdd(target, static_cast<T>(0 - static_cast<detail::BitsOf<T>>(operand.value)), options...);
}

template <detail::AtomicValue T, detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE T atomicMin(T& target, detail::ComparedWith<T> operand, Options... options) {
    detail::Ordering const ordering{options...};
    if constexpr (detail::Real<T>)
        return detail::atomicByLoop(target, operand.value, detail::Minimum{}, ordering);
    else
        return detail::Intrinsics<T>::template update<detail::AtomicOp::min>(&target, operand.value, ordering);
}

template <detail::AtomicValue T, detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE T atomicMax(T& target, detail::ComparedWith<T> operand, Options... options) {
    detail::Ordering const ordering{options...};
    if constexpr (detail::Real<T>)
        return detail::atomicByLoop(target, operand.value, detail::Maximum{}, ordering);
    else
        return detail::Intrinsics<T>::template update<detail::AtomicOp::max>(&target, operand.value, ordering);
}

template <detail::AtomicInteger T, detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE T atomicAnd(T& target, detail::OperandFor<T> operand, Options... options) {
    detail::Ordering const ordering{options...};
    return detail::Intrinsics<T>::template update<detail::AtomicOp::bitAnd>(&target, operand.value, ordering);
}

template <detail::AtomicInteger T, detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE T atomicOr(T& target, detail::OperandFor<T> operand, Options... options) {
    detail::Ordering const ordering{options...};
    return detail::Intrinsics<T>::template update<detail::AtomicOp::bitOr>(&target, operand.value, ordering);
}

template <detail::AtomicInteger T, detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE T atomicXor(T& target, detail::OperandFor<T> operand, Options... options) {
    detail::Ordering const ordering{options...};
    return detail::Intrinsics<T>::template update<detail::AtomicOp::bitXor>(&target, operand.value, ordering);
}

template <detail::AtomicValue T, detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE T atomicExchange(T& target, detail::OperandFor<T> operand, Options... options) {
    using Bits = detail::BitsOf<T>;
    Bits const old = detail::Intrinsics<T>::template update<detail::AtomicOp::exchange>(
        reinterpret_cast<Bits*>(&target), suri::bit_cast<Bits>(operand.value), detail::Ordering{options...});
    return detail::polled(target, old);
}

/// Writes `desired` if `target` has the bits of `expected`.
template <detail::AtomicValue T, detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE T atomicCas(T& target, detail::OperandFor<T> expected, detail::OperandFor<T> desired,
                                       Options... options) {
    using Bits = detail::BitsOf<T>;
    Bits const old =
        detail::Intrinsics<T>::compareAndSwap(reinterpret_cast<Bits*>(&target), suri::bit_cast<Bits>(expected.value),
                                              suri::bit_cast<Bits>(desired.value), detail::Ordering{options...});
    return detail::polled(target, old);
}

template <detail::AtomicValue T, detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE T atomicLoad(T const& target, Options... options) {
    auto const* bits = reinterpret_cast<detail::BitsOf<T> const*>(&target);
    return detail::polled(target, detail::Intrinsics<T>::load(bits, detail::Ordering{options...}));
}

/// The one atomic that returns nothing.
template <detail::AtomicValue T, detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE void atomicStore(T& target, detail::OperandFor<T> operand, Options... options) {
    using Bits = detail::BitsOf<T>;
    detail::Intrinsics<T>::store(reinterpret_cast<Bits*>(&target), suri::bit_cast<Bits>(operand.value),
                                 detail::Ordering{options...});
}

/// Orders this thread's accesses before it with those after it, for the device or the Scope given. Without an Order
/// it is sequentially consistent, like `__threadfence()`.
template <detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE void fence(Options... options) {
    using Hardware = detail::Intrinsics<detail::Identity<void(Options...)>>;
    detail::Ordering const ordering{options...};
    if constexpr (!(detail::isSame<Options, Order> || ...))
        Hardware::fullFence(ordering.scope);
    else if (ordering.order != Order::relaxed)
        Hardware::fence(ordering);
}

} // namespace suri
