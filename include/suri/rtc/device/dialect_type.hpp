// A type as C sees it, which is all that a dialect kernel's parameter and the host's argument have in common. Both
// sides read this file.
#pragma once

#include <suri/core/view.hpp>

namespace suri::detail {

struct DialectType {
    enum class Kind : int { none, integer, real, other };

    // Of the element, if it is a pointer. `none` is void.
    Kind kind = Kind::none;
    int bytes = 0;

    bool isPointer = false;
    bool pointsToConst = false;

    /// Nothing is converted: OpenCL takes an argument's bytes as they are.
    SURI_FN constexpr bool takes(DialectType const& argument) const {
        if (isPointer != argument.isPointer || (argument.pointsToConst && !pointsToConst))
            return false;
        return kind == Kind::none || argument.kind == Kind::none || (kind == argument.kind && bytes == argument.bytes);
    }
};

/// Void, and whatever else has no size.
template <class T>
struct DialectTypeOf {
    static constexpr int alignment = 1;
    static constexpr DialectType value{};
};

template <class T>
    requires requires(T (*array)[1]) { sizeof(*array); }
struct DialectTypeOf<T> {
    using Kind = DialectType::Kind;
    static constexpr int alignment = alignof(T);
    static constexpr bool integer = Integer<T> || isSame<T, bool> || __is_enum(T);
    static constexpr DialectType value{integer ? Kind::integer : Real<T> ? Kind::real : Kind::other, sizeof(T)};
};

template <class T>
struct DialectTypeOf<T volatile> : DialectTypeOf<T> {};

template <class T>
struct DialectTypeOf<T*> {
    static constexpr int alignment = DialectTypeOf<RemoveCvref<T>>::alignment; ///< Of the element.
    static constexpr DialectType element = DialectTypeOf<RemoveCvref<T>>::value;
    static constexpr DialectType value{element.kind, element.bytes, true, isSame<T, T const>};
};

template <class T, int N>
struct DialectTypeOf<View<T, N>> : DialectTypeOf<T*> {};

} // namespace suri::detail
