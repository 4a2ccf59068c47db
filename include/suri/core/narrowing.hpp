// Whether a number survives its conversion to another type.
#pragma once

#include <suri/core/vec.hpp>

namespace suri::detail {

/// Any built-in number, the compilers' own such as `__int128` and `_Float16` too.
template <class T>
concept BuiltInNumber = !__is_class(T) && !__is_union(T) && !__is_enum(T) && requires(T value) { value* value; };

template <class T>
concept BuiltInInteger = BuiltInNumber<T> && requires(T value) { value % value; };

/// The types for which `fitsIn` checks a value.
template <class T>
concept CheckedNumber = BuiltInNumber<T> || Float16<T>;

/// What stands for a number where one of those is expected.
template <class T>
concept NumberLike = CheckedNumber<T> || Subscript<T> || isSame<T, Vec<1>>;

template <NumberLike T>
SURI_FN constexpr auto numberOf(T const& value) {
    if constexpr (BuiltInNumber<T>)
        return value;
    else if constexpr (Float16<T>)
        return float{value};
    else if constexpr (isVec<T>)
        return value[0];
    else
        return +value;
}

template <BuiltInInteger T>
SURI_FN constexpr bool isNegative([[maybe_unused]] T value) {
    if constexpr (Index{0} < static_cast<double>(static_cast<T>(-1)))
        return false;
    else
        return value < 0;
}

/// An integer must keep its value. A real may be rounded, but not to infinity. Anything is a `bool`.
template <BuiltInNumber To, BuiltInNumber From>
SURI_FN constexpr bool fitsIn([[maybe_unused]] From value) {
    if constexpr (isSame<To, From> || isSame<To, bool> || isSame<From, bool>) {
        return true;
    } else if constexpr (!BuiltInInteger<To>) {
        if constexpr (sizeof(To) >= (BuiltInInteger<From> ? sizeof(float) : sizeof(From)))
            return true;
        else // Of the numbers that are not 0, only an infinite one equals its half.
            return static_cast<To>(value) / 2 != static_cast<To>(value) || static_cast<To>(value) == 0 ||
                   (!BuiltInInteger<From> && value / 2 == value);
    } else if constexpr (BuiltInInteger<From>) {
        auto const converted = static_cast<To>(value);
        return static_cast<From>(converted) == value && detail::isNegative(converted) == detail::isNegative(value);
    } else {
        using Wide = Conditional<(sizeof(From) < sizeof(float)), float, From>;
        constexpr bool isSigned = detail::isNegative(static_cast<To>(-1));
        constexpr Wide quarter = static_cast<Wide>(To{1} << (8 * sizeof(To) - 2));
        auto const wide = static_cast<Wide>(value);
        return wide >= (isSigned ? -2 * quarter : 0) && wide / 2 < (isSigned ? quarter : 2 * quarter) &&
               static_cast<Wide>(static_cast<To>(wide)) == wide;
    }
}

template <Float16 To, BuiltInNumber From>
SURI_FN constexpr bool fitsIn(From value) {
    return (To{value}.bits() & 0x7fff) != To::Format::infinity || (!BuiltInInteger<From> && value / 2 == value);
}

} // namespace suri::detail
