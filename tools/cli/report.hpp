// What the command knows of a program's kernels, from a report or from a binary.
#pragma once

#include <suri/profile/kernel_table.hpp>
#include <suri/profile/report_json.hpp>

namespace suri::cli {

using detail::reportFormat;
using detail::reportVersion;

/// Of a kernel's launches, or of all replays of graphs.
struct Totals {
    Index launches = 0;
    Index timedLaunches = 0;
    double seconds = 0; ///< Of the timed ones.
};

struct ReportedKernel {
    KernelRow row;
    Totals totals{};
    std::optional<double> lowestOccupancy{}; ///< Of its launches in the timeline.
};

struct Report {
    std::string program;
    std::vector<ReportedKernel> kernels;
    bool complete = true; ///< Whether it has all of the program's kernels.
    std::vector<std::string> warnings{};
    Totals graphs{};
    double graphKernelSeconds = 0;
    std::string document{}; ///< A report file's whole text, in UTF-8. Empty for a binary.
};

/// The row's figures, as the calculator takes them.
inline KernelAttributes attributesOf(KernelRow const& row) {
    KernelAttributes attributes;
    attributes.registers = static_cast<int>(row.registers.value_or(0));
    attributes.scalarRegisters = static_cast<int>(row.scalarRegisters.value_or(0));
    attributes.staticSharedBytes = row.staticSharedBytes.value_or(0);
    attributes.maxThreadsPerBlock = static_cast<int>(row.maxThreadsPerBlock.value_or(0));
    return attributes;
}

} // namespace suri::cli
