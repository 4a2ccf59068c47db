// The work division that `over` stands for.
#pragma once

#include <suri/kernel/config.hpp>
#include <suri/plan/validate.hpp>
#include <suri/plan/work_div.hpp>

namespace suri::detail {

/// An `over`, on the axes of the launch.
struct Demand {
    Vec<3> extent;
    Vec<3> itemsPerThread;
    bool hinted;
    int rank; ///< Of the extent. Under a fixed block it may be lower than the launch's.
};

/// Whether the device runs a block's threads one after another, so that more threads only cost more.
inline bool prefersFewThreads(DeviceProperties const& device) {
    return device.architecture == std::string_view{"cpu"};
}

/// Shares `count` threads, a power of two, out among the axes, so that few fall outside `needed`.
inline Vec<3> shapeBlock(Subject const& subject, Vec<3> const& needed, Index count) {
    // Rows of 64 keep every warp on one row, and leave a stencil's neighbouring rows in the same block.
    constexpr Index rowThreads = 64;
    if (subject.rank == 1)
        return {1, 1, count};
    Vec<3> threads{1, 1, 1};
    auto const grow = [&subject, &threads, &count](int axis, Index limit) {
        for (; count > 1 && threads[axis] < limit && threads[axis] * 2 <= subject.device.maxThreadsPerAxis[axis];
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
inline Vec<3> chooseThreads(Subject const& subject, Vec<3> const& needed) {
    if (subject.hasFixedBlock())
        return subject.fixedBlock;
    if (prefersFewThreads(subject.device))
        return {1, 1, 1};

    // In order of preference. A grid barrier costs more with more blocks, so cooperative kernels like them large.
    static constexpr Index ordinary[] = {256, 128, 512, 64, 1024, 32, 16, 8, 4, 2, 1};
    static constexpr Index cooperative[] = {512, 1024, 256, 128, 64, 32, 16, 8, 4, 2, 1};
    Vec<3> best{1, 1, 1};
    Index mostResident = 0;
    for (Index const count : subject.cooperative ? cooperative : ordinary) {
        if (mostResident > 0 &&
            (mostResident >= subject.device.maxThreadsPerMultiprocessor || count < subject.device.warpWidth))
            break;
        if (count > subject.maxThreadsPerBlock())
            continue;
        Vec<3> const threads = shapeBlock(subject, needed, count);
        Index const bytes = subject.dynamicSharedBytes(threads);
        if (!subject.sharedMemoryFits(bytes))
            continue;
        if (Index const resident = count * subject.blocksPerMultiprocessor(count, bytes); resident > mostResident) {
            best = threads;
            mostResident = resident;
        }
    }
    return best;
}

/// The most blocks that are worth launching. It is at least 1.
inline Index usefulBlocks(Subject const& subject, Vec<3> const& threads, bool hinted) {
    // Enough rounds of resident blocks that the last, partly empty one hardly counts.
    constexpr Index gpuRounds = 64;
    // A second round lets a quick thread help a slow one. Each more adds a microsecond to a launch on 16 cores.
    constexpr Index cpuRounds = 2;

    Index const bytes = subject.dynamicSharedBytes(threads);
    if (!subject.sharedMemoryFits(bytes))
        return 1;
    if (hinted && !subject.cooperative)
        return maxIndex / maxBlockThreads;
    Index const resident = suri::max(subject.maxActiveBlocks(threads.product(), bytes), 1);
    if (!prefersFewThreads(subject.device))
        return subject.cooperative ? resident : resident * gpuRounds;
    Index const workers = subject.device.multiprocessors;
    if (!subject.cooperative)
        return workers * cpuRounds;
    return hinted ? resident : suri::min(resident, workers);
}

/// The threads that `each` has for the axes of an extent of `rank`.
constexpr Vec<3> mergedTo(int rank, Vec<3> const& threads) {
    if (rank == 1)
        return reshape<3>(reshape<1>(threads));
    return rank == 2 ? reshape<3>(reshape<2>(threads)) : threads;
}

/// Blocks of `threads` for `needed` threads, cut down to the device's limits and to `most` in all.
inline Vec<3> chooseBlocks(Subject const& subject, Demand const& demand, Vec<3> const& needed, Vec<3> const& threads,
                           Index most) {
    Vec<3> const covered = mergedTo(demand.rank, threads);
    Index const threadsPerAxis = subject.device.allotment.maxGridThreadsPerAxis;
    // A GPU keeps whole rows, so that neighbouring blocks touch neighbouring memory. A CPU splits the slowest axis
    // first, so that each thread has whole rows.
    bool const slowestFirst = prefersFewThreads(subject.device);
    Vec<3> blocks{1, 1, 1};
    for (int step = 0; step < demand.rank; ++step) {
        int const axis = slowestFirst ? 3 - demand.rank + step : 2 - step;
        blocks[axis] =
            suri::min(ceilDiv(needed[axis], covered[axis]), suri::min(subject.device.maxBlocksPerAxis[axis], most));
        if (threadsPerAxis > 0 && blocks[axis] * threads[axis] > threadsPerAxis)
            blocks[axis] = threadsPerAxis / threads[axis];
        if (step + 1 < demand.rank)
            most /= blocks[axis];
    }
    return blocks;
}

/// Fills in `shape`, which is valid unless no block of this kernel can run at all.
inline Problem choose(Subject const& subject, Demand const& demand, Shape& shape) {
    Vec<3> const needed = demand.hinted ? ceilDiv(demand.extent, demand.itemsPerThread) : demand.extent;
    shape.threads = chooseThreads(subject, needed);
    // Blocks of Suri's own choosing are valid, and a fixed one must be before the device is asked about it.
    if (Problem problem = subject.hasFixedBlock() ? checkThreads(subject, shape.threads) : Problem{})
        return problem;
    shape.blocks =
        chooseBlocks(subject, demand, needed, shape.threads, usefulBlocks(subject, shape.threads, demand.hinted));
    return validate(subject, shape);
}

/// Checks an `over` of any rank and puts it on the axes of a launch of `rank`.
template <int rank, int N>
Problem makeDemand(Subject const& subject, Over<N> const& over, Demand& demand) {
    constexpr ErrorKind kind = ErrorKind::invalidWorkDiv;
    if (leastAxis(over.extent) < 0)
        return cannotLaunch(subject, kind, {"the extent ", over.extent, " is negative."});
    Index const items = checkedProduct(over.extent);
    if (items < 0)
        return cannotLaunch(subject, kind, {"the extent ", over.extent, " has more items than an Index can count."});
    if (leastAxis(over.itemsPerThread) < 1)
        return cannotLaunch(subject, kind,
                            {"perThread is ", over.itemsPerThread, ", and each axis needs at least 1 item."});
    if (items == 0)
        demand = {{1, 1, 0}, {1, 1, 1}, false, 1};
    else
        demand = {reshape<3>(reshape<rank>(over.extent)),
                  reshape<3>(reshape<rank>(suri::min(over.itemsPerThread, over.extent))), over.hinted,
                  suri::min(N, rank)};
    return {};
}

} // namespace suri::detail
