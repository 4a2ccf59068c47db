#include "output/json.hpp"

#include <fmt/core.h>

namespace suri::cli {
namespace {

Json totalsJson(Totals const& totals) {
    return detail::totalsJson(totals.launches, totals.timedLaunches, totals.seconds);
}

} // namespace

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
        kernels.push(detail::rowJson(kernel.row).add("device", {}).merge(totalsJson(kernel.totals)));
        launches += kernel.totals.launches;
    }
    Json warnings = Json::array();
    for (std::string const& warning : report.warnings)
        warnings.push(warning);
    return detail::reportJson({.program = report.program,
                               .complete = report.complete,
                               .warnings = warnings,
                               .launches = launches,
                               .graphs = totalsJson(report.graphs).add("kernelSeconds", report.graphKernelSeconds),
                               .kernels = kernels});
}

} // namespace suri::cli
