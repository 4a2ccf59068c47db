#pragma once

#include <suri/kernel/operations.hpp>

namespace suri::detail {

/// The order of a sort that is given none: by `<`, with NaNs last. Integers compare by value, whatever their signs.
struct Ascending {
    template <class A, class B>
        requires requires(A const& a, B const& b) { a < b; }
    SURI_FN constexpr bool operator()(A const& a, B const& b) const {
        if constexpr (Integer<A> && Integer<B> && !isSame<A, B>)
            return (a < A{}) != (b < B{}) ? a < A{} : static_cast<unsigned long>(a) < static_cast<unsigned long>(b);
        else
            return !detail::isNan(a) && (detail::isNan(b) || a < b);
    }
};

template <class Less, class A, class B = A>
concept Compares = requires(Less const& less, A const& a, B const& b) { static_cast<bool>(less(a, b)); };

/// A user's compile error lands here.
template <bool valid>
SURI_FN void requireComparison() {
    static_assert(valid, "an algorithm's comparison must take two elements and give a bool; the default is <");
}

template <class T>
concept HasEquality = requires(T const& value) { static_cast<bool>(value == value); };

template <bool valid>
void requireEquality() {
    static_assert(valid, "unique and reduceByKey compare neighbours by ==, which must be SURI_FN");
}

} // namespace suri::detail
