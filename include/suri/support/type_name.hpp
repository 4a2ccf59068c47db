#pragma once

#include <string_view>

namespace suri::detail {

/// The T in a compiler's description of `typeName<T>`.
[[gnu::noinline]] inline std::string_view typeNameIn(std::string_view signature) {
    auto const first = signature.find("T = ") + 4;
    auto const semicolon = signature.find(';', first);
    return signature.substr(first, (semicolon == std::string_view::npos ? signature.rfind(']') : semicolon) - first);
}

template <class T>
std::string_view typeName() {
    return detail::typeNameIn(__PRETTY_FUNCTION__);
}

} // namespace suri::detail
