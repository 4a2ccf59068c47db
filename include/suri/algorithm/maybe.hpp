// An operation need have no identity, and a type no default value. These stand in for both.
#pragma once

#include <suri/core/traits.hpp>

namespace suri::detail {

/// A Storage that keeps the type of T, and so its place in registers.
template <class T>
union TypedStorage {
    SURI_FN TypedStorage() {} // NOLINT(modernize-use-equals-default): that would be deleted for some T.

    SURI_FN SURI_DETAIL_INLINE T& get() { return value; }
    SURI_FN SURI_DETAIL_INLINE T const& get() const { return value; }
    SURI_FN SURI_DETAIL_INLINE void set(T const& given) { value = given; }

    T value;
};

/// A T that is set before it is read. It can be copied and assigned trivially, even where T cannot.
template <class T>
using Uninitialized = Conditional<TriviallyAssignable<T>, TypedStorage<T>, Storage<T>>;

/// Some values combined, or none.
template <TriviallyCopyable T>
struct Maybe {
    // The bytes of none are zero, since collectives move them all the same.
    SURI_FN SURI_DETAIL_INLINE Maybe() { __builtin_memset(static_cast<void*>(&held), 0, sizeof held); }

    SURI_FN SURI_DETAIL_INLINE explicit Maybe(T const& value) : present{true} { held.set(value); }

    SURI_FN SURI_DETAIL_INLINE T const& operator*() const { return held.get(); }

    /// These values, followed by `next`.
    template <class Op>
    SURI_FN SURI_DETAIL_INLINE T then(T const& next, Op const& op) const {
        // Through `get`, nvcc branches where it otherwise selects.
        if constexpr (TriviallyAssignable<T>)
            return present ? static_cast<T>(op(held.value, next)) : next;
        else
            return present ? static_cast<T>(op(held.get(), next)) : next;
    }

    template <class Op>
    SURI_FN SURI_DETAIL_INLINE void append(T const& next, Op const& op) {
        *this = Maybe{then(next, op)};
    }

    template <class Op>
    SURI_FN SURI_DETAIL_INLINE void append(Maybe const& next, Op const& op) {
        if (next.present)
            append(*next, op);
    }

    Uninitialized<T> held;
    bool present = false;
};

/// `op` for collectives of Maybe.
template <class Op>
struct OnMaybes {
    template <class T>
    SURI_FN SURI_DETAIL_INLINE Maybe<T> operator()(Maybe<T> left, Maybe<T> const& right) const {
        left.append(right, op);
        return left;
    }

    Op const& op;
};

} // namespace suri::detail
