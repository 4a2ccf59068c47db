// The little of <type_traits> and <concepts> that device code needs; run-time compilers lack both.
#pragma once

#include <suri/core/macros.hpp>

namespace suri::detail {

template <class A, class B>
inline constexpr bool isSame = false;
template <class A>
inline constexpr bool isSame<A, A> = true;

template <class T, class... Candidates>
concept OneOf = (isSame<T, Candidates> || ...);

template <class T>
struct Identity {
    using Type = T;
};

/// T, as a parameter that takes no part in deduction.
template <class T>
using TypeIdentity = typename Identity<T>::Type;

template <class T>
struct RemoveCvrefType : Identity<T> {};
template <class T>
struct RemoveCvrefType<T const> : Identity<T> {};
template <class T>
struct RemoveCvrefType<T&> : RemoveCvrefType<T> {};

/// T without reference and const.
template <class T>
using RemoveCvref = typename RemoveCvrefType<T>::Type;

template <bool condition, class A, class B>
struct ConditionalType : Identity<A> {};
template <class A, class B>
struct ConditionalType<false, A, B> : Identity<B> {};

template <bool condition, class A, class B>
using Conditional = typename ConditionalType<condition, A, B>::Type;

template <class T>
concept Integer = OneOf<RemoveCvref<T>, char, signed char, unsigned char, short, unsigned short, int, unsigned, long,
                        unsigned long, long long, unsigned long long>;

/// What indexes a built-in array: an integer, or an enumerator that converts to one.
template <class T>
concept Subscript = Integer<T> || (__is_enum(T) && requires(T value, char* array) { array + value; });

template <class T>
concept Unsigned = OneOf<T, unsigned char, unsigned short, unsigned, unsigned long, unsigned long long>;

template <class T>
concept Real = OneOf<RemoveCvref<T>, float, double>;

template <class T>
concept Number = Integer<T> || Real<T>;

template <class T>
concept TriviallyCopyable = __is_trivially_copyable(T);

/// The unsigned integer with the size of a 4- or 8-byte T.
template <class T>
using BitsOf = Conditional<sizeof(T) == 4, unsigned, unsigned long long>;

/// The unsigned integer in which the hardware works on an integer T.
template <class T>
using RegisterOf = Conditional<sizeof(T) <= 4, unsigned, unsigned long long>;

/// Room for a T that runs no constructor, as shared memory and types without a default value need.
template <TriviallyCopyable T>
struct alignas(T) Storage {
    SURI_FN T& get() { return *reinterpret_cast<T*>(bytes); }

    unsigned char bytes[sizeof(T)];
};

struct Nothing {};

} // namespace suri::detail
