#pragma once

#include "report.hpp"

namespace suri::cli {

/// Reads a report or a binary, whichever the file's bytes are. Throws a Failure that names the file.
Report loadReport(std::string const& path);

/// Whether there is a file at `path` that begins like a report or a binary.
bool looksLikeInput(std::string const& path);

} // namespace suri::cli
