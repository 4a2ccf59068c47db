// Compares the host's layout of a struct with a program's. Only a contradiction counts, so members may be renamed,
// regrouped, or stand for padding.
#pragma once

#include <suri/rtc/device/layout.hpp>
#include <suri/rtc/strings.hpp>

#include <algorithm>
#include <vector>

namespace suri::detail {

/// The name of each part from the outermost struct, "inner.x", or nothing where that is not known.
inline std::vector<std::string> pathsOf(std::vector<LayoutPart> const& layout) {
    std::vector<std::string> paths(layout.size());
    for (std::size_t i = 1; i < layout.size(); ++i) {
        std::size_t owner = i - 1;
        while (owner > 0 && layout[owner].depth >= layout[i].depth)
            --owner;
        if (layout[i].name[0] == 0 || (owner > 0 && paths[owner].empty()))
            continue;
        char const* const dot = owner == 0 ? "" : layout[owner].bytes > layout[owner].elementBytes ? "[0]." : ".";
        paths[i] = paths[owner] + dot + layout[i].name;
    }
    return paths;
}

/// Two definitions may well number or type their padding differently.
inline bool namesPadding(std::string_view name) {
    name.remove_prefix(std::min(name.find_first_not_of('_'), name.size()));
    name = name.substr(0, name.find_last_not_of("_0123456789") + 1);
    return name == "pad" || name == "padding" || name == "reserved" || name == "unused";
}

inline bool holdsNumbers(LayoutPart const& part) {
    return part.kind != LayoutPart::Kind::opaque;
}

/// Whether a byte belongs to a number of one type in `a`, and of another in `b`.
inline bool typesClash(LayoutPart const& a, LayoutPart const& b) {
    bool const overlap = a.offset < b.offset + b.bytes && b.offset < a.offset + a.bytes;
    return overlap && holdsNumbers(a) && holdsNumbers(b) &&
           (a.kind != b.kind || a.elementBytes != b.elementBytes || (a.offset - b.offset) % a.elementBytes != 0);
}

/// "count, a 4-byte integer at byte 8"
inline std::string describePart(LayoutPart const& part, std::string const& path) {
    std::string const name = path.empty() ? "" : path + ", ";
    if (!holdsNumbers(part))
        return join({name, part.bytes, " bytes at byte ", part.offset});
    int const count = part.bytes / part.elementBytes;
    return join({name,
                 count > 1 ? join({count, " ", part.elementBytes})
                           : join({part.elementBytes == 8 ? "an " : "a ", part.elementBytes}),
                 part.kind == LayoutPart::Kind::real ? "-byte real" : "-byte integer", count > 1 ? "s" : "",
                 " at byte ", part.offset});
}

/// "X here, and Y", for the first thing in which the two differ, or nothing.
inline std::string layoutMismatch(std::vector<LayoutPart> const& host, std::vector<LayoutPart> const& program) {
    if (host.empty() || program.empty())
        return {};
    if (host[0].bytes != program[0].bytes)
        return join({"elements of ", host[0].bytes, " bytes here, and of ", program[0].bytes});
    std::vector<std::string> const hostPaths = pathsOf(host);
    std::vector<std::string> const programPaths = pathsOf(program);
    for (std::size_t i = 1; i < host.size(); ++i)
        for (std::size_t k = 1; k < program.size(); ++k) {
            LayoutPart const& here = host[i];
            LayoutPart const& there = program[k];
            bool const sameName = !hostPaths[i].empty() && hostPaths[i] == programPaths[k];
            bool const herePads = namesPadding(here.name);
            bool const moved = sameName && !herePads && here.offset != there.offset;
            bool const bothPad = herePads && (there.name[0] == 0 || namesPadding(there.name));
            if (moved || ((sameName || !there.onlyByName) && !bothPad && typesClash(here, there)))
                return join({describePart(here, hostPaths[i]), " here, and ", describePart(there, programPaths[k])});
        }
    return {};
}

} // namespace suri::detail
