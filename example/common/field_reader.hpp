#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace example {

/// Reads text a line at a time, as fields between spaces or tabs, and reports faults by name and line. It takes
/// any line ending and a UTF-8 byte-order mark, and ignores the locale. Every fault is a `std::runtime_error`.
class FieldReader {
public:
    FieldReader(std::istream& input, std::string name);

    /// Moves to the next line that holds a field; false at the end. A `%` starts a comment if `skipComments`.
    bool nextLine(bool skipComments = true);

    [[nodiscard]] std::int64_t line() const { return lineNumber; }

    [[nodiscard]] std::vector<std::string> const& fields() const { return lineFields; }

    /// Fails unless the line has `count` fields; `expected` tells the user what they are.
    void requireFields(std::size_t count, std::string_view expected) const;

    /// Whether the input ends in this line's last field, which may then be cut short.
    [[nodiscard]] bool endsInField() const { return lastFieldOpen; }

    /// Fails unless the field is a number, though it may be infinite, NaN or beyond a double.
    void requireNumber(std::size_t field) const;

    /// A field as a finite number, spelled as C or Fortran would.
    [[nodiscard]] double number(std::size_t field) const;

    /// A field as a whole number from `min` to `max`; `what` names it to the user.
    [[nodiscard]] int integer(std::size_t field, std::string_view what, int min, int max) const;

    [[noreturn]] void fail(std::string const& message) const { failAt(lineNumber, message); }

    [[noreturn]] void failAt(std::int64_t faultyLine, std::string const& message) const;

private:
    [[nodiscard]] std::optional<double> parse(std::size_t field) const;
    bool readLine();
    void checkEncoding();

    std::streambuf* source;
    std::string sourceName;
    std::int64_t lineNumber = 0;
    bool lineEnded = true;
    bool lastFieldOpen = false;
    std::string lineText;
    std::vector<std::string> lineFields;
};

/// Input text in quotes, made short and safe to print.
std::string quote(std::string_view text);

} // namespace example
