// Planning a launch: from what the user asked for to a valid LaunchConfig, or to the reason why there is none.
#pragma once

#include <suri/plan/choose.hpp>
#include <suri/plan/plan.hpp>

namespace suri::detail {

struct LaunchPlan {
    LaunchConfig config;
    Problem problem;
    bool viewsApart = false;
};

inline Problem planWorkDiv(KernelInfo const& kernel, Division const& workDiv, LaunchConfig& config) {
    if (workDiv.rank != kernel.rank)
        return cannotLaunch(kernel, ErrorKind::invalidWorkDiv,
                            {"the WorkDiv has rank ", workDiv.rank, ", and the kernel's block of ",
                             FormatArg{kernel.fixedBlock, kernel.rank}, " has rank ", kernel.rank, "."});
    config = {workDiv.extent, workDiv.grain};
    return validate(kernel, config);
}

/// For a kernel that does not loop: where the grid is at its limit, makes the block larger, or else refuses.
inline Problem giveEachItemAThread(KernelInfo const& kernel, LaunchRequest const& request, LaunchConfig& config) {
    Vec<3> const needed = ceilDiv(request.extent, request.itemsPerThread);
    if (suri::min(needed, config.blocks * mergedTo(request.rank, config.threads)) == needed)
        return {};
    config.threads = suri::max(config.threads, ceilDiv(needed, config.blocks));
    config.threads[2] = roundUp(config.threads[2], request.together);
    if (validate(kernel, config))
        return cannotLaunch(
            kernel, ErrorKind::invalidWorkDiv,
            {"the extent ", FormatArg{request.extent, kernel.rank},
             " is too large for a thread for each item. Loop in the kernel",
             kernel.traits.threadPerItem ? ", and say so with perThread." : " with acc.grid.each, or give a WorkDiv."});
    config.blocks = ceilDiv(needed, config.threads);
    return {};
}

/// The items of an `overBlocks`, on the axes of the launch.
inline LaunchRequest blockRequestOf(KernelInfo const& kernel, Division const& over) {
    int const rank = suri::min(over.rank, kernel.rank);
    return {mergedTo(rank, over.extent), {1, 1, 1}, true, rank};
}

inline Problem planOverBlocks(KernelInfo const& kernel, Division const& over, LaunchConfig& config) {
    LaunchRequest const request = blockRequestOf(kernel, over);
    config.threads = chooseThreads(kernel, {1, 1, maxIndex}, request);
    if (Problem problem = checkThreads(kernel, config.threads))
        return problem;
    Vec<3> const needed =
        suri::min(request.extent, kernel.device.maxBlocksPerAxis) * mergedTo(request.rank, config.threads);
    config.blocks =
        chooseBlocks(kernel, request, needed, config.threads, usefulBlocks(kernel, config.threads, request));
    Problem problem = validate(kernel, config);
    if (problem || config.blocks == request.extent || !kernel.wantsThreadPerItem())
        return problem;
    return cannotLaunch(kernel, ErrorKind::invalidWorkDiv,
                        {"the extent ", FormatArg{request.extent, kernel.rank},
                         " is too large for a block for each item. Loop in the kernel with acc.grid.eachBlock."});
}

/// Where a kernel's fixed block would part the threads of one item.
inline Problem checkTogether(KernelInfo const& kernel, LaunchRequest const& request) {
    Index const row = mergedTo(request.rank, kernel.fixedBlock)[2];
    if (row % request.together == 0)
        return {};
    return cannotLaunch(kernel, ErrorKind::invalidWorkDiv,
                        {"threadsPerItem is ", request.together, ", which does not divide the kernel's block of ",
                         FormatArg{kernel.fixedBlock, kernel.rank}, "."});
}

inline Problem planOver(KernelInfo const& kernel, Division const& over, LaunchConfig& config) {
    if (over.kind == Division::Kind::invalidOver)
        return refuseOver(kernel, over);
    if (kernel.traits.mayHideBlock && kernel.traits.usage.has(Use::blockShape))
        return cannotLaunch(kernel, ErrorKind::invalidWorkDiv,
                            {"it depends on its block, and is final, which would hide a private `block` from "
                             "suri::over. Remove `final`, give it a public `block`, or give a WorkDiv."});
    if (over.kind == Division::Kind::overBlocks)
        return planOverBlocks(kernel, over, config);
    LaunchRequest const request = requestOf(kernel, over);
    if (Problem problem = request.together > 1 ? checkTogether(kernel, request) : Problem{})
        return problem;
    Problem problem = choose(kernel, request, config);
    bool const covers = kernel.traits.threadPerItem ? over.kind == Division::Kind::over : kernel.indexesWithoutLoop();
    // Runs need a grid that covers the extent, but the kernel does without them.
    if (LaunchConfig larger = config;
        request.inRuns && !problem && !kernel.hasFixedBlock() && !giveEachItemAThread(kernel, request, larger))
        config = larger;
    return covers && !problem ? giveEachItemAThread(kernel, request, config) : problem;
}

/// Fills in `config`, which is valid unless there is a problem.
inline Problem planLaunch(KernelInfo const& kernel, Division const& division, LaunchConfig& config) {
    if (division.kind == Division::Kind::workDiv)
        return planWorkDiv(kernel, division, config);
    Problem problem = planOver(kernel, division, config);
    if (!problem || division.choice == DivisionChoice{})
        return problem;
    // The tuner's choice was made for a slightly smaller extent.
    Division usual = division;
    usual.choice = {};
    return planOver(kernel, usual, config);
}

/// Adds the figures that only `suri::plan` and SURI_LOG ask for.
inline Plan<3> withStats(KernelInfo const& kernel, Division const& division, LaunchPlan const& plan) {
    LaunchConfig const& config = plan.config;
    Plan<3> result;
    result.workDiv = {config.blocks, config.threads};
    result.dynamicSharedBytes = config.dynamicSharedBytes;
    result.attributes = kernel.attributes;
    result.problem = plan.problem;
    result.tuning = division.tuning;
    result.viewsApart = plan.viewsApart;
    result.oneCluster = config.oneCluster;
    if (!plan.problem && division.kind == Division::Kind::overBlocks) {
        result.itemsPerThread = ceilDiv(blockRequestOf(kernel, division).extent, config.blocks);
    } else if (!plan.problem && division.kind != Division::Kind::workDiv && config.blocks.product() > 0) {
        LaunchRequest const request = requestOf(kernel, division);
        result.itemsPerThread = ceilDiv(request.extent, config.blocks * mergedTo(request.rank, config.threads));
    }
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
