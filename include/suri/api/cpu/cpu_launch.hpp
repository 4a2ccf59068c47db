// What the workers of one launch on the CPU share: the blocks still to run, the grid barrier, the first error.
#pragma once

#include <suri/api/cpu/resident_block.hpp>
#include <suri/api/cpu/signal.hpp>
#include <suri/plan/validate.hpp>

namespace suri::detail {

class Worker;

/// How a graph copies one parameter. Bytes will not do, since nvcc's lambdas own memory on the host.
struct ParameterType {
    void* (*clone)(void const*);
    void (*destroy)(void*);
};

template <class T>
void* cloneParameter(void const* from) {
    return new T(*static_cast<T const*>(from));
}

template <class T>
void destroyParameter(void* copy) {
    delete static_cast<T*>(copy);
}

template <class T>
inline constexpr ParameterType parameterTypeOf{cloneParameter<T>, destroyParameter<T>};

/// A kernel as compiled for the CPU.
struct CpuKernel {
    /// Runs on each fiber, for the whole launch.
    void (*runThreads)(Worker&);

    /// Says what `Shared` and each array need, given the launch's Config. Returns how many there are.
    int (*sharedNeeds)(void const* config, SharedArea::Need* needs);

    int rank;
    int fixedThreads;
    Index staticSharedBytes;
    ParameterType const* parameterTypes;
    int parameterCount;
};

/// A kernel on one CPU device.
struct CpuFunction {
    CpuKernel const* kernel = nullptr;
    DeviceProperties const* device = nullptr;
    std::string_view name;
};

inline constexpr Index noSeed = -1;

struct BlockRange {
    Index next = 0;
    Index end = 0;
};

class CpuLaunch {
public:
    CpuLaunch(CpuFunction const& loaded, Shape const& launchShape, void** launchParameters, Index scheduleSeed)
        : function{loaded}, shape{launchShape}, parameters{launchParameters}, seed{scheduleSeed},
          blocks{shape.blocks.product()}, threads{static_cast<int>(shape.threads.product())},
          warpWidth{loaded.device->warpWidth}, contiguous{!loaded.device->simulated},
          sharedAreas{loaded.kernel->sharedNeeds(parameters[1], sharedNeeds)} {}

    CpuFunction const& function;
    Shape const shape;
    void** const parameters;
    Index const seed;
    Index const blocks;
    int const threads;
    int const warpWidth;
    bool const contiguous; ///< Whether `each` gives a thread one run of indices, rather than a GPU's.
    SharedArea::Need sharedNeeds[maxSharedAreas] = {};
    int const sharedAreas;

    /// Set for a cooperative launch only: a slot for every thread of the grid.
    Arrival** gridArrivals = nullptr;
    char gridTokens[2] = {}; ///< As in Barrier.

    Index maxActiveBlocks = 0;
    Index blocksPerGrab = 1;

    bool cooperative() const { return gridArrivals != nullptr; }

    /// Says how many workers have the launch. Those of a cooperative one wait for that, to split the grid.
    void start(int workers) {
        absent_ = workers;
        workers_ = workers;
        signal_.notify();
    }

    /// A cooperative launch's blocks for the calling worker.
    BlockRange takeShare() {
        signal_.waitUntil([this] { return workers_ != 0; });
        Index const worker = nextBlock_.addRelaxed(1);
        return {blocks * worker / workers_, blocks * (worker + 1) / workers_};
    }

    /// The next few blocks of an ordinary launch; none at its end.
    BlockRange grab() {
        Index const first = nextBlock_.addRelaxed(blocksPerGrab);
        return {first, suri::min(first + blocksPerGrab, blocks)};
    }

    /// Asks to make one more block resident beside a worker's first. `dropExtraBlock` undoes a yes.
    bool addExtraBlock() {
        if (extraBlocks_.addRelaxed(1) < maxActiveBlocks - 1)
            return true;
        dropExtraBlock();
        return false;
    }

    void dropExtraBlock() { extraBlocks_.addRelaxed(-1); }

    /// Waits until every worker's blocks are at a grid barrier or have ended. The last to come runs `conclude`.
    template <class Conclude>
    void meetWorkers(Conclude const& conclude) {
        int const round = round_;
        if (absent_.add(-1) != 1)
            return signal_.waitUntil([this, round] { return round_ != round || failed_; });
        conclude();
        absent_ = int{workers_};
        round_.add(1);
        signal_.notify();
    }

    bool failed() const { return failed_.loadRelaxed(); }

    /// Ends the launch. Only the first error is kept.
    [[gnu::cold]] void fail(ErrorKind kind, std::initializer_list<Piece> what) {
        char const* verb = kind == ErrorKind::divergence ? " diverged on " : " faulted on ";
        Error const error{kind, join({function.name, verb, function.device->name, ": ", join(what)})};
        if (!failed_.exchange(true))
            problem_ = error;
        signal_.notify();
    }

    /// To be read once all workers are done.
    Problem const& problem() const { return problem_; }

private:
    Problem problem_;
    Atomic<bool> failed_{false};

    // Written during the launch, so kept off the cache lines that kernels read.
    alignas(64) Atomic<Index> nextBlock_{0};
    Atomic<Index> extraBlocks_{0};
    Atomic<int> workers_{0};
    Atomic<int> absent_{0};
    Atomic<int> round_{0};
    Signal signal_;
};

} // namespace suri::detail
