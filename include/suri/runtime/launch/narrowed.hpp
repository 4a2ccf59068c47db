// Refuses a number that the parameter or element which it is given for cannot hold.
#pragma once

#include <suri/core/narrowing.hpp>
#include <suri/support/error.hpp>
#include <suri/support/type_name.hpp>

namespace suri::detail {

[[noreturn, gnu::cold, gnu::noinline]] inline void refuseNumber(FormatArgs what, long double value,
                                                                std::string_view type) {
    char digits[48];
    bool const isLargeInteger = __builtin_fabsl(value) >= 1e15L && __builtin_fabsl(value) < 1e20L;
    std::snprintf(digits, sizeof digits, isLargeInteger ? "%.20Lg" : "%.15Lg", value);
    refuse(ErrorKind::invalidArgument,
           {join(what), " is ", digits, ", which `", type, "` cannot hold. Use a type that can, or cast the value."});
}

/// Throws `ErrorKind::invalidArgument` unless a To holds `value`, where both are numbers. `what` starts the message.
template <class To, class From>
SURI_DETAIL_INLINE void requireFit([[maybe_unused]] From const& value, [[maybe_unused]] auto const&... what) {
    if constexpr (CheckedNumber<To> && NumberLike<From>)
        if (auto const number = detail::numberOf(value); !detail::fitsIn<To>(number)) [[unlikely]]
            detail::refuseNumber({what...}, static_cast<long double>(number), detail::typeName<To>());
}

/// A T as a parameter, which takes only values that it holds.
template <class T>
struct Fitting {
    Fitting() = default;

    template <class From>
        requires requires(From const& from, T to) { to = from; }
    Fitting(From const& given) : value{converted(given)} {}

    operator T const&() const { return value; }

    T value{};

private:
    template <class From>
    static T converted(From const& given) {
        detail::requireFit<T>(given, "the value for an element");
        return static_cast<T>(given);
    }
};

/// How a function takes a value for elements of T.
template <class T>
using ValueFor = Conditional<CheckedNumber<T>, Fitting<T>, T>;

/// Converts to T and to nothing else.
template <class T>
struct Exactly {
    template <OneOf<T> Same>
    SURI_FN operator Same() const;
};

template <class... Ts>
struct TypeList {};

/// One parameter of a function, between others. An argument in braces takes no part in deduction, so these questions
/// never instantiate the function with a made-up type.
template <class Function, class Before, class After>
struct ParameterProbe;

template <class Function, class... Before, class... After>
struct ParameterProbe<Function, TypeList<Before...>, TypeList<After...>> {
    template <class T>
    static constexpr bool takes = requires(Function const& function, Before const&... before, T const& value,
                                           After const&... after) { function(before..., {value}, after...); };

    static constexpr bool isDeduced() {
        return !requires(Function const& function, Before const&... before, After const&... after) {
            function(before..., {}, after...);
        };
    }

    /// The parameter's type if a T may narrow on its way there, and else void.
    template <class T>
    static constexpr auto narrowerThan() {
        if constexpr (!NumberLike<T>)
            return Identity<void>{};
        else if constexpr (takes<decltype(detail::numberOf(T{}))> || isDeduced())
            return firstOf<Half, BFloat16>(); // Braces let any number into these.
        else
            return firstOf<int, float, double, unsigned, long, unsigned long, long long, unsigned long long, short,
                           unsigned short, char, signed char, unsigned char, char8_t, char16_t, char32_t, wchar_t>();
    }

private:
    template <class First = void, class... Rest>
    static constexpr auto firstOf() {
        if constexpr (isSame<First, void>)
            return Identity<void>{};
        else if constexpr (takes<Exactly<First>>)
            return Identity<First>{};
        else
            return firstOf<Rest...>();
    }
};

/// Checks the numbers among a kernel's arguments against its parameters. `Before` starts with the accessor.
template <class Kernel, class... Before, class First, class... Rest>
SURI_DETAIL_INLINE void requireNumbersFit(TypeList<Before...>, std::string_view (*name)(), First const& first,
                                          Rest const&... rest) {
    using Probe = ParameterProbe<Kernel, TypeList<Before...>, TypeList<Rest...>>;
    using Parameter = typename decltype(Probe::template narrowerThan<First>())::Type;
    if constexpr (!isSame<Parameter, void>)
        if (!detail::fitsIn<Parameter>(detail::numberOf(first))) [[unlikely]]
            detail::requireFit<Parameter>(first, "cannot launch ", name(), ": argument ", int{sizeof...(Before)});
    if constexpr ((NumberLike<Rest> || ...))
        detail::requireNumbersFit<Kernel>(TypeList<Before..., First>{}, name, rest...);
}

/// Checks the indices of `forEach` against the parameter of its function.
template <class Function>
void requireIndicesFit([[maybe_unused]] Index first, [[maybe_unused]] Index count) {
    using Probe = ParameterProbe<Function, TypeList<>, TypeList<>>;
    using Parameter = typename decltype(Probe::template narrowerThan<Index>())::Type;
    if constexpr (!isSame<Parameter, void>) {
        detail::requireFit<Parameter>(count > 0 ? first : 0, "the first index of forEach");
        detail::requireFit<Parameter>(count > 0 ? first + count - 1 : 0, "the last index of forEach");
    }
}

} // namespace suri::detail
