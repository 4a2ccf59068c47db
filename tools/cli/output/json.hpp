// What --json prints.
#pragma once

#include "report.hpp"

#include <nlohmann/json.hpp>

namespace suri::cli {

using Json = nlohmann::json;

/// In ASCII, so that no terminal obeys any of it. An `indent` of -1 gives one line.
std::string jsonText(Json const& value, int indent);

void printJson(Json const& value);

/// The fields that a target and a device have in common.
Json limitsJson(Limits const& limits);

Json rowJson(KernelRow const& row);

/// A report file with these kernels, and with no devices and no events.
Json tableJson(Report const& report);

} // namespace suri::cli
