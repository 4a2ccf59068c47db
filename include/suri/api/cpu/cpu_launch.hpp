// What the workers of one launch on the CPU share: the blocks still to run, the grid barrier, the first error.
#pragma once

#include <suri/api/cpu/scheduler.hpp>
#include <suri/api/cpu/signal.hpp>
#include <suri/support/problem.hpp>

#include <atomic>
#include <bit>

#include <cfenv>

namespace suri::detail {

inline constexpr Index noSeed = -1;

struct BlockRange {
    Index next = 0;
    Index end = 0;
};

class CpuLaunch : public CpuGrid {
public:
    CpuLaunch(CpuFunction const& loaded, LaunchConfig const& launchConfig, void** launchParameters, Index scheduleSeed)
        : CpuGrid{launchConfig,
                  launchParameters,
                  launchConfig.blocks.product(),
                  static_cast<int>(launchConfig.threads.product()),
                  loaded.device->warpWidth,
                  !loaded.device->simulated},
          function{loaded}, seed{scheduleSeed}, sharedAreas{loaded.kernel->sharedNeeds(parameters[1], sharedNeeds)} {
        fegetmode(&floatingPointMode);
    }

    CpuFunction const& function;
    Index const seed;
    SharedArea::Need sharedNeeds[maxSharedAreas] = {};
    int const sharedAreas;
    femode_t floatingPointMode{}; ///< The launching thread's rounding and traps, which all workers take on.

    /// Set for a cooperative launch only: a slot for every thread of the grid.
    Arrival** gridArrivals = nullptr;
    char gridTokens[2] = {}; ///< As in Barrier.

    Index maxActiveBlocks = 0;
    Index blocksPerGrab = 1;

    /// Unless 0, each of so many workers first takes the blocks of its own index, as it did in the launch before, and
    /// so finds their memory in its cache. There are then at most `maxAffinityBlocks`.
    int affinityWorkers = 0;
    static constexpr Index maxAffinityBlocks = 256;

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
        Index const worker = nextBlock_.fetch_add(1, std::memory_order_relaxed);
        return {blocks * worker / workers_, blocks * (worker + 1) / workers_};
    }

    /// The next few blocks of an ordinary launch, for a worker that has done the `last` ones; none at its end.
    BlockRange grab(int worker, BlockRange const& last) {
        if (affinityWorkers > 0)
            return grabByAffinity(worker, last);
        if (last.end >= blocks)
            return last;
        Index const first = nextBlock_.fetch_add(blocksPerGrab, std::memory_order_relaxed);
        return {first, suri::min(first + blocksPerGrab, blocks)};
    }

    /// Asks to make one more block resident beside a worker's first. `dropExtraBlock` undoes a yes.
    bool addExtraBlock() {
        if (extraBlocks_.fetch_add(1, std::memory_order_relaxed) < maxActiveBlocks - 1)
            return true;
        dropExtraBlock();
        return false;
    }

    void dropExtraBlock() { extraBlocks_.fetch_add(-1, std::memory_order_relaxed); }

    /// Waits until every worker's blocks are at a grid barrier or have ended. The last to come runs `conclude`.
    template <class Conclude>
    void meetWorkers(Conclude const& conclude) {
        int const round = round_;
        if (absent_.fetch_add(-1) != 1)
            return signal_.waitUntil([this, round] { return round_ != round || failed_; });
        conclude();
        absent_ = int{workers_};
        round_.fetch_add(1);
        signal_.notify();
    }

    bool failed() const { return failed_.load(std::memory_order_relaxed); }

    /// Ends the launch. Only the first error is kept.
    [[gnu::cold]] void fail(ErrorKind kind, FormatArgs what) {
        char const* verb = kind == ErrorKind::divergence ? " diverged on " : " faulted on ";
        Error const error{kind, join({function.name, verb, function.device->name, ": ", join(what)})};
        if (!failed_.exchange(true))
            problem_ = error;
        signal_.notify();
    }

    /// To be read once all workers are done.
    Problem const& problem() const { return problem_; }

private:
    /// The worker's own first block, its second, and then the lowest that are left.
    BlockRange grabByAffinity(int worker, BlockRange const& last) {
        Index const own = last.end == 0 ? worker : last.end == worker + 1 ? worker + affinityWorkers : blocks;
        if (own < blocks && take(own))
            return {own, own + 1};
        for (Index block = 0; block < blocks;) {
            int const skipped = std::countr_one(taken_[block / 64].load(std::memory_order_relaxed) >> block % 64);
            if (skipped == 0 && take(block))
                return {block, block + 1};
            block += skipped;
        }
        return {blocks, blocks};
    }

    bool take(Index block) {
        unsigned long const bit = 1UL << block % 64;
        return (taken_[block / 64].fetch_or(bit, std::memory_order_relaxed) & bit) == 0;
    }

    Problem problem_;
    std::atomic<bool> failed_{false};

    // Written during the launch, so kept off the cache lines that kernels read.
    alignas(64) std::atomic<Index> nextBlock_{0};
    std::atomic<unsigned long> taken_[maxAffinityBlocks / 64]{};
    std::atomic<Index> extraBlocks_{0};
    std::atomic<int> workers_{0};
    std::atomic<int> absent_{0};
    std::atomic<int> round_{0};
    Signal signal_;
};

} // namespace suri::detail
