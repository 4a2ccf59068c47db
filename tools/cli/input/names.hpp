// Kernels' symbols, as names that people can read.
#pragma once

#include <suri/core/index.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace suri::cli {

struct ShortName {
    std::string name;
    std::string parameters;
    std::optional<Index>
        fixedThreads{}; ///< Of a Suri kernel with a `block`, which need not have become a launch bound.
};

/// The C++ signature of each symbol, or the symbol itself if it has none.
std::vector<std::string> demangle(std::vector<std::string> symbols);

/// Whether this is a Suri kernel's entry point for views that are apart. A launch takes that only if it spills no more
/// than the first, so the first stands for the kernel.
bool isSecondEntryPoint(std::string_view symbol);

/// A Suri kernel gets the name and the parameters that its source gives it. Any other keeps its template arguments in
/// the name if they are few, and otherwise after the parameters.
ShortName shorten(std::string_view signature);

} // namespace suri::cli
