#include "input/sizes.hpp"

#include "common/typed_numbers.hpp"
#include "failure.hpp"
#include "input/scan.hpp"

#include <charconv>

namespace suri::cli {
namespace {

std::optional<double> decimalOf(std::string_view text) {
    double value = 0;
    auto const [stop, error] = std::from_chars(text.data(), text.data() + text.size(), value, std::chars_format::fixed);
    bool const isAllRead = error == std::errc{} && stop == text.data() + text.size();
    return isAllRead && value >= 0 ? std::optional{value} : std::nullopt;
}

/// "16,256" is a shape here, since no block has so many threads.
std::optional<Index> threadsOf(std::string_view text) {
    std::optional<tools::TypedShape> const shape = tools::readShape(text);
    if (!shape)
        return std::nullopt;
    Index threads = 1;
    for (Index const axis : shape->axes) {
        if (axis < 1 || axis > largestFigure / threads)
            return std::nullopt;
        threads *= axis;
    }
    return threads;
}

} // namespace

int parseNumber(std::string_view option, std::string_view text, int least) {
    std::optional<Index> const number = parseFigure(trimmed(text));
    if (!number || *number < least)
        fail<UsageError>("{} is \"{}\"; write a whole number from {} to {}.", option, text, least, largestFigure);
    return static_cast<int>(*number);
}

Index parseSize(std::string_view option, std::string_view text) {
    std::optional<Index> const bytes = tools::readNumber(text);
    if (!bytes || *bytes > largestFigure)
        fail<UsageError>("{} is \"{}\"; write a size below 2 GiB, such as 400, 48K or 48KiB.", option, text);
    return *bytes;
}

Index parseBlock(std::string_view option, std::string_view text) {
    std::optional<Index> const threads = threadsOf(text);
    if (!threads)
        fail<UsageError>("{} is \"{}\"; write the threads on one to three axes, such as 256 or 16x16.", option, text);
    return *threads;
}

double parseFraction(std::string_view option, std::string_view text) {
    std::string_view number = trimmed(text);
    bool const isPercentage = number.ends_with('%');
    if (isPercentage)
        number = trimmed(number.substr(0, number.size() - 1));
    double const whole = isPercentage ? 100 : 1;
    std::optional<double> const value = decimalOf(number);
    if (!value || *value > whole)
        fail<UsageError>("{} is \"{}\"; write a fraction up to 1 or a percentage, such as 0.5 or 50%.", option, text);
    return *value / whole;
}

} // namespace suri::cli
