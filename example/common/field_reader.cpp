#include <common/field_reader.hpp>
#include <common/input_file.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <istream>
#include <memory>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace example {
namespace {

// Far above any real line, and low enough that a large binary file is refused at once.
constexpr std::size_t maxLineBytes = std::size_t{1} << 20;

void split(std::string_view text, std::vector<std::string>& fields) {
    constexpr std::string_view blanks = " \t";
    fields.clear();
    for (auto begin = text.find_first_not_of(blanks); begin != std::string_view::npos;) {
        auto const end = text.find_first_of(blanks, begin);
        fields.emplace_back(text.substr(begin, end - begin));
        begin = text.find_first_not_of(blanks, end);
    }
}

/// As older C libraries for Windows print infinity and NaN: 1.#INF, -1.#IND, 1.#QNAN.
bool isWindowsNonFinite(std::string_view text) {
    return text.substr(text.starts_with('-') ? 1 : 0).starts_with("1.#");
}

} // namespace

FieldReader::FieldReader(std::istream& input, std::string name) : source(input.rdbuf()), sourceName(std::move(name)) {}

bool FieldReader::nextLine(bool skipComments) {
    while (readLine()) {
        if (lineNumber == 1)
            checkEncoding();
        std::string_view const text = lineText;
        std::string_view const content = skipComments ? text.substr(0, text.find('%')) : text;
        split(content, lineFields);
        lastFieldOpen =
            !lineEnded && content.size() == text.size() && !lineFields.empty() && text.ends_with(lineFields.back());
        if (!lineFields.empty())
            return true;
    }
    return false;
}

void FieldReader::requireFields(std::size_t count, std::string_view expected) const {
    if (lineFields.size() != count)
        fail("expected " + std::string(expected) + ", but found " + quote(lineText));
}

void FieldReader::requireNumber(std::size_t field) const {
    static_cast<void>(parse(field));
}

double FieldReader::number(std::size_t field) const {
    std::optional<double> const value = parse(field);
    if (!value)
        fail(quote(lineFields[field]) + " is not a finite number in the range of a double");
    return *value;
}

/// Nothing for a number that is not finite as a double.
std::optional<double> FieldReader::parse(std::size_t field) const {
    // from_chars takes neither a plus sign nor Fortran's D for the exponent.
    std::string text = lineFields.at(field);
    if (text.starts_with('+') && !text.starts_with("+-"))
        text.erase(0, 1);
    if (isWindowsNonFinite(text))
        return std::nullopt;
    std::replace_if(text.begin(), text.end(), [](char c) { return c == 'd' || c == 'D'; }, 'e');

    double value = 0;
    char const* const end = std::to_address(text.cend());
    auto const [stop, error] = std::from_chars(text.data(), end, value);
    if (error == std::errc::invalid_argument || stop != end)
        fail(quote(lineFields[field]) + " is not a number such as 12, -0.5 or 1.5e-3" +
             (lastFieldOpen && field + 1 == lineFields.size() ? "; the file ends in it, and may be cut short" : ""));
    if (error != std::errc{} || !std::isfinite(value))
        return std::nullopt;
    return value;
}

int FieldReader::integer(std::size_t field, std::string_view what, int min, int max) const {
    // Tools that save a whole table in one format write the index 3 as 3.0 or 3.000e+00.
    double const value = number(field);
    if (value != std::floor(value) || value < min || value > max)
        fail(std::string(what) + " must be a whole number from " + std::to_string(min) + " to " + std::to_string(max) +
             ", not " + quote(lineFields[field]));
    return static_cast<int>(value);
}

void FieldReader::failAt(std::int64_t faultyLine, std::string const& message) const {
    throw std::runtime_error(sourceName + ": line " + std::to_string(faultyLine) + ": " + message);
}

bool FieldReader::readLine() {
    constexpr int endOfFile = std::streambuf::traits_type::eof();
    int c = source->sbumpc();
    if (c == endOfFile)
        return false;

    ++lineNumber;
    lineText.clear();
    for (; c != endOfFile && c != '\n' && c != '\r'; c = source->sbumpc()) {
        if (lineText.size() == maxLineBytes)
            fail("the line is longer than " + std::to_string(maxLineBytes) + " bytes; is this a text file?");
        lineText.push_back(static_cast<char>(c));
    }
    lineEnded = c != endOfFile;
    if (c == '\r' && source->sgetc() == '\n')
        source->sbumpc();
    return true;
}

void FieldReader::checkEncoding() {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    if (lineText.starts_with(byteOrderMark))
        lineText.erase(0, byteOrderMark.size());
    if (lineText.starts_with("\x1F\x8B"))
        fail(std::string("the text is compressed with gzip; unpack it first") +
             (readsGzip() ? "" : ", or build with zlib"));
    if (lineText.starts_with("\xFF\xFE") || lineText.starts_with("\xFE\xFF"))
        fail("the file is UTF-16; save it as UTF-8 or ASCII");
}

std::string quote(std::string_view text) {
    constexpr std::size_t maxShown = 60;
    std::string shown(text.substr(0, maxShown));
    std::replace_if(shown.begin(), shown.end(), [](char c) { return c != '\t' && (c < ' ' || c > '~'); }, '?');
    return "'" + shown + (text.size() > maxShown ? "...'" : "'");
}

} // namespace example
