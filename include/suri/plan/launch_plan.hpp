// Planning a launch: from what the user asked for to a valid LaunchConfig, or to the reason why there is none.
#pragma once

#include <suri/plan/choose.hpp>
#include <suri/plan/plan.hpp>

namespace suri::detail {

struct LaunchPlan {
    LaunchConfig config;
    LaunchRequest request;
    Problem problem;
};

inline LaunchPlan planWorkDiv(KernelInfo const& kernel, IndexSpan blocks, IndexSpan threads) {
    LaunchPlan plan;
    if (blocks.rank != kernel.rank) {
        plan.problem = cannotLaunch(kernel, ErrorKind::invalidWorkDiv,
                                    {"the WorkDiv has rank ", blocks.rank, ", and the kernel's block of ",
                                     FormatArg{kernel.fixedBlock, kernel.rank}, " has rank ", kernel.rank, "."});
        return plan;
    }
    plan.config = {onThreeAxes(blocks, 3), onThreeAxes(threads, 3)};
    plan.problem = validate(kernel, plan.config);
    return plan;
}

/// For a kernel that does not loop: where the grid is at its limit, makes the block larger, or else refuses.
inline Problem giveEachItemAThread(KernelInfo const& kernel, Vec<3> const& extent, LaunchConfig& config) {
    if (suri::min(extent, config.blocks * config.threads) == extent)
        return {};
    config.threads = suri::max(config.threads, ceilDiv(extent, config.blocks));
    if (validate(kernel, config))
        return cannotLaunch(
            kernel, ErrorKind::invalidWorkDiv,
            {"the extent ", FormatArg{extent, kernel.rank},
             " is too large for a thread for each item. Loop in the kernel, and say so with perThread."});
    config.blocks = ceilDiv(extent, config.threads);
    return {};
}

inline LaunchPlan planOver(KernelInfo const& kernel, Division const& over) {
    LaunchPlan plan;
    plan.problem = checkOver(kernel, over);
    if (plan.problem)
        return plan;
    bool const threadPerItem = kernel.threadPerItem && over.kind == Division::Kind::over;
    plan.request = requestOf(kernel, over);
    plan.problem = choose(kernel, plan.request, plan.config);
    if (threadPerItem && !plan.problem)
        plan.problem = giveEachItemAThread(kernel, plan.request.extent, plan.config);
    return plan;
}

inline LaunchPlan planLaunch(KernelInfo const& kernel, Division const& division) {
    return division.kind == Division::Kind::workDiv ? planWorkDiv(kernel, division.extent, division.grain)
                                                    : planOver(kernel, division);
}

/// Adds the figures that only `suri::plan` and SURI_LOG ask for.
inline Plan<3> withStats(KernelInfo const& kernel, LaunchPlan const& plan) {
    LaunchConfig const& config = plan.config;
    Plan<3> result;
    result.workDiv = {config.blocks, config.threads};
    result.dynamicSharedBytes = config.dynamicSharedBytes;
    result.attributes = kernel.attributes;
    result.problem = plan.problem;
    if (!plan.problem && config.blocks.product() > 0)
        result.itemsPerThread =
            ceilDiv(plan.request.extent, config.blocks * mergedTo(plan.request.rank, config.threads));
    bool const isKnown = knowsOccupancy(kernel.device);
    result.hasOccupancy = isKnown && !kernel.device.traits.serialThreads;
    // A grid that is too large still learns how large it may be.
    if (checkThreads(kernel, config.threads))
        return result;
    Index const threads = config.threads.product();
    result.occupancy = occupancy(kernel.device, kernel.attributes, threads, config.dynamicSharedBytes);
    if (kernel.sharedMemoryFits(config.dynamicSharedBytes)) {
        result.maxActiveBlocks = kernel.maxActiveBlocks(threads, config.dynamicSharedBytes);
        if (!isKnown)
            result.occupancy = kernel.occupancy(threads, config.dynamicSharedBytes);
    }
    return result;
}

} // namespace suri::detail
