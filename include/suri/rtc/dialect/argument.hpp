// What the host passes to a dialect kernel, and whether the kernel takes it.
#pragma once

#include <suri/rtc/device/dialect_type.hpp>
#include <suri/support/error.hpp>

#include <vector>

namespace suri::detail {

struct DialectArgument {
    DialectType type;
    int alignment = 1; ///< Of the element, if it is a pointer or a view.
    int viewRank = 0;  ///< 0 if it is no view.

    /// For a pointer or a view, gives the address that it holds.
    void const* (*address)(void const* argument) = nullptr;
};

template <class T>
DialectArgument dialectArgumentOf() {
    DialectArgument result{DialectTypeOf<T>::value, DialectTypeOf<T>::alignment};
    if constexpr (DialectTypeOf<T>::value.isPointer) {
        result.address = [](void const* erased) -> void const* {
            if constexpr (AnyView<T>)
                return static_cast<T const*>(erased)->data();
            else
                return *static_cast<void const* const*>(erased);
        };
        if constexpr (AnyView<T>)
            result.viewRank = T::rank;
    }
    return result;
}

/// A C++ type of the argument's layout that needs none of the host's declarations.
inline std::string spellingInDialect(DialectArgument const& argument) {
    using Kind = DialectType::Kind;
    DialectType const& type = argument.type;
    std::string element = "void";
    if (type.kind == Kind::real)
        element = type.bytes == sizeof(float) ? "float" : "double";
    else if (type.kind == Kind::integer)
        element = type.bytes == 1 ? "char" : type.bytes == 2 ? "short" : type.bytes == 4 ? "int" : "long";
    else if (type.kind == Kind::other)
        element = join({"SuriOpaque<", type.bytes, ", ", argument.alignment, ">"});
    element += type.pointsToConst ? " const" : "";
    if (argument.viewRank > 0)
        return join({"SuriView<", element, ", ", argument.viewRank, ">"});
    return type.isPointer ? element + "*" : element;
}

/// "a pointer to const 4-byte reals", "an integer of 8 bytes"
inline std::string inWords(DialectType const& type) {
    constexpr char const* one[] = {"a value", "an integer", "a real", "a struct"};
    constexpr char const* many[] = {"", "integers", "reals", "structs"};
    auto const kind = static_cast<int>(type.kind);
    char const* qualifier = type.pointsToConst ? "const " : "";
    if (type.kind == DialectType::Kind::none)
        return type.isPointer ? join({"a pointer to ", qualifier, "void"}) : one[kind];
    return type.isPointer ? join({"a pointer to ", qualifier, type.bytes, "-byte ", many[kind]})
                          : join({one[kind], " of ", type.bytes, type.bytes == 1 ? " byte" : " bytes"});
}

/// Why a kernel with these parameters does not take these arguments, or nothing.
inline std::string mismatchOf(std::vector<DialectType> const& parameters, std::vector<DialectType> const& arguments) {
    if (parameters.size() != arguments.size())
        return join({"it takes ", static_cast<Index>(parameters.size()),
                     parameters.size() == 1 ? " argument" : " arguments", ", and suri::compile names ",
                     static_cast<Index>(arguments.size()), "."});
    for (std::size_t i = 0; i < parameters.size(); ++i)
        if (!parameters[i].takes(arguments[i]))
            return join({"argument ", static_cast<Index>(i + 1), " is ", inWords(arguments[i]),
                         ", and the kernel takes ", inWords(parameters[i]), "."});
    return {};
}

} // namespace suri::detail
