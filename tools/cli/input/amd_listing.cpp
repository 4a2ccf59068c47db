// LLVM prints a code object's metadata as YAML of one fixed layout, in which the indentation tells whose a key is.

#include "input/listings.hpp"
#include "input/scan.hpp"

namespace suri::cli {
namespace {

std::string_view unquoted(std::string_view scalar) {
    scalar = trimmed(scalar);
    consume(scalar, "!str ");
    bool const quoted = scalar.size() >= 2 && (scalar[0] == '\'' || scalar[0] == '"') && scalar.back() == scalar[0];
    return quoted ? scalar.substr(1, scalar.size() - 2) : scalar;
}

/// What follows the four fields of the triple, in "amdgcn-amd-amdhsa--gfx90a:xnack-" as in
/// "amdgpu9.42-amd-amdhsa-unknown-gfx942".
std::string_view processorOf(std::string_view target) {
    std::string_view rest = target;
    for (int field = 0; field < 4; ++field)
        takeUntil(rest, '-');
    return rest.empty() ? target : rest;
}

void readKernelKey(std::string_view line, CompiledKernel& kernel) {
    std::string_view const key = takeUntil(line, ':');
    std::string_view const value = unquoted(line);
    if (key == ".name")
        kernel.symbol = value;
    else if (key == ".vgpr_count")
        kernel.registers = parseFigure(value);
    else if (key == ".sgpr_count")
        kernel.scalarRegisters = parseFigure(value);
    else if (key == ".group_segment_fixed_size")
        kernel.staticSharedBytes = parseFigure(value);
    else if (key == ".private_segment_fixed_size")
        kernel.localBytes = parseFigure(value);
    else if (key == ".max_flat_workgroup_size")
        kernel.launchBound = parseFigure(value);
    else if (key == ".wavefront_size")
        kernel.warpWidth = parseFigure(value);
    else if (key == ".uses_dynamic_stack" && value == "true" && kernel.localBytes == 0)
        kernel.localBytes.reset(); // The keys are sorted, so the size has been read.
}

} // namespace

Listing parseAmdListing(std::string_view text) {
    Listing listing;
    std::string_view architecture = "amdgcn"; // Code objects before version 4 name none in their metadata.
    bool amongKernels = false;
    while (!text.empty()) {
        std::string_view line = takeUntil(text, '\n');
        if (!line.starts_with(' '))
            amongKernels = line.starts_with("amdhsa.kernels:");
        listing.hasMachineCode |= amongKernels;

        if (consume(line, "amdhsa.target:")) {
            architecture = processorOf(unquoted(line));
        } else if (amongKernels && consume(line, "  - ")) {
            readKernelKey(line, listing.kernels.emplace_back());
        } else if (amongKernels && consume(line, "    ") && !listing.kernels.empty()) {
            readKernelKey(line, listing.kernels.back());
        }
    }
    for (CompiledKernel& kernel : listing.kernels)
        kernel.architecture = architecture;
    return listing;
}

} // namespace suri::cli
