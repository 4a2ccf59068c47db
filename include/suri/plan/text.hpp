// Messages are joined from pieces here rather than by a stream or std::format, which would double the compile time.
#pragma once

#include <suri/core/vec.hpp>

#include <cstdio>
#include <initializer_list>
#include <string>
#include <string_view>

namespace suri::detail {

class Piece {
public:
    Piece(char const* text) : text_{text} {}
    Piece(std::string_view text) : text_{text} {}
    Piece(std::string const& text) : text_{text} {}
    Piece(Index number) : numbers_{number}, count_{1} {}
    Piece(int number) : Piece{Index{number}} {}

    /// Reads "8 x 32".
    template <int N>
    Piece(Vec<N> const& vec) : Piece{vec, N} {}

    /// The last `rank` axes. Axes past the capacity are left out.
    template <int N>
    Piece(Vec<N> const& vec, int rank) : count_{rank < capacity ? rank : capacity} {
        for (int i = 0; i < count_; ++i)
            numbers_[i] = vec[N - rank + i];
    }

    void appendTo(std::string& result) const {
        result += text_;
        for (int i = 0; i < count_; ++i) {
            char digits[32];
            std::snprintf(digits, sizeof digits, i == 0 ? "%lld" : " x %lld", static_cast<long long>(numbers_[i]));
            result += digits;
        }
    }

private:
    static constexpr int capacity = 8;

    std::string_view text_;
    Index numbers_[capacity] = {};
    int count_ = 0;
};

/// It also serves for one piece: assigning a `char const*` to a string would compile its whole `replace` in each file.
[[gnu::cold, gnu::noinline]] inline std::string join(std::initializer_list<Piece> pieces) {
    std::string result;
    for (Piece const& piece : pieces)
        piece.appendTo(result);
    return result;
}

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

/// The length of the UTF-8 character that `text` starts with, or 0 if there is none.
inline std::size_t characterLength(std::string_view text) {
    auto const byte = [text](std::size_t i) { return i < text.size() ? static_cast<unsigned char>(text[i]) : 0; };
    int const lead = byte(0);
    if (lead < 0x80)
        return 1;
    std::size_t const length = lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
    // The second byte rules out overlong forms, surrogates, and what lies past U+10FFFF.
    int const low = lead == 0xe0 ? 0xa0 : lead == 0xf0 ? 0x90 : 0x80;
    int const high = lead == 0xed ? 0x9f : lead == 0xf4 ? 0x8f : 0xbf;
    bool valid = lead >= 0xc2 && lead <= 0xf4 && byte(1) >= low && byte(1) <= high;
    for (std::size_t i = 2; i < length; ++i)
        valid = valid && (byte(i) & 0xc0) == 0x80;
    return valid ? length : 0;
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
