#include "input/json_text.hpp"

#include "common/report_rules.hpp"
#include "failure.hpp"
#include "input/scan.hpp"
#include "output/terminal.hpp"

#include <nlohmann/json.hpp>

#include <iconv.h>

namespace suri::cli {
namespace {

constexpr std::string_view byteOrderMark = "\xef\xbb\xbf";

/// PowerShell's redirection writes that.
bool isUtf16(std::string_view bytes) {
    return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

std::string fromUtf16(std::string_view bytes) {
    std::string text(bytes.size() / 2 * 3, '\0');
    auto* from = const_cast<char*>(bytes.data());
    char* to = text.data();
    std::size_t left = bytes.size();
    std::size_t room = text.size();
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if (reinterpret_cast<std::intptr_t>(converter) != -1) {
        iconv(converter, &from, &left, &to, &room);
        iconv_close(converter);
    }
    if (left > 0)
        fail("it is not valid UTF-16: see byte {}.", bytes.size() - left + 1);
    text.resize(text.size() - room);
    return text;
}

void checkNestingAndValues(std::string_view text) {
    Index depth = 0;
    Index values = 0;
    bool inString = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        char const letter = text[at];
        bool const opens = letter == '{' || letter == '[';
        if (letter == '"')
            inString = !inString;
        else if (letter == '\0')
            fail("it is damaged: byte {} is zero.", at + 1);
        else if (inString)
            at += letter == '\\' ? 1 : 0;
        else if (letter == '}' || letter == ']')
            --depth;
        else if (opens && ++depth > tools::maxReportDepth)
            fail("it is nested more than {} deep, the limit for a report.", tools::maxReportDepth);
        else if ((opens || letter == ',') && ++values > tools::maxReportValues)
            fail("it has more than {} values, the limit for a report.", tools::maxReportValues);
    }
}

} // namespace

bool beginsLikeReport(std::string_view bytes) {
    consume(bytes, byteOrderMark);
    return isUtf16(bytes) || trimmed(bytes).starts_with('{');
}

std::string reportText(std::string_view bytes) {
    if (beginsLikeReport(bytes) && bytes.size() > tools::maxReportBytes)
        fail("it is larger than {}, the limit for a report.", sizeText(tools::maxReportBytes));
    std::string const converted = isUtf16(bytes) ? fromUtf16(bytes) : "";
    std::string_view text = isUtf16(bytes) ? converted : bytes;
    consume(text, byteOrderMark);
    if (trimmed(text).empty())
        fail("it is empty.");
    if (!trimmed(text).starts_with('{'))
        fail("it is neither a report nor an executable, library or object with CUDA or HIP code.");
    checkNestingAndValues(text);
    return std::string{text};
}

nlohmann::json parseJson(std::string_view text) try {
    return nlohmann::json::parse(text.data(), text.data() + text.size());
} catch (nlohmann::json::parse_error const& error) {
    if (error.byte > text.size())
        fail("it is truncated: its JSON breaks off after {} bytes.", text.size());
    std::string_view const before = text.substr(0, error.byte - 1);
    fail("it is not valid JSON in UTF-8: see line {}, column {}.", std::count(before.begin(), before.end(), '\n') + 1,
         before.size() - before.rfind('\n'));
} catch (nlohmann::json::out_of_range const&) {
    fail("it holds a number that is too large.");
}

} // namespace suri::cli
