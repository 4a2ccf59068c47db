#include "output/json.hpp"

#include <fmt/core.h>

namespace suri::cli {
namespace {

Json figureJson(std::optional<Index> const& figure) {
    return figure ? Json(*figure) : Json();
}

Json axesJson(Vec<3> const& axes) {
    return {axes[0], axes[1], axes[2]};
}

} // namespace

std::string jsonText(Json const& value, int indent) {
    return value.dump(indent, ' ', true, Json::error_handler_t::replace);
}

void printJson(Json const& value) {
    fmt::print("{}\n", jsonText(value, 2));
}

Json limitsJson(Limits const& limits) {
    Json json;
    json["warpWidth"] = limits.warpWidth;
    json["maxThreadsPerBlock"] = limits.maxThreadsPerBlock;
    json["maxThreadsPerAxis"] = axesJson(limits.maxThreadsPerAxis);
    json["maxBlocksPerAxis"] = axesJson(limits.maxBlocksPerAxis);
    json["sharedBytesPerBlock"] = limits.sharedBytesPerBlock;
    json["sharedBytesPerMultiprocessor"] = limits.sharedBytesPerMultiprocessor;
    json["maxThreadsPerMultiprocessor"] = limits.maxThreadsPerMultiprocessor;
    json["maxBlocksPerMultiprocessor"] = limits.maxBlocksPerMultiprocessor;
    return json;
}

Json rowJson(KernelRow const& row) {
    Json json;
    json["module"] = row.module;
    json["name"] = row.name;
    json["parameters"] = row.parameters;
    json["architecture"] = row.architecture;
    json["registers"] = figureJson(row.registers);
    json["scalarRegisters"] = figureJson(row.scalarRegisters);
    json["staticSharedBytes"] = figureJson(row.staticSharedBytes);
    json["localBytes"] = figureJson(row.localBytes);
    json["constantBytes"] = figureJson(row.constantBytes);
    json["maxThreadsPerBlock"] = figureJson(row.maxThreadsPerBlock);
    for (std::size_t index = 0; index < std::size(KernelRow::blockSizes); ++index)
        json["blocksPerMultiprocessor"][std::to_string(KernelRow::blockSizes[index])] =
            figureJson(row.blocksPerMultiprocessor[index]);
    return json;
}

Json tableJson(Report const& report) {
    Json json;
    json["format"] = reportFormat;
    json["version"] = reportVersion;
    json["program"] = report.program;
    for (char const* key : {"traceEvents", "devices", "kernels"})
        json[key] = Json::array();
    std::uint64_t launches = 0;
    for (ReportedKernel const& kernel : report.kernels) {
        Json entry = rowJson(kernel.row);
        entry["device"] = nullptr;
        entry["launches"] = kernel.launches;
        entry["seconds"] = kernel.seconds;
        json["kernels"].push_back(std::move(entry));
        launches += kernel.launches;
    }
    json["launches"] = launches;
    json["graphs"]["launches"] = report.graphLaunches;
    json["graphs"]["seconds"] = report.graphSeconds;
    return json;
}

} // namespace suri::cli
