// An operation need have no identity, and a type no default value. These stand in for both.
#pragma once

#include <suri/core/traits.hpp>

namespace suri::detail {

/// A T that is assigned before it is read.
template <TriviallyCopyable T>
union Uninitialized {
    SURI_FN Uninitialized() {} // NOLINT(modernize-use-equals-default): that would be deleted for some T.

    T value;
};

/// Some values combined, or none.
template <TriviallyCopyable T>
struct Maybe {
    // The bytes of none are zero, since collectives move them all the same.
    SURI_FN SURI_DETAIL_INLINE Maybe() { __builtin_memset(static_cast<void*>(&held), 0, sizeof held); }

    SURI_FN SURI_DETAIL_INLINE explicit Maybe(T const& value) : present{true} { held.value = value; }

    SURI_FN SURI_DETAIL_INLINE T const& operator*() const { return held.value; }

    /// These values, followed by `next`.
    template <class Op>
    SURI_FN SURI_DETAIL_INLINE T then(T const& next, Op const& op) const {
        return present ? static_cast<T>(op(held.value, next)) : next;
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
