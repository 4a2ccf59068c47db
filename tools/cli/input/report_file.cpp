#include "input/report_file.hpp"

#include "failure.hpp"
#include "input/json_text.hpp"
#include "input/report_check.hpp"

#include <nlohmann/json.hpp>

#include <cmath>

namespace suri::cli {
namespace {

void checkFormat(nlohmann::json const& document) {
    if (!document.contains("format") || document.at("format") != reportFormat)
        fail("it is JSON, but not a Suri report: its \"format\" is not \"{}\".", reportFormat);
    auto const found = document.find("version");
    double const version = found != document.end() && found->is_number() ? found->get<double>() : 0;
    if (version < 1 || version != std::floor(version))
        fail("it is not a valid report: .version must be a whole number from 1.");
    if (version > reportVersion)
        fail("it is a report of version {}, and this suri reads up to version {}. Use a newer suri.", version,
             reportVersion);
}

template <class T>
std::optional<T> valueOrNull(nlohmann::json const& value) {
    return value.is_null() ? std::nullopt : std::optional{value.get<T>()};
}

/// Version 1 does not count the timed launches, and has 0 seconds where there are none.
Totals readTotals(nlohmann::json const& object) {
    auto const launches = object.at("launches").get<Index>();
    double const seconds = valueOrNull<double>(object.at("seconds")).value_or(0);
    return {launches, object.value("timedLaunches", seconds > 0 ? launches : 0), seconds};
}

ReportedKernel readKernel(nlohmann::json const& object) {
    auto const figure = [&object](char const* key) { return valueOrNull<Index>(object.at(key)); };
    ReportedKernel kernel{{.module = object.at("module"),
                           .name = object.at("name"),
                           .parameters = object.at("parameters"),
                           .architecture = object.at("architecture"),
                           .registers = figure("registers"),
                           .scalarRegisters = figure("scalarRegisters"),
                           .staticSharedBytes = figure("staticSharedBytes"),
                           .localBytes = figure("localBytes"),
                           .constantBytes = figure("constantBytes"),
                           .maxThreadsPerBlock = figure("maxThreadsPerBlock"),
                           .blocksPerMultiprocessor = {}},
                          readTotals(object)};
    for (std::size_t index = 0; index < std::size(KernelRow::blockSizes); ++index)
        kernel.row.blocksPerMultiprocessor[index] =
            valueOrNull<Index>(object.at("blocksPerMultiprocessor").at(std::to_string(KernelRow::blockSizes[index])));
    return kernel;
}

void readLaunch(nlohmann::json const& arguments, std::vector<ReportedKernel>& kernels) {
    std::optional<double>& lowest = kernels[arguments.at("kernel").get<std::size_t>()].lowestOccupancy;
    if (std::optional const occupancy = valueOrNull<double>(arguments.at("occupancy")))
        lowest = std::min(lowest.value_or(1), *occupancy);
}

} // namespace

Report readReport(std::string_view bytes) {
    Report report;
    report.document = reportText(bytes);
    nlohmann::json const document = parseJson(report.document);
    checkFormat(document);
    checkReport(document);

    report.program = document.at("program");
    report.complete = document.value("complete", true);
    report.warnings = document.value("warnings", std::vector<std::string>{});
    if (auto const graphs = document.find("graphs"); graphs != document.end()) {
        report.graphs = readTotals(*graphs);
        report.graphKernelSeconds = graphs->value("kernelSeconds", 0.0);
    }
    for (nlohmann::json const& kernel : document.at("kernels"))
        report.kernels.push_back(readKernel(kernel));
    for (nlohmann::json const& event : document.at("traceEvents"))
        if (event.value("cat", "") == "kernel")
            readLaunch(event.at("args"), report.kernels);
    return report;
}

} // namespace suri::cli
