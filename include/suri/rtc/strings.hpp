#pragma once

#include <suri/support/text.hpp>

#include <cstdio>
#include <string>
#include <string_view>

namespace suri::detail {

inline bool holds(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

inline constexpr std::size_t digestLength = 16;

/// The 64-bit FNV-1a hash, in hexadecimal digits. It finds accidents, not forgeries.
inline std::string digestOf(std::string_view bytes) {
    unsigned long long hash = 0xcbf2'9ce4'8422'2325;
    for (char const byte : bytes)
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100'0000'01b3;
    char digits[digestLength + 1];
    std::snprintf(digits, sizeof digits, "%016llx", hash);
    return digits;
}

} // namespace suri::detail
