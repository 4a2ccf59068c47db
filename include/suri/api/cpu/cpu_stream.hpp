// A queue on the CPU. It does its work before it returns, one host thread at a time.
#pragma once

#include <suri/api/cpu/cpu_graph.hpp>
#include <suri/api/cpu/properties.hpp>
#include <suri/plan/occupancy.hpp>

#include <ctime>
#include <mutex>

namespace suri::detail {

struct CpuEvent {
    timespec time{};
};

class CpuStream {
public:
    /// Returns once the work that other threads have under way has ended.
    void wait() { std::lock_guard const lock{mutex_}; }

    /// Runs the command after the work that other threads have under way, or records a copy of it.
    [[gnu::noinline]] Problem submit(CpuCommand const& command) {
        std::lock_guard const lock{mutex_};
        if (!capturing_)
            return run(command);
        recorded_.emplace_back(command);
        return {};
    }

    void beginCapture() { capturing_ = true; }

    CpuGraph* endCapture() {
        auto* const graph = new CpuGraph;
        graph->commands.swap(recorded_);
        capturing_ = false;
        return graph;
    }

    /// Stops at the first fault.
    Problem replay(CpuGraph& graph) {
        std::lock_guard const lock{mutex_};
        std::lock_guard const turn{graph.replaying};
        for (RecordedCommand const& recorded : graph.commands)
            if (Problem problem = run(recorded.command))
                return problem;
        return {};
    }

    static int blocksPerMultiprocessor(CpuFunction const& function, int threads, Index dynamicBytes) {
        KernelAttributes const attributes{.staticSharedBytes = function.kernel->staticSharedBytes};
        return occupancy(*function.device, attributes, threads, dynamicBytes).blocksPerMultiprocessor;
    }

private:
    [[gnu::noinline]] Problem run(CpuCommand const& command) {
        if (command.function.kernel != nullptr)
            return runKernel(command.function, command.config, command.parameters, command.cooperative);
        if (command.call != nullptr)
            command.call->run(command.call);
        else
            runCopy(command.copy);
        return {};
    }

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
        Index const perMultiprocessor = blocksPerMultiprocessor(function, launch.threads, config.dynamicSharedBytes);
        launch.maxActiveBlocks = suri::min(perMultiprocessor * function.device->multiprocessors, residentBlocks);

        Index const most = suri::min(suri::min(launch.blocks, launch.maxActiveBlocks), mostWorkers_);
        auto const workers = static_cast<int>(suri::clamp<Index>(most, 1, ThreadPool::get().size()));
        launch.blocksPerGrab = suri::clamp<Index>(launch.blocks / (grabsPerWorker * workers), 1, mostBlocksPerGrab);

        Index const gridThreads = cooperative ? launch.blocks * launch.threads : 0;
        if (cooperative) {
            gridArrivals_.provide({gridThreads * Index{sizeof(Arrival*)}, alignof(Arrival*)});
            launch.gridArrivals = static_cast<Arrival**>(gridArrivals_.data());
        }
        // Large cooperative grids take turns, or together they could use up the process's mappings.
        static std::mutex largeGrid;
        std::unique_lock turn{largeGrid, std::defer_lock};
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
    Index const mostWorkers_ = seed_ != noSeed ? 1 : underTsan() ? 8 : maxIndex;
    std::mutex mutex_;
    bool capturing_ = false;
    std::list<RecordedCommand> recorded_;
    WorkerCache cache_;
    SharedArea gridArrivals_;
};

} // namespace suri::detail
