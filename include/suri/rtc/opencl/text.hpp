// What OpenCL's drivers need changed in a program's text and in their own logs.
#pragma once

#include <suri/rtc/dialect/source.hpp>
#include <suri/rtc/opencl/dialect.hpp>
#include <suri/rtc/program_text.hpp>
#include <suri/support/text.hpp>

namespace suri::detail {

inline constexpr std::string_view spareParameter = "suriSpare";

/// Gives each kernel that has no parameter an int of that name. Not every driver can build one without.
inline std::string withSpareParameters(std::string_view source) {
    std::vector<SourceToken> const tokens = SourceScanner::tokensOf(source);
    std::string result;
    std::size_t copied = 0;
    for (std::size_t marker = 0; marker + 5 < tokens.size(); ++marker) {
        // SURI_KERNEL void name ( void )
        if (tokens[marker].text != kernelMarker || tokens[marker + 3].text != "(")
            continue;
        std::string_view const inside = tokens[marker + 4].text;
        bool const saysVoid = inside == "void" && tokens[marker + 5].text == ")";
        if (saysVoid || inside == ")") {
            auto const at = static_cast<std::size_t>(inside.data() - source.data());
            result += join({source.substr(copied, at - copied), "int ", spareParameter});
            copied = at + (saysVoid ? inside.size() : 0);
        }
    }
    return result.append(source.substr(copied));
}

/// Whether `name (` stands outside all braces, as in a function of the program's own.
inline bool declaresFunction(std::vector<SourceToken> const& tokens, std::string_view name) {
    int depth = 0;
    for (std::size_t i = 0; i + 1 < tokens.size(); ++i) {
        if (tokens[i].inDirective)
            continue;
        depth += tokens[i].text == "{" ? 1 : tokens[i].text == "}" ? -1 : 0;
        if (depth == 0 && tokens[i].text == name && tokens[i + 1].text == "(")
            return true;
    }
    return false;
}

/// Puts `portableMathInOpenCl` in place of the driver's functions, for a program that may call them.
inline std::string portableMathFor(ProgramText const& program) {
    std::vector<SourceToken> const tokens = SourceScanner::tokensOf(program.source);
    std::string renames;
    for (char const* name : {"abs", "min", "max", "clamp"}) {
        bool const used = std::ranges::count(tokens, name, &SourceToken::text) > 0 || holds(program.label, name);
        if (used && !declaresFunction(tokens, name))
            renames += join({"#undef ", name, "\n#define ", name, " suri_", name, "\n"});
    }
    return renames.empty() ? "" : join({portableMathInOpenCl, renames});
}

/// "file:line" for a line of `text`, by the `#line N "file"` directives before it.
inline std::string placeOfLine(std::string_view text, Index wanted) {
    constexpr std::string_view directive = "#line ";
    std::string_view file = "<dialect>";
    Index number = 1;
    for (Index line = 1; line < wanted && !text.empty(); ++line, ++number) {
        std::string_view const own = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(own.size() + 1, text.size()));
        if (auto const quote = own.find(" \""); own.starts_with(directive) && quote != std::string_view::npos) {
            number = parseCount(own.substr(directive.size(), quote - directive.size())) - 1;
            file = own.substr(quote + 2, own.rfind('"') - quote - 2);
        }
    }
    return join({file, ":", number});
}

/// NVIDIA's compiler ignores #line, and counts the lines of all of `text` as "<kernel>:N".
inline std::string withUsersLines(std::string log, std::string_view text) {
    constexpr std::string_view label = "<kernel>:";
    for (auto at = log.find(label); at != std::string::npos; at = log.find(label, at + 1)) {
        std::size_t const first = at + label.size();
        std::size_t const end = std::min(log.find_first_not_of("0123456789", first), log.size());
        if (Index const line = parseCount(log.substr(first, end - first)); line > 0)
            log = join({log.substr(0, at), placeOfLine(text, line), log.substr(end)});
    }
    return log;
}

} // namespace suri::detail
