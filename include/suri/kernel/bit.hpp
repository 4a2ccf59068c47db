// The <bit> functions, under their standard names.
#pragma once

#include <suri/core/assert.hpp>
#include <suri/core/traits.hpp>

namespace suri {
namespace detail {

template <class T>
inline constexpr int bitsIn = static_cast<int>(sizeof(T)) * 8;

} // namespace detail

template <detail::TriviallyCopyable To, detail::TriviallyCopyable From>
    requires(sizeof(To) == sizeof(From))
SURI_FN SURI_DETAIL_INLINE To bit_cast(From const& from) {
    if constexpr (__is_trivially_copyable(To) && __is_trivially_copyable(From)) {
        return __builtin_bit_cast(To, from);
    } else {
        detail::Storage<To> to;
        SURI_DETAIL_MEMCPY(to.bytes, &from, sizeof(To));
        return to.get();
    }
}

template <detail::Unsigned T>
SURI_FN SURI_DETAIL_INLINE int popcount(T x) {
    return detail::Intrinsics<T>::popcount(static_cast<detail::RegisterOf<T>>(x));
}

template <detail::Unsigned T>
SURI_FN SURI_DETAIL_INLINE int countl_zero(T x) {
    using Register = detail::RegisterOf<T>;
    return detail::Intrinsics<T>::leadingZeros(static_cast<Register>(x)) -
           (detail::bitsIn<Register> - detail::bitsIn<T>);
}

template <detail::Unsigned T>
SURI_FN SURI_DETAIL_INLINE int countr_zero(T x) {
    return suri::popcount(static_cast<T>(~x & (x - 1U)));
}

template <detail::Unsigned T>
SURI_FN SURI_DETAIL_INLINE int countl_one(T x) {
    return suri::countl_zero(static_cast<T>(~x));
}

template <detail::Unsigned T>
SURI_FN SURI_DETAIL_INLINE int countr_one(T x) {
    return suri::countr_zero(static_cast<T>(~x));
}

template <detail::Unsigned T>
SURI_FN SURI_DETAIL_INLINE int bit_width(T x) {
    return detail::bitsIn<T> - suri::countl_zero(x);
}

template <detail::Unsigned T>
SURI_FN constexpr bool has_single_bit(T x) {
    return x != 0 && (x & (x - 1U)) == 0;
}

template <detail::Unsigned T>
SURI_FN SURI_DETAIL_INLINE T bit_floor(T x) {
    return x == 0 ? T{0} : static_cast<T>(T{1} << (suri::bit_width(x) - 1));
}

template <detail::Unsigned T>
SURI_FN SURI_DETAIL_INLINE T bit_ceil(T x) {
    return x <= 1 ? T{1} : static_cast<T>(T{1} << suri::bit_width(static_cast<T>(x - 1U)));
}

template <detail::Unsigned T>
SURI_FN constexpr T rotl(T x, int shift) {
    constexpr unsigned mask = detail::bitsIn<T> - 1;
    auto const left = static_cast<unsigned>(shift) & mask;
    return static_cast<T>((x << left) | (x >> ((0U - left) & mask)));
}

template <detail::Unsigned T>
SURI_FN constexpr T rotr(T x, int shift) {
    return suri::rotl(x, -(shift % detail::bitsIn<T>));
}

} // namespace suri
