// Small functions of text.
#pragma once

#include <suri/support/format.hpp>
#include <suri/support/linkage.hpp>

SURI_DETAIL_BEGIN_QUICK_TO_COMPILE

namespace suri::detail {

/// By appending, since g++ 12 warns wrongly about std::string::replace at -O3.
inline std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
    std::string result;
    for (auto at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
        result += text.substr(0, at);
        result += to;
        text.remove_prefix(at + from.size());
    }
    result += text;
    return result;
}

struct Character {
    static constexpr char32_t replacement = 0xfffd;

    char32_t point;
    std::size_t length; ///< In bytes.
};

/// Decodes the start of `text`, which is not empty. A byte that is not UTF-8 gives the replacement character.
inline Character firstCharacter(std::string_view text) {
    auto const byte = [text](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0U; };
    char32_t const lead = byte(0);
    if (lead < 0x80)
        return {lead, 1};
    std::size_t const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    char32_t point = lead & (0x7fU >> length);
    bool valid = lead >= 0xc2 && lead <= 0xf4;
    for (std::size_t i = 1; i < length; ++i) {
        valid = valid && (byte(i) & 0xc0) == 0x80;
        point = point << 6 | (byte(i) & 0x3f);
    }
    constexpr char32_t leastOfLength[] = {0, 0, 0x80, 0x800, 0x1'0000};
    valid = valid && point >= leastOfLength[length] && point <= 0x10'ffff && (point < 0xd800 || point > 0xdfff);
    return valid ? Character{point, length} : Character{Character::replacement, 1};
}

/// `text` with "?" for whatever a terminal would obey rather than show.
inline std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        auto const [point, length] = firstCharacter(text);
        bool const control = point < ' ' || (point >= 0x7f && point < 0xa0) || (point >= 0x80 && length == 1);
        result += control ? "?" : text.substr(0, length);
        text.remove_prefix(length);
    }
    return result;
}

/// Lower case, without the white space around it.
inline std::string normalized(std::string_view text) {
    auto const first = text.find_first_not_of(" \t\r\n");
    if (first == std::string_view::npos)
        return {};
    std::string result{text.substr(first, text.find_last_not_of(" \t\r\n") + 1 - first)};
    for (char& letter : result)
        if (letter >= 'A' && letter <= 'Z')
            letter = static_cast<char>(letter - 'A' + 'a');
    return result;
}

/// The number that `digits` spells, or -1 if it holds anything else or does not fit.
inline Index parseCount(std::string_view digits) {
    Index result = 0;
    for (char const digit : digits) {
        if (digit < '0' || digit > '9' || result > (maxIndex - (digit - '0')) / 10)
            return -1;
        result = result * 10 + (digit - '0');
    }
    return digits.empty() ? -1 : result;
}

/// A size as people type it ("65536", "48K", "48 KiB", "1M"), or -1. K, M and G are powers of two.
inline Index parseBytes(std::string_view text) {
    std::string const size = normalized(text);
    std::string_view const whole = size;
    std::string_view const digits = whole.substr(0, whole.find_first_not_of("0123456789"));
    std::string const unit = normalized(whole.substr(digits.size()));
    Index scale = 0;
    if (unit.empty() || unit == "b")
        scale = 1;
    else if (unit == "k" || unit == "kb" || unit == "kib")
        scale = 1024;
    else if (unit == "m" || unit == "mb" || unit == "mib")
        scale = Index{1} << 20;
    else if (unit == "g" || unit == "gb" || unit == "gib")
        scale = Index{1} << 30;
    Index const count = parseCount(digits);
    return scale == 0 || count < 0 || count > maxIndex / scale ? -1 : count * scale;
}

} // namespace suri::detail

SURI_DETAIL_END_QUICK_TO_COMPILE
