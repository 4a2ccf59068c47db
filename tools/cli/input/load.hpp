#pragma once

#include "input/architecture_filter.hpp"
#include "report.hpp"

namespace suri::cli {

/// Reads a report or a binary, whichever the file's bytes are. It has the kernels that `filter` keeps.
/// Throws a Failure that names the file.
Report loadReport(std::string const& path, ArchitectureFilter& filter);

/// Whether there is a file at `path` that begins like a report or a binary.
bool looksLikeInput(std::string const& path);

} // namespace suri::cli
