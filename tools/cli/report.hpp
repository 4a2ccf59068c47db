// What the command knows of a program's kernels, from a report or from a binary.
#pragma once

#include <suri/profile/kernel_table.hpp>
#include <suri/profile/report_json.hpp>

#include <cstddef>

namespace suri::cli {

using detail::reportFormat;
using detail::reportVersion;

inline constexpr std::size_t maxReportBytes = std::size_t{64} << 20;
inline constexpr int maxReportDepth = 32;

struct ReportedKernel {
    KernelRow row;
    Index launches = 0;
    double seconds = 0;
    std::optional<double> lowestOccupancy{}; ///< Of its launches in the timeline.
};

struct Report {
    std::string program;
    std::vector<ReportedKernel> kernels;
    std::string document;           ///< A report file's whole JSON, in ASCII and on one line. Empty for a binary.
    std::vector<std::string> notes; ///< Each way in which the table is incomplete.
    Index graphLaunches = 0;
    double graphSeconds = 0;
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
