// What --json prints.
#pragma once

#include "report.hpp"

#include <suri/profile/report_json.hpp>

namespace suri::cli {

using detail::Json;

void printJson(Json const& value);

/// The limits of a block's and a grid's axes, which a report does not have.
Json axisLimitsJson(Limits const& limits);

/// A report file with these kernels, and with no devices and no events.
Json tableJson(Report const& report);

} // namespace suri::cli
