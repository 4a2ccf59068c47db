// Taking text apart.
#pragma once

#include <suri/support/text.hpp>

#include <optional>
#include <string_view>

namespace suri::cli {

inline std::string_view trimmed(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    auto const first = text.find_first_not_of(blanks);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(blanks) + 1 - first);
}

/// Removes all up to and with the first `separator` from `text`, and returns what stood before it.
inline std::string_view takeUntil(std::string_view& text, char separator) {
    auto const end = text.find(separator);
    std::string_view const taken = text.substr(0, end);
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
    return taken;
}

inline std::string_view takeWord(std::string_view& text) {
    text = trimmed(text);
    return takeUntil(text, ' ');
}

/// Removes `prefix` from `text`, and says whether it was there.
inline bool consume(std::string_view& text, std::string_view prefix) {
    bool const found = text.starts_with(prefix);
    if (found)
        text.remove_prefix(prefix.size());
    return found;
}

/// No figure of a kernel is larger, so each fits an `int`, and a few of them multiply without overflow.
inline constexpr Index largestFigure = 0x7fff'ffff;

/// Nothing unless `digits` spell a number from 0 to `largestFigure`.
inline std::optional<Index> parseFigure(std::string_view digits) {
    Index const number = detail::parseCount(digits);
    return number < 0 || number > largestFigure ? std::nullopt : std::optional{number};
}

} // namespace suri::cli
