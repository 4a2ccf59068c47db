#include "commands/commands.hpp"

#include "commands/gate.hpp"
#include "failure.hpp"
#include "input/load.hpp"
#include "input/sizes.hpp"
#include "output/json.hpp"
#include "output/terminal.hpp"

#include <suri/plan/target.hpp>

#include <map>
#include <set>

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

/// A report lists a kernel for each device, and the table is of architectures.
void mergeDevices(std::vector<ReportedKernel>& kernels) {
    std::vector<ReportedKernel> merged;
    std::map<std::string, std::size_t> places;
    for (ReportedKernel& kernel : kernels) {
        auto const [place, isNew] = places.try_emplace(detail::rowJson(kernel.row).text(), merged.size());
        if (isNew) {
            merged.push_back(std::move(kernel));
            continue;
        }
        ReportedKernel& first = merged[place->second];
        first.launches += std::min(kernel.launches, detail::maxIndex - first.launches);
        first.seconds += kernel.seconds;
        if (kernel.lowestOccupancy)
            first.lowestOccupancy = std::min(first.lowestOccupancy.value_or(1), *kernel.lowestOccupancy);
    }
    kernels = std::move(merged);
}

/// An architecture that is no target can still be chosen, by its name in the file.
void keepArchitecture(Report& report, std::string const& wanted) {
    Target const* const target = detail::findTarget(wanted);
    std::set<std::string> others;
    std::erase_if(report.kernels, [&wanted, target, &others](ReportedKernel const& kernel) {
        std::string const& own = kernel.row.architecture;
        if (detail::spelling(own) == detail::spelling(wanted) ||
            (target != nullptr && detail::findTarget(own) == target))
            return false;
        others.insert(own);
        return true;
    });
    if (!report.kernels.empty())
        return;
    std::string list;
    for (std::string const& architecture : others)
        list += (list.empty() ? "" : ", ") + architecture;
    fail("{} has no kernel for \"{}\". Its architectures are: {}.", report.program, wanted,
         list.empty() ? "none" : list);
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
    if (!report.notes.empty())
        fail("{} failed the gate, which cannot judge all of its code.", report.program);
    tell(fmt::format("{} passed the gate.", countText(judged, "kernel")));
    return 0;
}

} // namespace

int runKernels(KernelsOptions const& options) {
    Gate const gate = parseGate(options);
    Report report = loadReport(options.file.value());
    if (!report.document.empty())
        mergeDevices(report.kernels);
    if (options.target)
        keepArchitecture(report, *options.target);
    std::vector<Offender> const offenders = findOffenders(report, gate);
    if (options.json)
        printKernelsJson(report, gate, offenders);
    else
        printKernels(report);
    for (std::string const& note : report.notes)
        tell(note);
    return gate.isSet() ? tellVerdict(report, offenders) : 0;
}

} // namespace suri::cli
