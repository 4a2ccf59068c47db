#include "output/json.hpp"

#include <fmt/core.h>

namespace suri::cli {

void printJson(Json const& value) {
    fmt::print("{}\n", value.indented());
}

Json axisLimitsJson(Limits const& limits) {
    return Json::object({{"maxThreadsPerAxis", Json::axes(limits.maxThreadsPerAxis)},
                         {"maxBlocksPerAxis", Json::axes(limits.maxBlocksPerAxis)}});
}

Json tableJson(Report const& report) {
    Json kernels = Json::array();
    std::uint64_t launches = 0;
    for (ReportedKernel const& kernel : report.kernels) {
        kernels.push(
            detail::rowJson(kernel.row).add("device", {}).merge(detail::totalsJson(kernel.launches, kernel.seconds)));
        launches += kernel.launches;
    }
    return detail::reportJson({.program = report.program,
                               .launches = launches,
                               .graphs = detail::totalsJson(report.graphLaunches, report.graphSeconds),
                               .kernels = kernels});
}

} // namespace suri::cli
