// Numbers and shapes as people type them, for the command and the page alike.
#pragma once

#include <suri/support/text.hpp>

#include <algorithm>
#include <optional>
#include <vector>

namespace suri::tools {

struct TypedShape {
    std::vector<Index> axes; ///< One to three, from x.
    bool ambiguous = false;  ///< Whether its commas could also group digits, as in "16,256".
};

namespace typed {

using Number = std::optional<Index>;

/// The parts between any of the `separators`, without the space around them.
inline std::vector<std::string> split(std::string_view text, std::string_view separators) {
    std::vector<std::string> parts;
    for (std::size_t start = 0; start <= text.size();) {
        std::size_t const end = std::min(text.find_first_of(separators, start), text.size());
        parts.push_back(detail::normalized(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

inline Number digitsOf(std::string_view text) {
    Index const number = detail::parseCount(text);
    return number < 0 ? Number{} : number;
}

/// `first` x `factor` + `offset`, if that is from 0 to `maxIndex`.
inline Number multiplyAdd(Number first, Number factor, Index offset = 0) {
    if (!first || !factor)
        return {};
    __extension__ auto const result = static_cast<__int128>(*first) * *factor + offset;
    return result < 0 || result > detail::maxIndex ? Number{} : static_cast<Index>(result);
}

/// `base` ^ `exponent` + `offset`. The offset comes in the last step, so that 2^63-1 fits.
inline Number power(Number base, Number exponent, Index offset = 0) {
    if (!exponent || *exponent > 63)
        return {};
    Number result = 1;
    for (Index step = 1; step < *exponent; ++step)
        result = multiplyAdd(result, base);
    return multiplyAdd(result, *exponent == 0 && base ? 1 : base, offset);
}

/// "49152", or in groups of three: "49,152", "49_152", "49'152".
inline Number groupedOf(std::string_view text) {
    constexpr std::string_view marks = ",_'";
    std::size_t const first = text.find_first_of(marks);
    if (first == std::string_view::npos)
        return digitsOf(text);
    if (first < 1 || first > 3 || (text.size() - first) % 4 != 0)
        return {};
    std::string digits{text.substr(0, first)};
    for (std::size_t at = first; at < text.size(); at += 4) {
        if (marks.find(text[at]) == std::string_view::npos)
            return {};
        digits += text.substr(at + 1, 3);
    }
    return digitsOf(digits);
}

/// "2^31" or "2^31 - 1".
inline Number powerOf(std::string_view text) {
    std::size_t const sign = std::min(text.find_first_of("+-"), text.size());
    std::vector<std::string> const parts = split(text.substr(0, sign), "^");
    Number const offset = sign == text.size() ? 0 : digitsOf(detail::normalized(text.substr(sign + 1)));
    if (parts.size() != 2 || !offset)
        return {};
    return power(digitsOf(parts[0]), digitsOf(parts[1]), text.substr(sign).starts_with('-') ? -*offset : *offset);
}

/// "1e6" or "2.5e3", if that is whole.
inline Number scientificOf(std::string_view whole, std::string_view decimals, std::string_view exponent) {
    Number const zeros = multiplyAdd(digitsOf(exponent), 1, -static_cast<Index>(decimals.size()));
    return multiplyAdd(digitsOf(detail::join({whole, decimals})), power(10, zeros));
}

/// "1.5" of a unit, rounded up.
inline Number fractionOf(std::string_view whole, std::string_view decimals, Index unit) {
    constexpr std::size_t mostDecimals = 9;
    Number const numerator = digitsOf(decimals);
    if (!numerator || decimals.size() > mostDecimals)
        return {};
    Index const denominator = power(10, static_cast<Index>(decimals.size())).value_or(1);
    return multiplyAdd(whole.empty() ? 0 : groupedOf(whole), unit, ceilDiv(*numerator * unit, denominator));
}

} // namespace typed

/// "400", "49,152", "48K", "48 KiB", "1.5k", "1e6" or "2^31-1", up to `maxIndex`. K, M and G are powers of two.
inline std::optional<Index> readNumber(std::string_view given) {
    std::string const lowercase = detail::normalized(given);
    std::string_view const text = lowercase;
    if (text.find('^') != std::string_view::npos)
        return typed::powerOf(text);
    std::string_view const mantissa = text.substr(0, text.find_first_not_of("0123456789.,_'"));
    std::string_view const suffix = text.substr(mantissa.size());
    std::string_view const whole = mantissa.substr(0, mantissa.find('.'));
    std::string_view const decimals = mantissa.substr(std::min(whole.size() + 1, mantissa.size()));
    if (suffix.starts_with('e'))
        return typed::scientificOf(whole, decimals, suffix.substr(1));
    Index const unit = detail::parseBytes(detail::join({"1", suffix}));
    if (unit > 0 && whole == mantissa)
        return typed::multiplyAdd(typed::groupedOf(whole), unit);
    // "1.000" is a thousand in much of the world, and one in the rest.
    return unit > 1 ? typed::fractionOf(whole, decimals, unit) : std::nullopt;
}

/// Empty unless `text` has one to three, between any of the `separators`. The "024" of "1,024" is none.
inline std::vector<Index> readAxes(std::string_view text, std::string_view separators) {
    std::vector<Index> axes;
    for (std::string const& part : typed::split(text, separators)) {
        std::optional<Index> const axis = readNumber(part);
        if (!axis || axes.size() == 3 || (part.starts_with('0') && part != "0"))
            return {};
        axes.push_back(*axis);
    }
    return axes;
}

/// One number, or two or three as in "16x16", "8 X 8 X 4", "16*16", "8,8,4" or "(16, 16)".
inline std::optional<TypedShape> readShape(std::string_view given) {
    std::string text = detail::replaced(detail::normalized(given), "\u00d7", "x");
    bool const bracketed =
        (text.starts_with('(') && text.ends_with(')')) || (text.starts_with('{') && text.ends_with('}'));
    if (bracketed)
        text = text.substr(1, text.size() - 2);

    std::vector<Index> const byCommas = readAxes(text, "x*,");
    std::vector<Index> const withGroups = readAxes(text, "x*");
    if (text.starts_with("0x") || (byCommas.empty() && withGroups.empty()))
        return std::nullopt;
    if (byCommas.empty())
        return TypedShape{withGroups};
    return TypedShape{byCommas, !bracketed && !withGroups.empty() && withGroups != byCommas};
}

} // namespace suri::tools
