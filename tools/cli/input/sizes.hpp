// Numbers as people type them. Each function throws a UsageError that names the option.
#pragma once

#include <suri/core/index.hpp>

#include <string_view>

namespace suri::cli {

/// "41", from `least` to 2^31 - 1.
int parseNumber(std::string_view option, std::string_view text, int least);

/// What `tools::readNumber` takes, below 2 GiB.
Index parseSize(std::string_view option, std::string_view text);

/// The threads of a block, whose shape is one that `tools::readShape` takes.
Index parseBlock(std::string_view option, std::string_view text);

/// "0.5" or "50%", from 0 to 1.
double parseFraction(std::string_view option, std::string_view text);

} // namespace suri::cli
