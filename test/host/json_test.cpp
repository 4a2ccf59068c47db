#include "support/catch.hpp"

#include <suri/support/json.hpp>

#include <limits>

namespace suri::test::json_test {

using detail::Json;

TEST_CASE("JSON strings are ASCII, whatever the text holds") {
    CHECK(Json{"a\"b\\c\n\x7f"}.text() == R"("a\u0022b\u005cc\u000a\u007f")");
    CHECK(Json{"\xc3\xa9\xe2\x82\xac\xf0\x9f\x98\x80"}.text() == R"("\u00e9\u20ac\ud83d\ude00")");
    // A lone byte, an overlong form, a surrogate and a character that is cut short.
    CHECK(Json{"\xff|\xc0\xaf|\xed\xa0\x80|\xe2\x82"}.text() ==
          R"("\ufffd|\ufffd\ufffd|\ufffd\ufffd\ufffd|\ufffd\ufffd")");
}

TEST_CASE("JSON numbers are exact, and null where JSON has none") {
    CHECK(Json{detail::maxIndex}.text() == "9223372036854775807");
    CHECK(Json{0.1}.text() == "0.1");
    CHECK(Json::decimal(5, 3).text() == "0.005");
    CHECK(Json{std::numeric_limits<double>::infinity()}.text() == "null");
    CHECK(Json{std::optional<Index>{}}.text() == "null");
}

TEST_CASE("JSON objects and arrays nest, merge and indent") {
    Json value = Json::object({{"a", Json::axes({1, 2, 3}, 2)}, {"b{,:", true}});
    value.merge(Json::object()).merge(Json::object({{"c", Json::array()}}));
    CHECK(value.text() == R"({"a":[2,3],"b{,:":true,"c":[]})");
    CHECK(value.indented() == "{\n  \"a\": [\n    2,\n    3\n  ],\n  \"b{,:\": true,\n  \"c\": []\n}");
}

} // namespace suri::test::json_test
