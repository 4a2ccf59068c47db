// Runs the commands of one stream on the calling thread and the pool.
#pragma once

#include <suri/api/cpu/cpu_graph.hpp>
#include <suri/api/cpu/properties.hpp>
#include <suri/plan/occupancy.hpp>

namespace suri::detail {

/// A simulated GPU's kernel also has the shared memory that its collectives would take there.
inline Index staticSharedBytesOf(CpuFunction const& function) {
    CpuKernel const& kernel = *function.kernel;
    DeviceProperties const& device = *function.device;
    int const collectives = device.simulated ? kernel.usage->collectiveBytes[device.warpWidth / maxWarpSize] : 0;
    return collectives > 0 ? roundUp(kernel.staticSharedBytes, sharedBaseAlignment) + collectives
                           : kernel.staticSharedBytes;
}

inline int cpuBlocksPerMultiprocessor(CpuFunction const& function, int threads, Index dynamicBytes) {
    KernelAttributes const attributes{.staticSharedBytes = staticSharedBytesOf(function)};
    return occupancy(*function.device, attributes, threads, dynamicBytes).blocksPerMultiprocessor;
}

class CommandRunner {
public:
    /// One that works `apart` shares no host thread and few fibers with other streams, since to ThreadSanitizer those
    /// would put the streams' work in order.
    explicit CommandRunner(bool apart) : mostWorkers_{seed_ != noSeed || apart ? 1 : underTsan() ? 8 : maxIndex} {
        cache_.fibers.keepsMany = apart;
    }

    [[gnu::noinline]] Problem run(CpuCommand const& command) {
        if (command.function.kernel != nullptr)
            return runKernel(command.function, command.config, command.parameters, command.cooperative);
        if (command.call != nullptr)
            command.call->run(command.call);
        else
            runCopy(command.copy);
        return {};
    }

private:
    struct LargeGridTurn : LongMutex {};

    static void runCopy(BoxCopy const& box) {
        auto const bytes = static_cast<std::size_t>(box.bytes);
        if (box.from == nullptr) {
            std::memset(box.to, 0, bytes);
            return;
        }
        for (Index slice = 0; slice < box.slices; ++slice)
            for (Index row = 0; row < box.rows; ++row)
                std::memcpy(static_cast<char*>(box.to) + slice * box.toPitch.slice + row * box.toPitch.row,
                            static_cast<char const*>(box.from) + slice * box.fromPitch.slice + row * box.fromPitch.row,
                            bytes);
    }

    Problem runKernel(CpuFunction const& function, LaunchConfig const& config, void** parameters, bool cooperative) {
        CpuLaunch launch{function, config, parameters, seed_};
        Index const residentBlocks = function.device->hardware.maxResidentThreads / launch.threads;
        Index const perMultiprocessor = cpuBlocksPerMultiprocessor(function, launch.threads, config.dynamicSharedBytes);
        launch.maxActiveBlocks = suri::min(perMultiprocessor * function.device->multiprocessors, residentBlocks);

        Index const most = suri::min(suri::min(launch.blocks, launch.maxActiveBlocks), mostWorkers_);
        auto const workers = static_cast<int>(suri::clamp<Index>(most, 1, ThreadPool::get().size()));
        launch.blocksPerGrab = suri::clamp<Index>(launch.blocks / (grabsPerWorker * workers), 1, mostBlocksPerGrab);
        // Blocks then start out of order, so all must fit at once, in case one waits for another.
        if (workers > 1 && launch.blocks <= suri::min(suri::min(Index{2} * workers, launch.maxActiveBlocks),
                                                      CpuLaunch::maxAffinityBlocks))
            launch.affinityWorkers = workers;

        Index const gridThreads = cooperative ? launch.blocks * launch.threads : 0;
        if (cooperative) {
            gridArrivals_.provide({gridThreads * Index{sizeof(Arrival*)}, alignof(Arrival*)});
            launch.gridArrivals = static_cast<Arrival**>(gridArrivals_.data());
        }
        // Large cooperative grids take turns, or together they could use up the process's mappings.
        std::unique_lock<LongMutex> turn{singleton<LargeGridTurn>(), std::defer_lock};
        if (gridThreads > maxBlockThreads)
            turn.lock();
        ThreadPool::get().run(launch, workers, cache_);
        return launch.problem();
    }

    // Enough grabs to even out slow workers, and few enough that the shared counter costs nothing.
    static constexpr Index grabsPerWorker = 16;
    static constexpr Index mostBlocksPerGrab = 1024;

    Index const seed_ = environmentNumber("SURI_SCHEDULE", {0, maxIndex}, noSeed);
    // An order can be repeated only on one thread. Under ThreadSanitizer each worker has dozens of fibers at least.
    Index const mostWorkers_;
    WorkerCache cache_;
    SharedArea gridArrivals_;
};

} // namespace suri::detail
