// The kernel table as data and as text. It needs no API.
#pragma once

#include <suri/plan/limits.hpp>
#include <suri/plan/text.hpp>

#include <algorithm>
#include <optional>
#include <tuple>
#include <vector>

namespace suri {

/// One compiled kernel on one architecture. A figure that the back end cannot know is empty.
struct KernelRow {
    static constexpr auto const& blockSizes = detail::tableBlockSizes; ///< 64, 128 and 256.

    std::string module; ///< The executable, the shared library, or the run-time program with its defines.
    std::string name;
    std::string parameters; ///< The types that it is launched with.
    std::string architecture;
    std::optional<Index> registers;       ///< Of each thread.
    std::optional<Index> scalarRegisters; ///< Of each wave, on AMD.
    std::optional<Index> staticSharedBytes;
    std::optional<Index> localBytes; ///< Of each thread: spills and the stack.
    std::optional<Index> constantBytes;
    std::optional<Index> maxThreadsPerBlock;
    std::optional<Index> blocksPerMultiprocessor[3]; ///< At `blockSizes`, with no dynamic shared memory.
};

namespace detail {

inline void sortRows(std::vector<KernelRow>& rows) {
    auto const key = [](KernelRow const& row) {
        return std::tuple<std::string_view, std::string_view, std::string, std::string_view, std::string_view>{
            row.module, row.architecture, normalized(row.name), row.name, row.parameters};
    };
    std::sort(rows.begin(), rows.end(), [key](KernelRow const& a, KernelRow const& b) { return key(a) < key(b); });
}

/// `text` with "?" for whatever a terminal would obey rather than show.
inline std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        std::size_t const length = characterLength(text);
        auto const first = static_cast<unsigned char>(text[0]);
        bool const control = length == 0 || first < ' ' || first == 0x7f ||
                             (first == 0xc2 && static_cast<unsigned char>(text[1]) < 0xa0);
        result += control ? "?" : text.substr(0, length);
        text.remove_prefix(length == 0 ? 1 : length);
    }
    return result;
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
