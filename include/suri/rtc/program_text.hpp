// Checks what a user gives for a program.
#pragma once

#include <suri/rtc/dialect/tokens.hpp>
#include <suri/rtc/options.hpp>
#include <suri/rtc/strings.hpp>
#include <suri/support/error.hpp>

namespace suri::detail {

/// A program, checked by `makeProgramText`.
struct ProgramText {
    std::string source;
    ProgramOptions options; ///< Its name is never empty.
    std::string label;      ///< The name and the defines, as the kernel table shows them.
};

inline bool isIdentifier(std::string_view text) {
    constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return !text.empty() && (text[0] < '0' || text[0] > '9') && text.find_first_not_of(letters) == text.npos;
}

inline void requireOneLine(std::string_view text, char const* what) {
    if (text.find_first_of(std::string_view{"\r\n\0", 3}) != text.npos)
        refuse(ErrorKind::invalidArgument, {what, " holds a line break or a null byte: \"", text, "\"."});
}

inline bool leavesCommentOpen(std::string const& line) {
    std::string const text = line + "\n;";
    std::vector<SourceToken> const tokens = SourceScanner::tokensOf(text);
    return tokens.empty() || tokens.back().text.data() != &text.back();
}

/// A name may have parameters, as in "TWICE(x)". A value must not reach past its own line.
inline void checkDefine(Define const& define) {
    auto const parameters = define.name.find('(');
    requireOneLine(define.name, "a define's name");
    if (!isIdentifier(std::string_view{define.name}.substr(0, parameters)) ||
        (parameters != std::string::npos && !define.name.ends_with(')')))
        refuse(ErrorKind::invalidArgument, {"\"", define.name, "\" is no name for a define."});
    requireOneLine(define.value, "a define's value");
    if (normalized(define.value).ends_with('\\'))
        refuse(ErrorKind::invalidArgument, {"the value of the define ", define.name, " ends in a backslash."});
    if (leavesCommentOpen(define.value))
        refuse(ErrorKind::invalidArgument, {"the value of the define ", define.name, " leaves a comment open."});
}

inline std::string labelOf(ProgramOptions const& options) {
    std::string defines;
    for (Define const& define : options.defines)
        defines += join({defines.empty() ? "" : ", ", define.name, define.value.empty() ? "" : "=", define.value});
    return defines.empty() ? options.name : join({options.name, " (", defines, ")"});
}

/// Throws `ErrorKind::invalidArgument`.
inline ProgramText makeProgramText(std::string_view source, ProgramOptions options) {
    constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";
    if (source.starts_with(byteOrderMark))
        source.remove_prefix(byteOrderMark.size());
    if (source.find('\0') != source.npos)
        refuse(ErrorKind::invalidArgument, {"a program's source holds a null byte. Save it as UTF-8."});
    requireOneLine(options.name, "a program's name");
    for (Define const& define : options.defines)
        checkDefine(define);
    for (std::string const& flag : options.flags)
        requireOneLine(flag, "a compiler's flag");

    std::string text{source};
    text = replaced(text, "\r\n", "\n");
    // Part of the digest keeps the programs that have no name apart.
    if (options.name.empty())
        options.name = "program-" + digestOf(text).substr(0, 6);
    std::string label = labelOf(options);
    return {std::move(text), std::move(options), std::move(label)};
}

} // namespace suri::detail
