#include "commands/gate.hpp"

#include "output/terminal.hpp"

#include <suri/plan/best_block_size.hpp>
#include <suri/plan/headroom.hpp>
#include <suri/plan/target.hpp>

#include <fmt/core.h>

namespace suri::cli {
namespace {

using Offence = std::optional<std::string>;

/// Whether the occupancy is too low even as it is printed, so that the 66.7% of the output can be demanded.
bool isBelow(double occupancy, double least) {
    constexpr double halfOfLastDigit = 0.00051;
    return occupancy + halfOfLastDigit < least;
}

Offence spillOffence(KernelRow const& row) {
    if (!row.localBytes)
        return "its local memory is unknown";
    if (*row.localBytes > 0)
        return fmt::format("{} of local memory a thread", countText(*row.localBytes, "byte"));
    return std::nullopt;
}

Offence calculatedOffence(KernelRow const& row, Gate const& gate) {
    Target const* const target = detail::findTarget(row.architecture);
    if (!row.registers || !row.staticSharedBytes)
        return "its occupancy is unknown, since its registers or its shared memory are";
    // A row does not tell its warp width, but has no blocks if that is not the target's.
    if (target == nullptr || !row.blocksPerMultiprocessor[0])
        return "its occupancy is unknown, since `suri targets` has none with its architecture and warp width";

    KernelAttributes const attributes = attributesOf(row);
    Index const wanted = gate.threads ? std::min(*gate.threads, row.maxThreadsPerBlock.value_or(*gate.threads))
                                      : bestBlockSize(*target, attributes).threads;
    Index const threads = wanted > 0 ? wanted : target->warpWidth;
    Occupancy const fit = occupancy(*target, attributes, threads);
    if (!isBelow(fit.fraction, *gate.minOccupancy))
        return std::nullopt;
    return fmt::format("occupancy {} {}with {} threads, limited by {}; {}", percentText(fit.fraction),
                       gate.threads ? "" : "at best, ", threads, toString(fit.limitedBy),
                       toString(headroom(*target, attributes, threads)));
}

Offence occupancyOffence(ReportedKernel const& kernel, Gate const& gate) {
    if (gate.threads || !kernel.lowestOccupancy || !kernel.row.registers)
        return calculatedOffence(kernel.row, gate);
    if (isBelow(*kernel.lowestOccupancy, *gate.minOccupancy))
        return fmt::format("occupancy {} in a launch", percentText(*kernel.lowestOccupancy));
    return std::nullopt;
}

} // namespace

std::vector<std::string> offencesOf(ReportedKernel const& kernel, Gate const& gate) {
    std::vector<std::string> offences;
    if (Offence offence = gate.minOccupancy ? occupancyOffence(kernel, gate) : std::nullopt)
        offences.push_back(std::move(*offence));
    if (Offence offence = gate.noSpills ? spillOffence(kernel.row) : std::nullopt)
        offences.push_back(std::move(*offence));
    return offences;
}

} // namespace suri::cli
