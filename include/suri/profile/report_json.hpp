// The objects of a report's format, which docs/profiling.md gives. A change here needs a new version.
#pragma once

#include <suri/profile/kernel_row.hpp>
#include <suri/support/json.hpp>

namespace suri::detail {

inline constexpr char const* reportFormat = "suri-report";
inline constexpr int reportVersion = 2;

[[gnu::cold]] inline Json limitsJson(Limits const& limits) {
    return Json::object({{"warpWidth", limits.warpWidth},
                         {"maxThreadsPerBlock", limits.maxThreadsPerBlock},
                         {"sharedBytesPerBlock", limits.sharedBytesPerBlock},
                         {"sharedBytesPerMultiprocessor", limits.sharedBytesPerMultiprocessor},
                         {"maxThreadsPerMultiprocessor", limits.maxThreadsPerMultiprocessor},
                         {"maxBlocksPerMultiprocessor", limits.maxBlocksPerMultiprocessor}});
}

[[gnu::cold]] inline Json deviceJson(std::string_view api, int index, DeviceProperties const& device) {
    return Json::object({{"api", api},
                         {"index", index},
                         {"name", device.name},
                         {"architecture", device.architecture},
                         {"simulated", device.simulated},
                         {"integrated", device.integrated},
                         {"cooperativeLaunch", device.cooperativeLaunch},
                         {"memoryBytes", device.memoryBytes},
                         {"multiprocessors", device.multiprocessors},
                         {"clockKilohertz", device.clockKilohertz}})
        .merge(limitsJson(device));
}

/// The members of a kernel's object that say which it is.
[[gnu::cold]] inline Json labelJson(KernelRow const& row) {
    return Json::object({{"module", row.module},
                         {"name", row.name},
                         {"parameters", row.parameters},
                         {"architecture", row.architecture}});
}

[[gnu::cold]] inline Json rowJson(KernelRow const& row) {
    Json blocks = Json::object();
    for (int i = 0; i < 3; ++i)
        blocks.add(join({KernelRow::blockSizes[i]}), row.blocksPerMultiprocessor[i]);
    return labelJson(row).merge(Json::object({{"registers", row.registers},
                                              {"scalarRegisters", row.scalarRegisters},
                                              {"staticSharedBytes", row.staticSharedBytes},
                                              {"localBytes", row.localBytes},
                                              {"constantBytes", row.constantBytes},
                                              {"maxThreadsPerBlock", row.maxThreadsPerBlock},
                                              {"blocksPerMultiprocessor", blocks}}));
}

/// `seconds` are those of the timed launches.
[[gnu::cold]] inline Json totalsJson(Index launches, Index timedLaunches, Json const& seconds) {
    return Json::object({{"launches", launches},
                         {"timedLaunches", timedLaunches},
                         {"seconds", launches > 0 && timedLaunches == 0 ? Json{} : seconds}});
}

struct ReportParts {
    Json events = Json::array();
    Json program;
    bool complete = true;
    Json warnings = Json::array();
    Json launches;
    Json graphs;
    Json devices = Json::array();
    Json kernels;
};

[[gnu::cold]] inline Json reportJson(ReportParts const& parts) {
    // The events come first, since some versions of Perfetto stop reading at the first key that they do not know.
    return Json::object({{"traceEvents", parts.events},
                         {"format", reportFormat},
                         {"version", reportVersion},
                         {"program", parts.program},
                         {"complete", parts.complete},
                         {"warnings", parts.warnings},
                         {"launches", parts.launches},
                         {"graphs", parts.graphs},
                         {"devices", parts.devices},
                         {"kernels", parts.kernels}});
}

} // namespace suri::detail
