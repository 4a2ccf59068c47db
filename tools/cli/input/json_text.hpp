// From the bytes of a report to JSON, with a clear refusal of what is none or is too large.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

namespace suri::cli {

/// Whether `bytes` open a JSON object, or are UTF-16.
bool beginsLikeReport(std::string_view bytes);

/// The text in UTF-8, with no byte-order mark. Throws a Failure if it opens no object, or is past a limit.
std::string reportText(std::string_view bytes);

/// Throws a Failure that says where the text is wrong.
nlohmann::json parseJson(std::string_view text);

} // namespace suri::cli
