// On a GPU each thread has its own copy of the kernel and its arguments. That shows only in a `mutable` member, so the
// CPU's threads share all others.
#pragma once

#include <suri/core/strided_view.hpp>

#include <type_traits>

namespace suri::detail {

template <class T>
concept MayHoldMutable = std::is_trivially_copyable_v<T> && !std::is_scalar_v<T> && !std::is_empty_v<T>;

template <class T>
union ConstantProbe {
    constexpr ConstantProbe() : first{} {}

    char first;
    T object;
};

template <class T>
inline ConstantProbe<T> const constantProbe{};

/// A function of its own, since nvcc would answer for the host's compiler.
SURI_DETAIL_INLINE constexpr bool isFolded(int value) {
    return __builtin_constant_p(value) != 0;
}

/// No trait tells this, but the optimiser does: it knows what a constant holds whatever has run since, unless the
/// constant has a mutable member. Without optimisation the answer is a safe yes.
template <class T>
SURI_DETAIL_INLINE bool mayHaveMutableMember() {
    if constexpr (MayHoldMutable<T> && !isView<T> && !isStridedView<T> && !isVec<T> && !isBox<T>) {
        asm volatile("" : : "r"(&constantProbe<T>) : "memory");
        return !isFolded(*reinterpret_cast<char const*>(&constantProbe<T>));
    } else {
        return false;
    }
}

// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): `shared` is the launch's, and never a temporary.

/// One thread's view of a parameter.
template <class T>
struct OwnCopy {
    SURI_DETAIL_INLINE T const& of(T const& shared, bool) { return shared; }
};

template <MayHoldMutable T>
struct OwnCopy<T> {
    SURI_DETAIL_INLINE OwnCopy() {} // NOLINT(modernize-use-equals-default): that would let `{}` zero the room.

    SURI_DETAIL_INLINE T const& of(T const& shared, bool needed) {
        if (!needed)
            return shared;
        __builtin_memcpy(room.bytes, static_cast<void const*>(__builtin_addressof(shared)), sizeof(T));
        return room.get();
    }

    Storage<T> room;
};

// NOLINTEND(bugprone-return-const-ref-from-parameter)

} // namespace suri::detail
