// The file that SURI_REPORT writes.
#pragma once

#include "report.hpp"

namespace suri::cli {

/// Checks every field that the format has, and ignores any other. Throws a Failure that names the first wrong one.
Report readReport(std::string_view bytes);

} // namespace suri::cli
