// A queue on the CPU. It does its work before it returns, one host thread at a time.
#pragma once

#include <suri/api/cpu/cpu_graph.hpp>
#include <suri/api/cpu/properties.hpp>

#include <ctime>

namespace suri::detail {

struct CpuEvent {
    timespec time{};
};

class CpuStream {
public:
    /// Returns once the work that other threads have under way has ended.
    void wait() { Lock const lock{mutex_}; }

    /// Runs `action` after the work that other threads have under way, or records a copy of it.
    template <class Action>
    Problem inOrder(Action const& action) {
        auto const step = [action](CpuStream&) {
            action();
            return Problem{};
        };
        Lock const lock{mutex_};
        if (!recorded_)
            return step(*this);
        recorded_->add(step);
        return {};
    }

    Problem start(CpuFunction const& function, Shape const& shape, void** parameters, bool cooperative) {
        Lock const lock{mutex_};
        if (!recorded_)
            return run(function, shape, parameters, cooperative);
        recorded_->add([function, shape, cooperative, kept = KeptParameters{*function.kernel, parameters}](
                           CpuStream& stream) mutable { return stream.run(function, shape, kept.get(), cooperative); });
        return {};
    }

    void beginCapture() { recorded_.reset(new CpuGraph); }
    CpuGraph* endCapture() { return recorded_.release(); }

    Problem replay(CpuGraph& graph) {
        Lock const lock{mutex_};
        return graph.replay(*this);
    }

    static int blocksPerMultiprocessor(CpuFunction const& function, int threads, Index dynamicBytes) {
        KernelAttributes const attributes{.staticSharedBytes = function.kernel->staticSharedBytes};
        return occupancy(*function.device, attributes, threads, dynamicBytes).blocksPerMultiprocessor;
    }

private:
    Problem run(CpuFunction const& function, Shape const& shape, void** parameters, bool cooperative) {
        CpuLaunch launch{function, shape, parameters, seed_};
        Index const residentBlocks = function.device->allotment.maxResidentThreads / launch.threads;
        Index const perMultiprocessor = blocksPerMultiprocessor(function, launch.threads, shape.dynamicSharedBytes);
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
        static Mutex largeGrid;
        Lock const turn{largeGrid, gridThreads > maxBlockThreads};
        ThreadPool::get().run(launch, workers, kit_);
        return launch.problem();
    }

    // Enough grabs to even out slow workers, and few enough that the shared counter costs nothing.
    static constexpr Index grabsPerWorker = 16;
    static constexpr Index mostBlocksPerGrab = 1024;

    Index const seed_ = environmentNumber("SURI_SCHEDULE", {0, maxIndex}, noSeed);
    // An order can be repeated only on one thread. Under ThreadSanitizer each worker has dozens of fibers at least.
    Index const mostWorkers_ = seed_ != noSeed ? 1 : underTsan() ? 8 : maxIndex;
    Mutex mutex_;
    Owned<CpuGraph> recorded_;
    WorkerKit kit_;
    SharedArea gridArrivals_;
};

} // namespace suri::detail
