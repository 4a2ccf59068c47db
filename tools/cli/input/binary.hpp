// The kernel table of a CUDA or HIP binary.
#pragma once

#include "input/architecture_filter.hpp"
#include "input/listings.hpp"
#include "input/names.hpp"
#include "report.hpp"

namespace suri::cli {

/// Adds what the calculator knows to what the compiler tells.
ReportedKernel describeKernel(CompiledKernel const& compiled, std::string module, ShortName name);

/// Of the architectures that `filter` keeps.
/// Throws a Failure if the file is damaged or holds no machine code for a GPU, or if a tool is missing.
Report readBinary(std::string const& fileName, std::string_view bytes, ArchitectureFilter& filter);

} // namespace suri::cli
