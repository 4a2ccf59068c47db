#include "commands/commands.hpp"

#include "commands/gate.hpp"
#include "failure.hpp"
#include "input/load.hpp"
#include "input/sizes.hpp"
#include "output/json.hpp"
#include "output/terminal.hpp"

#include <map>
#include <tuple>

namespace suri::cli {
namespace {

struct Offender {
    std::size_t kernel; ///< Its place in the report.
    std::vector<std::string> offences;
};

Gate parseGate(KernelsOptions const& options) {
    Gate gate;
    gate.noSpills = options.noSpills;
    if (options.minOccupancy)
        gate.minOccupancy = parseFraction("--min-occupancy", *options.minOccupancy);
    if (options.block)
        gate.threads = parseBlock("--block", *options.block);
    return gate;
}

struct RowOrder {
    static auto keyOf(KernelRow const& row) {
        auto const& blocks = row.blocksPerMultiprocessor;
        return std::tie(row.name, row.parameters, row.module, row.architecture, row.registers, row.scalarRegisters,
                        row.staticSharedBytes, row.localBytes, row.constantBytes, row.maxThreadsPerBlock, blocks[0],
                        blocks[1], blocks[2]);
    }

    bool operator()(KernelRow const& a, KernelRow const& b) const { return keyOf(a) < keyOf(b); }
};

void addTo(Totals& sum, Totals const& more) {
    sum.launches += std::min(more.launches, detail::maxIndex - sum.launches);
    sum.timedLaunches += std::min(more.timedLaunches, detail::maxIndex - sum.timedLaunches);
    sum.seconds += more.seconds;
}

/// A report lists a kernel for each device, and the table is of architectures.
void mergeDevices(std::vector<ReportedKernel>& kernels) {
    std::vector<ReportedKernel> merged;
    std::map<KernelRow, std::size_t, RowOrder> places;
    for (ReportedKernel& kernel : kernels) {
        auto const [place, isNew] = places.try_emplace(kernel.row, merged.size());
        if (isNew) {
            merged.push_back(std::move(kernel));
            continue;
        }
        ReportedKernel& first = merged[place->second];
        addTo(first.totals, kernel.totals);
        if (kernel.lowestOccupancy)
            first.lowestOccupancy = std::min(first.lowestOccupancy.value_or(1), *kernel.lowestOccupancy);
    }
    kernels = std::move(merged);
}

Report loadKernels(KernelsOptions const& options) {
    ArchitectureFilter filter{options.target};
    Report report = loadReport(options.file.value(), filter);
    if (!report.document.empty())
        mergeDevices(report.kernels);
    if (options.target && report.kernels.empty() && (report.complete || !filter.others().empty()))
        fail("{} has no kernel for \"{}\". Its architectures are: {}.", report.program, *options.target,
             filter.others().empty() ? "none" : filter.others());
    return report;
}

bool runsOnGpu(ReportedKernel const& kernel) {
    return kernel.row.architecture != "cpu";
}

std::vector<Offender> findOffenders(Report const& report, Gate const& gate) {
    std::vector<Offender> offenders;
    for (std::size_t index = 0; index < report.kernels.size(); ++index)
        if (runsOnGpu(report.kernels[index]))
            if (std::vector<std::string> offences = offencesOf(report.kernels[index], gate); !offences.empty())
                offenders.push_back({index, std::move(offences)});
    return offenders;
}

void printKernelsJson(Report const& report, Gate const& gate, std::vector<Offender> const& offenders) {
    Json entries = Json::array();
    for (Offender const& offender : offenders) {
        Json reasons = Json::array();
        for (std::string const& offence : offender.offences)
            reasons.push(offence);
        entries.push(Json::object(
            {{"kernel", offender.kernel}, {"name", report.kernels[offender.kernel].row.name}, {"reasons", reasons}}));
    }
    Json json = tableJson(report);
    if (gate.isSet())
        json.add("offenders", entries);
    printJson(json);
}

void printKernels(Report const& report) {
    std::vector<KernelRow> rows;
    rows.reserve(report.kernels.size());
    for (ReportedKernel const& kernel : report.kernels)
        rows.push_back(kernel.row);
    fmt::print("{}", toString(std::move(rows)));
}

int tellVerdict(Report const& report, std::vector<Offender> const& offenders) {
    Index const judged = std::count_if(report.kernels.begin(), report.kernels.end(), runsOnGpu);
    if (judged == 0)
        fail("{} has no GPU kernel for the gate to judge.", report.program);
    for (Offender const& offender : offenders) {
        KernelRow const& row = report.kernels[offender.kernel].row;
        for (std::string const& offence : offender.offences)
            tell(fmt::format("{}({}) on {}: {}.", row.name, row.parameters, row.architecture, offence));
    }
    if (!offenders.empty())
        fail("{} of {} failed the gate.", offenders.size(), countText(judged, "kernel"));
    if (!report.complete)
        fail("{} failed the gate, which cannot judge all of its code.", report.program);
    tell(fmt::format("{} passed the gate.", countText(judged, "kernel")));
    return 0;
}

} // namespace

int runKernels(KernelsOptions const& options) {
    Gate const gate = parseGate(options);
    Report const report = loadKernels(options);
    std::vector<Offender> const offenders = findOffenders(report, gate);
    if (options.json)
        printKernelsJson(report, gate, offenders);
    else
        printKernels(report);
    for (std::string const& warning : report.warnings)
        tell(warning);
    return gate.isSet() ? tellVerdict(report, offenders) : 0;
}

} // namespace suri::cli
