// What a program's code may depend on besides its text, and so what no key of the cache can tell apart.
#pragma once

#include <suri/rtc/compiler/headers.hpp>
#include <suri/rtc/program_text.hpp>

namespace suri::detail {

/// Those of C++20, and of C for which kernels have a use. Each has a space on either side.
inline constexpr std::string_view standardHeaders =
    " algorithm any array atomic barrier bit bitset cassert cctype cerrno cfenv cfloat charconv chrono cinttypes"
    " climits clocale cmath codecvt compare complex concepts condition_variable coroutine csetjmp csignal cstdarg"
    " cstddef cstdint cstdio cstdlib cstring ctime cuchar cwchar cwctype deque exception execution filesystem format"
    " forward_list fstream functional future initializer_list iomanip ios iosfwd iostream istream iterator latch"
    " limits list locale map memory memory_resource mutex new numbers numeric optional ostream queue random ranges"
    " ratio regex scoped_allocator semaphore set shared_mutex source_location span sstream stack stdexcept stop_token"
    " streambuf string string_view syncstream system_error thread tuple type_traits typeindex typeinfo unordered_map"
    " unordered_set utility valarray variant vector version math.h stddef.h stdint.h stdio.h ";

/// The parts of `text` between the separators, empty ones too.
inline std::vector<std::string> splitAt(char separator, std::string_view text) {
    std::vector<std::string> parts{""};
    for (char const letter : text)
        if (letter == separator)
            parts.emplace_back();
        else
            parts.back() += letter;
    return parts;
}

/// `operand` starts with a header's name in brackets or quotes, or else with a macro, which may name any file.
inline bool namesKnownHeader(std::string_view operand) {
    bool const inBrackets = operand.starts_with('<');
    if (!inBrackets && !operand.starts_with('"'))
        return false;
    std::string_view const name = operand.substr(1, operand.find(inBrackets ? '>' : '"', 1) - 1);
    return std::ranges::count(HeaderSet::get().headers, name, &Header::name) > 0 ||
           (inBrackets && holds(standardHeaders, join({" ", name, " "})));
}

/// Whether the text reads, or asks for, a file that `known` does not accept.
inline bool namesOtherFiles(std::string_view text, bool (*known)(std::string_view operand)) {
    std::string const source = replaced(std::string{text}, "\\\n", "");
    std::vector<SourceToken> const tokens = SourceScanner::tokensOf(source);
    for (std::size_t i = 0; i < tokens.size(); ++i) {
        std::string_view const word = tokens[i].text;
        bool const afterHash =
            i > 0 && (tokens[i - 1].text == "#" || (i > 1 && tokens[i - 2].text == "%" && tokens[i - 1].text == ":"));
        bool const includes = afterHash && (word.starts_with("include") || word == "import" || word == "embed");
        bool const asks = word.starts_with("__has_include") || word == "__has_embed";
        std::size_t const operand = i + (asks ? 2 : 1);
        if ((includes || asks) &&
            (operand >= tokens.size() || !known(std::string_view{source}.substr(
                                             static_cast<std::size_t>(tokens[operand].text.data() - source.data())))))
            return true;
    }
    return false;
}

inline bool readsUsersFiles(ProgramText const& program) {
    auto const findsFiles = [](std::string const& flag) {
        for (char const* start : {"-I", "-i", "@", "-B", "-L", "--sysroot", "-specs", "--config"})
            if (flag.starts_with(start))
                return true;
        bool const isPath = !flag.starts_with('-') && flag.find_first_of("./") != std::string::npos;
        return isPath || holds(flag, "include") || holds(flag, ",-I");
    };
    auto const asksForFiles = [](Define const& define) { return namesOtherFiles(define.value, namesKnownHeader); };
    return namesOtherFiles(program.source, namesKnownHeader) ||
           std::ranges::any_of(program.options.flags, findsFiles) ||
           std::ranges::any_of(program.options.defines, asksForFiles);
}

/// Machines that share a home folder may have different processors, for which -march=native gives different code.
inline bool mayBeCached(ProgramText const& program) {
    auto const fitsProcessor = [](std::string const& flag) { return flag.ends_with("=native"); };
    return !readsUsersFiles(program) && std::ranges::none_of(program.options.flags, fitsProcessor);
}

/// The folders that GCC and Clang take from the environment, and search before the standard library's.
inline std::vector<std::string> environmentIncludeFolders() {
    std::vector<std::string> folders;
    for (char const* variable : {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"})
        if (char const* const value = std::getenv(variable); value != nullptr && *value != 0)
            for (std::string const& folder : splitAt(':', value))
                folders.push_back(folder.empty() ? "." : folder);
    return folders;
}

/// Whether one of those has a file with a standard header's name.
inline bool environmentShadowsHeader() {
    for (std::string const& folder : environmentIncludeFolders())
        for (std::string const& name : splitAt(' ', standardHeaders))
            if (std::error_code ignored; std::filesystem::is_regular_file(join({folder, "/", name}), ignored))
                return true;
    return false;
}

} // namespace suri::detail
