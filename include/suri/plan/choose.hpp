// The work division that `over` stands for.
#pragma once

#include <suri/kernel/config.hpp>
#include <suri/kernel/runs.hpp>
#include <suri/plan/validate.hpp>
#include <suri/plan/work_div.hpp>

namespace suri::detail {

/// An `over`, on the axes of the launch.
struct LaunchRequest {
    Vec<3> extent{1, 1, 1};
    Vec<3> itemsPerThread{1, 1, 1};
    bool hinted = false;
    int rank = 3; ///< Of the extent. Under a fixed block it may be lower than the launch's.
    DivisionChoice choice{};
    bool inRuns = false; ///< Whether `itemsPerThread` is the length of a run.
    Index together = 1;  ///< So many neighbours on the last axis belong in one block. It is a power of two.
};

/// Shares `count` threads, a power of two, out among the axes, so that few fall outside `needed`.
inline Vec<3> shapeBlock(KernelInfo const& kernel, Vec<3> const& needed, Index count, LaunchRequest const& request) {
    // Rows of 64 keep every warp on one row, and leave a stencil's neighbouring rows in the same block.
    Index const rowThreads =
        suri::max(request.choice.rowThreads > 0 ? request.choice.rowThreads : 64, request.together);
    if (kernel.rank == 1)
        return {1, 1, count};
    Vec<3> threads{1, 1, 1};
    auto const grow = [&kernel, &threads, &count](int axis, Index limit) {
        for (; count > 1 && threads[axis] < limit && threads[axis] * 2 <= kernel.device.maxThreadsPerAxis[axis];
             count /= 2)
            threads[axis] *= 2;
    };
    grow(2, suri::min(needed[2], rowThreads));
    grow(1, needed[1]);
    grow(2, needed[2]);
    grow(0, needed[0]);
    grow(2, maxIndex);
    return threads;
}

/// The block that keeps the most threads resident; if none fits, one that validation will explain.
inline Vec<3> chooseThreads(KernelInfo const& kernel, Vec<3> const& needed, LaunchRequest const& request) {
    if (kernel.hasFixedBlock())
        return kernel.fixedBlock;
    // Code that counts on the width of a warp needs whole ones. A thread for each item needs blocks as on a GPU.
    if (kernel.device.traits.serialThreads && !kernel.indexesWithoutLoop())
        return {1, 1, suri::max(kernel.traits.usage.has(Use::lanes) ? kernel.device.warpWidth : 1, request.together)};

    // A choice that was made for other arguments may not fit these.
    if (DivisionChoice const& choice = request.choice;
        choice.threads >= request.together && choice.threads <= kernel.maxThreadsPerBlock()) {
        Vec<3> const threads = shapeBlock(kernel, needed, choice.threads, request);
        Index const bytes = kernel.dynamicSharedBytes(threads);
        if (kernel.sharedMemoryFits(bytes) && kernel.blocksPerMultiprocessor(choice.threads, bytes) > 0)
            return threads;
    }

    // In order of preference. A grid barrier costs more with more blocks, so cooperative kernels like them large.
    static constexpr Index ordinary[] = {256, 128, 512, 64, 1024, 32, 16, 8, 4, 2, 1};
    static constexpr Index cooperative[] = {512, 1024, 256, 128, 64, 32, 16, 8, 4, 2, 1};
    Vec<3> best{1, 1, request.together};
    Index mostResident = 0;
    for (Index const count : kernel.cooperative ? cooperative : ordinary) {
        if (mostResident > 0 &&
            (mostResident >= kernel.device.maxThreadsPerMultiprocessor || count < kernel.device.warpWidth))
            break;
        if (count > kernel.maxThreadsPerBlock() || count < request.together)
            continue;
        Vec<3> const threads = shapeBlock(kernel, needed, count, request);
        Index const bytes = kernel.dynamicSharedBytes(threads);
        if (!kernel.sharedMemoryFits(bytes))
            continue;
        if (Index const resident = count * kernel.blocksPerMultiprocessor(count, bytes); resident > mostResident) {
            best = threads;
            mostResident = resident;
        }
    }
    return best;
}

/// The most blocks that are worth launching. It is at least 1.
inline Index usefulBlocks(KernelInfo const& kernel, Vec<3> const& threads, LaunchRequest const& request) {
    // Enough rounds of resident blocks that the last, partly empty one hardly counts.
    constexpr Index gpuRounds = 64;
    // A second round lets a quick thread help a slow one. Each more adds a microsecond to a launch on 16 cores.
    constexpr Index cpuRounds = 2;

    Index const bytes = kernel.dynamicSharedBytes(threads);
    if (!kernel.sharedMemoryFits(bytes))
        return 1;
    if (request.hinted && !kernel.cooperative)
        return maxIndex / maxBlockThreads;
    Index const resident = suri::max(kernel.maxActiveBlocks(threads.product(), bytes), 1);
    if (int const limit = request.choice.threadsPerMultiprocessor; limit > 0 && !request.hinted) {
        Index const blocks = suri::max(limit / threads.product(), 1) * kernel.multiprocessors();
        return kernel.cooperative ? suri::min(blocks, resident) : blocks;
    }
    if (!kernel.device.traits.serialThreads)
        return kernel.cooperative ? resident : resident * gpuRounds;
    Index const workers = kernel.device.multiprocessors;
    if (!kernel.cooperative)
        return workers * cpuRounds;
    return request.hinted ? resident : suri::min(resident, workers);
}

/// The threads that `each` has for the axes of an extent of `rank`.
constexpr Vec<3> mergedTo(int rank, Vec<3> const& threads) {
    if (rank == 1)
        return reshape<3>(reshape<1>(threads));
    return rank == 2 ? reshape<3>(reshape<2>(threads)) : threads;
}

/// Blocks of `threads` for `needed` threads, cut down to the device's limits and to `most` in all.
inline Vec<3> chooseBlocks(KernelInfo const& kernel, LaunchRequest const& request, Vec<3> const& needed,
                           Vec<3> const& threads, Index most) {
    Vec<3> const covered = mergedTo(request.rank, threads);
    Index const threadsPerAxis = kernel.device.hardware.maxGridThreadsPerAxis;
    // A GPU keeps whole rows, so that neighbouring blocks touch neighbouring memory. A CPU splits the slowest axis
    // first, so that each thread has whole rows.
    bool const slowestFirst = kernel.device.traits.serialThreads;
    Vec<3> blocks{1, 1, 1};
    for (int step = 0; step < request.rank; ++step) {
        int const axis = slowestFirst ? 3 - request.rank + step : 2 - step;
        blocks[axis] =
            suri::min(ceilDiv(needed[axis], covered[axis]), suri::min(kernel.device.maxBlocksPerAxis[axis], most));
        if (threadsPerAxis > 0 && blocks[axis] * threads[axis] > threadsPerAxis)
            blocks[axis] = threadsPerAxis / threads[axis];
        if (step + 1 < request.rank)
            most /= blocks[axis];
    }
    return blocks;
}

/// Fills in `config`, which is valid unless no block of this kernel can run at all.
inline Problem choose(KernelInfo const& kernel, LaunchRequest const& request, LaunchConfig& config) {
    // A division takes as long as the rest of the plan, and most are by 1.
    Vec<3> needed =
        request.itemsPerThread != Vec{1, 1, 1} ? ceilDiv(request.extent, request.itemsPerThread) : request.extent;
    needed[2] = (needed[2] + (request.together - 1)) & -request.together;
    config.threads = chooseThreads(kernel, needed, request);
    // Blocks of Suri's own choosing are valid, and a fixed one must be before the device is asked about it.
    if (Problem problem = kernel.hasFixedBlock() ? checkThreads(kernel, config.threads) : Problem{})
        return problem;
    config.blocks =
        chooseBlocks(kernel, request, needed, config.threads, usefulBlocks(kernel, config.threads, request));
    return validate(kernel, config);
}

[[gnu::cold, gnu::noinline]] inline Problem refuseOver(KernelInfo const& kernel, Division const& over) {
    IndexSpan const extent = over.givenExtent;
    constexpr ErrorKind kind = ErrorKind::invalidWorkDiv;
    if (leastAxis(extent) < 0)
        return cannotLaunch(kernel, kind, {"the extent ", extent, " is negative."});
    if (checkedProduct(extent) < 0)
        return cannotLaunch(kernel, kind, {"the extent ", extent, " has more items than an Index can count."});
    if (leastAxis(over.givenGrain) < 1)
        return cannotLaunch(kernel, kind, {"perThread is ", over.givenGrain, ", and each axis needs at least 1 item."});
    return cannotLaunch(kernel, kind,
                        {"threadsPerItem is ", over.threadsPerItem,
                         over.threadsPerItem < 1 ? ", and an item needs at least 1 thread."
                                                 : ", which makes more threads than an Index can count."});
}

/// The items of a thread on the slowest axis, or 0 to leave them to `usefulBlocks`. Runs pay where the device stays
/// full with a quarter of the threads.
inline Index runLengthFor(KernelInfo const& kernel, LaunchRequest const& request) {
    if (request.choice.runLength > 0)
        return request.choice.runLength;
    Index const resident = Index{kernel.device.maxThreadsPerMultiprocessor} * kernel.device.multiprocessors;
    if (request.extent.product() < 2 * resident || request.choice.threadsPerMultiprocessor > 0)
        return 0;
    int const length = kernel.runLength();
    return request.extent[3 - request.rank] >= 2 * length ? length : 1;
}

/// Puts a valid `over` on the axes of the launch.
inline LaunchRequest requestOf(KernelInfo const& kernel, Division const& over) {
    if (over.extent[2] == 0)
        return {over.extent, over.grain, false, 1};
    bool const hinted = over.kind == Division::Kind::overPerThread || kernel.wantsThreadPerItem();
    Index const each = over.threadsPerItem;
    Index const together = (each & (each - 1)) == 0 && each <= maxBlockThreads ? each : 1;
    if (over.rank > kernel.rank)
        return {mergedTo(kernel.rank, over.extent),
                mergedTo(kernel.rank, over.grain),
                hinted,
                kernel.rank,
                over.choice,
                false,
                together};
    LaunchRequest request{over.extent, over.grain, hinted, over.rank, over.choice, false, together};
    if (Index const length = hinted || over.rank < kernel.rank ? 0 : runLengthFor(kernel, request); length > 0) {
        request.itemsPerThread[3 - over.rank] = length;
        request.hinted = true;
        request.inRuns = kernel.runLength() > 0;
    }
    return request;
}

} // namespace suri::detail
