// The one JSON writer, of the report, the command and the page.
#pragma once

#include <suri/support/text.hpp>

#include <charconv>
#include <optional>

namespace suri::detail {

/// A JSON value, held as its text: ASCII on one line, whatever the strings hold and whatever the locale.
class Json {
public:
    struct Member;

    /// `null`
    [[gnu::noinline]] Json() : text_{"null"} {}

    // Out of line, since a header-only build would otherwise compile them again at each use.
    [[gnu::noinline]] Json(Json const&) = default;
    [[gnu::noinline]] Json& operator=(Json const&) = default;
    [[gnu::noinline]] ~Json() = default;

    /// A byte that is not UTF-8 becomes the replacement character.
    [[gnu::noinline]] Json(std::string_view string) : text_{quoted(string)} {}
    Json(std::string const& string) : Json{std::string_view{string}} {}
    [[gnu::noinline]] Json(char const* string) : Json{std::string_view{string}} {}

    template <OneOf<bool> T>
    [[gnu::noinline]] Json(T flag) : text_{flag ? "true" : "false"} {}

    [[gnu::noinline]] Json(Index number) : text_{join({number})} {}
    Json(int number) : Json{Index{number}} {}

    template <OneOf<double, unsigned long> T>
    Json(T number) : Json{} {
        char digits[32];
        if (__builtin_isfinite(static_cast<double>(number)))
            text_ = std::string{digits, std::to_chars(digits, digits + sizeof digits, number).ptr};
    }

    template <class T>
    [[gnu::noinline]] Json(std::optional<T> const& value) : Json{value ? Json{*value} : Json{}} {}

    static Json object(std::initializer_list<Member> members = {});
    static Json array() { return Json{Verbatim{}, {"[]"}}; }

    /// The last `rank` axes.
    [[gnu::cold]] static Json axes(Vec<3> const& vec, int rank = 3) {
        Json result = array();
        for (int axis = 3 - rank; axis < 3; ++axis)
            result.push(vec[axis]);
        return result;
    }

    /// Exactly `number` / 10^`decimals`. The number is not negative, and there are 1 to 18 decimals.
    [[gnu::cold]] static Json decimal(Index number, int decimals) {
        char digits[48];
        int const length = std::snprintf(digits, sizeof digits, "%0*lld", decimals + 1, static_cast<long long>(number));
        std::string_view const whole{digits, static_cast<std::size_t>(length - decimals)};
        return Json{Verbatim{}, {whole, ".", digits + whole.size()}};
    }

    /// Appends a member to an object.
    [[gnu::noinline]] Json& add(std::string_view key, Json const& value) {
        return append(join({quoted(key), ":", value.text_}));
    }

    /// Appends all members of `other` to an object.
    Json& merge(Json const& other) { return append(std::string_view{other.text_}.substr(1, other.text_.size() - 2)); }

    /// Appends an element to an array.
    Json& push(Json const& value) { return append(value.text_); }

    std::string const& text() const { return text_; }

    /// The same for people: each member and element on a line of its own.
    std::string indented() const {
        std::string result;
        std::size_t depth = 0;
        bool inString = false;
        char previous = '\0';
        for (char const letter : text_) {
            bool const opened = !inString && (previous == '{' || previous == '[');
            bool const closes = !inString && (letter == '}' || letter == ']');
            depth = depth + (opened ? 1 : 0) - (closes ? 1 : 0);
            if (opened != closes || (!inString && previous == ','))
                result.append(1, '\n').append(2 * depth, ' ');
            result += letter;
            if (!inString && letter == ':')
                result += ' ';
            inString = inString != (letter == '"'); // A quote within a string is a \u escape.
            previous = letter;
        }
        return result;
    }

private:
    struct Verbatim {};

    [[gnu::noinline]] Json(Verbatim, FormatArgs parts) : text_{join(parts)} {}

    [[gnu::cold, gnu::noinline]] Json& append(std::string_view items) {
        char const closing = text_.back();
        text_.pop_back();
        if (text_.size() > 1 && !items.empty())
            text_ += ',';
        text_ += items;
        text_ += closing;
        return *this;
    }

    static void appendEscape(std::string& result, char32_t unit) {
        char escape[16];
        std::snprintf(escape, sizeof escape, "\\u%04x", static_cast<unsigned>(unit));
        result += escape;
    }

    [[gnu::cold, gnu::noinline]] static std::string quoted(std::string_view string) {
        std::string result = "\"";
        while (!string.empty()) {
            auto const [point, length] = firstCharacter(string);
            if (point >= ' ' && point < 0x7f && point != '"' && point != '\\') {
                result += string[0];
            } else if (point < 0x1'0000) {
                appendEscape(result, point);
            } else {
                appendEscape(result, 0xd7c0 + (point >> 10));
                appendEscape(result, 0xdc00 + (point & 0x3ff));
            }
            string.remove_prefix(length);
        }
        result += '"';
        return result;
    }

    std::string text_;
};

struct Json::Member {
    std::string_view key;
    Json value;
};

[[gnu::cold, gnu::noinline]] inline Json Json::object(std::initializer_list<Member> members) {
    Json result{Verbatim{}, {"{}"}};
    for (Member const& member : members)
        result.add(member.key, member.value);
    return result;
}

} // namespace suri::detail
