// The little of <type_traits> and <concepts> that device code needs; run-time compilers lack both.
#pragma once

#include <suri/core/macros.hpp>

namespace suri {
struct Half;
struct BFloat16;
} // namespace suri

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
concept Float16 = OneOf<RemoveCvref<T>, Half, BFloat16>;

template <class T>
concept Scalar = Number<T> || Float16<T>;

template <class T>
union UnionOf {
    T value;
};

/// By a union, since the compilers have no built-in for it in common.
template <class T>
concept TriviallyDestructible = requires(UnionOf<T>& holder) { holder.~UnionOf(); };

template <class A, class B>
concept SameAs = isSame<A, B>;

// The vendors wrote copy operations for some of their numbers, which only copy the bytes. Each kind is known by what
// it offers: declaring their names here would clash with the aliases by which programs port between the vendors.

/// `__half2`, `__nv_bfloat162` and `__hip_bfloat162`.
template <class T>
concept VendorPair = sizeof(T) == 4 && requires(T const& value) {
    { __lowhigh2highlow(value) } -> SameAs<T>;
};

/// `cuda::std::complex` of a 16-bit float, which holds such a pair.
template <class T>
concept VendorComplex = sizeof(T) == 4 && sizeof(typename T::value_type) == 2 && requires(T const& value) {
    { proj(value) } -> SameAs<T>;
};

/// HIP's `float2`, `int4` and the like.
template <class T>
concept VendorVector = sizeof(typename T::Native_vec_) == sizeof(T) && __is_trivially_constructible(T, T const&);

template <class T>
SURI_FN constexpr bool holdsVendorNumbers();

/// The types whose bytes may stand for them: the trivially copyable, the vendors' numbers, and aggregates of both.
template <class T>
concept TriviallyCopyable =
    __is_trivially_copyable(T) || (__is_class(T) && detail::holdsVendorNumbers<RemoveCvref<T>>());

// Each of these initialises one member of an aggregate, if the member is of its kind.

struct AnyValue {
    template <class T>
    SURI_FN operator T() &&;
};

template <bool orVendors>
struct CopyableMember {
    template <class T>
    SURI_FN operator T() && = delete;

    template <class T>
        requires(__is_trivially_copyable(T) || (orVendors && TriviallyCopyable<T>))
    SURI_FN operator T() &&;
};

template <class T, class... Members>
concept MadeOf = requires { T{Members{}...}; };

/// No member is left over: neither one that takes no AnyValue, nor one inside a member whose braces were elided.
template <class T, class... Members>
concept MadeOfJust = MadeOf<T, Members...> && !MadeOf<T, Members..., AnyValue> && !requires { T{Members{}..., {}}; };

template <class... Members>
struct MemberList {};

template <class Ignored, class T>
using Instead = T;

/// Finds how many initialisers the aggregate T takes, and tries them all. It has at least `Found`, and `Step` doubles,
/// since each element of an array takes one.
template <class T, class... Found, class... Step>
SURI_FN constexpr bool hasCopyableMembers(MemberList<Found...>, MemberList<Step...>) {
    constexpr MemberList<AnyValue> one;
    if constexpr (MadeOf<T, Found..., Step...>)
        return detail::hasCopyableMembers<T>(MemberList<Found..., Step...>{}, MemberList<Step..., Step...>{});
    else if constexpr (sizeof...(Step) > 1)
        return detail::hasCopyableMembers<T>(MemberList<Found...>{}, one);
    else if constexpr (!MadeOf<T, Found...> && sizeof...(Found) < 64) // A later member has no default value.
        return detail::hasCopyableMembers<T>(MemberList<Found..., AnyValue>{}, one);
    else // With no vendor's number among them, the copy that is not trivial is T's own.
        return MadeOfJust<T, Instead<Found, CopyableMember<true>>...> &&
               !MadeOfJust<T, Instead<Found, CopyableMember<false>>...>;
}

template <class T>
SURI_FN constexpr bool holdsVendorNumbers() {
    if constexpr (!TriviallyDestructible<T> || !__is_constructible(T, T const&))
        return false;
    else if constexpr (__is_aggregate(T))
        return detail::hasCopyableMembers<T>(MemberList<>{}, MemberList<AnyValue>{});
    else
        return VendorPair<T> || VendorComplex<T> || VendorVector<T>;
}

template <class T>
concept TriviallyAssignable = __is_trivially_copyable(T) && __is_trivially_assignable(T&, T const&);

/// Gives placement new without <new>.
template <class T>
struct Placed {
    SURI_FN static void* operator new(unsigned long, void* place) { return place; }

    T value;
};

/// `target = value`, also where T has a const member, or where no T has been constructed yet.
template <class T>
SURI_FN SURI_DETAIL_INLINE void assign(T& target, TypeIdentity<T> const& value) {
    if constexpr (TriviallyAssignable<T>) {
        target = value;
    } else {
        T const copy(value); // The value may be the target.
        new (static_cast<void*>(&reinterpret_cast<char&>(target))) Placed<T>{copy};
    }
}

/// The unsigned integer with the size of a 2-, 4- or 8-byte T.
template <class T>
using BitsOf = Conditional<sizeof(T) == 2, unsigned short, Conditional<sizeof(T) == 4, unsigned, unsigned long long>>;

/// The unsigned integer in which the hardware works on an integer T.
template <class T>
using RegisterOf = Conditional<sizeof(T) <= 4, unsigned, unsigned long long>;

/// Room for a T that runs no constructor, as shared memory and types without a default value need.
template <TriviallyDestructible T>
struct alignas(T) Storage {
    SURI_FN T& get() { return *reinterpret_cast<T*>(bytes); }
    SURI_FN T const& get() const { return *reinterpret_cast<T const*>(bytes); }
    SURI_FN SURI_DETAIL_INLINE void set(T const& value) { detail::assign(get(), value); }

    unsigned char bytes[sizeof(T)];
};

struct Nothing {};

} // namespace suri::detail
