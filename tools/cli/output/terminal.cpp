#include "output/terminal.hpp"

#include <suri/support/text.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

namespace suri::cli {

void tell(std::string_view message) {
    std::fflush(stdout);
    std::fprintf(stderr, "suri: %s\n", detail::printable(message).c_str());
}

std::string sizeText(Index bytes) {
    constexpr char const* units[] = {"B", "KiB", "MiB", "GiB"};
    auto value = static_cast<double>(bytes);
    std::size_t unit = 0;
    for (; value >= 1024 && unit + 1 < std::size(units); ++unit)
        value /= 1024;
    return fmt::format("{:.4g} {}", value, units[unit]);
}

std::string percentText(double fraction) {
    return fmt::format("{:.3g}%", 100 * fraction);
}

std::string countText(Index count, std::string_view noun) {
    return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

void printColumns(Cells const& rows, std::string_view alignments, std::string_view indent) {
    std::vector<std::size_t> widths(alignments.size());
    for (auto const& row : rows)
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    for (auto const& row : rows) {
        std::string line{indent};
        for (std::size_t column = 0; column < row.size(); ++column) {
            std::string const padding(widths[column] - row[column].size(), ' ');
            line += alignments[column] == '<' ? row[column] + padding : padding + row[column];
            line += "  ";
        }
        line.erase(line.find_last_not_of(' ') + 1);
        fmt::print("{}\n", detail::printable(line));
    }
}

} // namespace suri::cli
