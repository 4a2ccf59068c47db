// Tells the dialect from C++, and finds its kernels.
#pragma once

#include <suri/rtc/dialect/tokens.hpp>
#include <suri/support/error.hpp>

#define SURI_DETAIL_QUOTE(text) SURI_DETAIL_QUOTE_EXPANDED(text)
#define SURI_DETAIL_QUOTE_EXPANDED(text) #text

/// Its arguments as a string literal, for a short program written inline. No macro in it is expanded, it can hold no
/// directive, and a compile error names the line of this macro.
#define SURI_SOURCE(...) "#line " SURI_DETAIL_QUOTE(__LINE__) " " SURI_DETAIL_QUOTE(__FILE__) "\n" #__VA_ARGS__

namespace suri::detail {

inline constexpr std::string_view kernelMarker = "SURI_KERNEL";

inline bool isDialect(std::string_view source) {
    return source.find(kernelMarker) != std::string_view::npos &&
           std::ranges::count(SourceScanner::tokensOf(source), kernelMarker, &SourceToken::text) > 0;
}

struct DialectKernel {
    std::string_view name;
    bool takesShared = false; ///< Whether a parameter is SURI_SHARED.
    bool inMacro = false;     ///< If so, the name means nothing.
};

/// A kernel's name is the last word before its parameters, which are the last parentheses before its body.
inline std::vector<DialectKernel> dialectKernelsOf(std::string_view source) {
    std::vector<SourceToken> const tokens = SourceScanner::tokensOf(source);
    std::vector<DialectKernel> kernels;
    bool inHead = false;
    int depth = 0;
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        std::string_view const text = tokens[i].text;
        if (text == kernelMarker) {
            kernels.push_back({.name = {}, .inMacro = tokens[i].inDirective});
            inHead = !tokens[i].inDirective;
            depth = 0;
        } else if (!inHead || tokens[i].inDirective) {
            continue;
        } else if (text == "(" && depth++ == 0 && tokens[i - 1].text != "__attribute__") {
            kernels.back().name = tokens[i - 1].text;
        } else {
            depth -= text == ")" ? 1 : 0;
            kernels.back().takesShared = kernels.back().takesShared || text == "SURI_SHARED";
            inHead = text != "{" && text != ";";
        }
    }
    return kernels;
}

/// Why `name` is no kernel that can be launched, or nothing. Where macros make kernels, only the compiler can tell.
inline std::string whyNoDialectKernel(std::string_view source, std::string_view name) {
    std::vector<DialectKernel> const kernels = dialectKernelsOf(source);
    auto const found = std::ranges::find(kernels, name, &DialectKernel::name);
    if (!name.empty() && found != kernels.end())
        return found->takesShared ? "a kernel has no SURI_SHARED parameter. Declare the array in its body." : "";
    bool const isWord = !name.empty() && std::ranges::all_of(name, SourceScanner::isWordLetter);
    if (isWord && std::ranges::any_of(kernels, &DialectKernel::inMacro))
        return {};
    std::string known;
    for (DialectKernel const& kernel : kernels)
        if (!kernel.name.empty())
            known += join({known.empty() ? " It has " : ", ", kernel.name});
    return join({"the program has no kernel of that name.", known, known.empty() ? "" : "."});
}

} // namespace suri::detail
