// The kernel table as text.
#pragma once

#include <suri/profile/kernel_row.hpp>
#include <suri/support/text.hpp>

#include <algorithm>
#include <tuple>
#include <vector>

namespace suri {

namespace detail {

inline void sortRows(std::vector<KernelRow>& rows) {
    struct Keyed {
        auto key() const { return std::tie(row.module, row.architecture, lowercaseName, row.name, row.parameters); }

        std::string lowercaseName;
        KernelRow row;
    };
    std::vector<Keyed> keyed;
    keyed.reserve(rows.size());
    for (KernelRow& row : rows)
        keyed.push_back({normalized(row.name), std::move(row)});
    std::sort(keyed.begin(), keyed.end(), [](Keyed const& a, Keyed const& b) { return a.key() < b.key(); });
    for (std::size_t i = 0; i < rows.size(); ++i)
        rows[i] = std::move(keyed[i].row);
}

/// The figures come first, so that a long name pushes nothing out of line.
inline std::string tableLine(KernelRow const& row, bool withParameters) {
    std::string line;
    auto const add = [&line](std::optional<Index> const& figure, std::size_t width) {
        std::string const text = figure ? join({*figure}) : "?";
        line += std::string(width - std::min(text.size(), width - 1), ' ') + text;
    };
    add(row.registers, 11);
    add(row.staticSharedBytes, 8);
    add(row.localBytes, 7);
    add(row.constantBytes, 10);
    add(row.maxThreadsPerBlock, 9);
    for (std::optional<Index> const& blocks : row.blocksPerMultiprocessor)
        add(blocks, 6);
    return line + "  " + printable(withParameters ? row.name + "(" + row.parameters + ")" : row.name) + "\n";
}

} // namespace detail

/// The table as text, grouped by module and architecture and sorted by name. An unknown figure is "?".
inline std::string toString(std::vector<KernelRow> rows) {
    detail::sortRows(rows);
    auto const sameGroup = [](KernelRow const& a, KernelRow const& b) {
        return a.module == b.module && a.architecture == b.architecture;
    };
    auto const namesakes = [&rows, sameGroup](std::size_t a, std::size_t b) {
        return b < rows.size() && sameGroup(rows[a], rows[b]) && rows[a].name == rows[b].name;
    };
    std::string text;
    for (std::size_t i = 0; i < rows.size(); ++i) {
        if (i == 0 || !sameGroup(rows[i - 1], rows[i]))
            text += detail::join({i == 0 ? "" : "\n", detail::printable(rows[i].module), " on ",
                                  detail::printable(rows[i].architecture), "\n",
                                  "             shared  local  constant      max     blocks/SM at\n",
                                  "  registers   bytes  bytes     bytes  threads    64   128   256  kernel\n"});
        text += detail::tableLine(rows[i], namesakes(i, i + 1) || (i > 0 && namesakes(i - 1, i)));
    }
    return rows.empty() ? "no kernels\n" : text;
}

} // namespace suri
