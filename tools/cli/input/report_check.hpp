#pragma once

#include <nlohmann/json_fwd.hpp>

namespace suri::cli {

/// Applies common/report_rules.hpp. Throws a Failure that names the first wrong field as jq would: ".kernels[3].name".
void checkReport(nlohmann::json const& document);

} // namespace suri::cli
