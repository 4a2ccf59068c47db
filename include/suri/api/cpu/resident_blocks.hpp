// The blocks that one worker has resident, and the memory for them.
#pragma once

#include <suri/api/cpu/cpu_launch.hpp>
#include <suri/api/cpu/fiber_cache.hpp>
#include <suri/api/cpu/schedule.hpp>

#include <list>
#include <optional>

namespace suri::detail {

/// What a host thread keeps from one launch to the next, so that a launch without barriers allocates nothing.
struct WorkerCache {
    int workerIndex = 0; ///< 0 for a launching thread, and from 1 for the helpers.
    FiberCache fibers;
    std::list<ResidentBlock> block; ///< One at most.
};

class ResidentBlocks {
public:
    ResidentBlocks(CpuLaunch& launch, WorkerCache& cache) : launch_{launch}, cache_{cache} {
        if (launch.seed != noSeed)
            schedule_.emplace(launch.seed, launch.blocks);
        if (launch.cooperative())
            range_ = launch.takeShare();
    }

    /// The latest comes first. Blocks are left at the end only after a fault, in no state to be used again.
    auto begin() { return resident_.begin(); }
    auto end() { return resident_.end(); }

    Schedule* schedule() { return schedule_ ? &*schedule_ : nullptr; }

    /// Whether one block is resident, and this worker will run the next in any case.
    bool mayOverlap() const { return resident_.size() == 1 && range_.next < range_.end; }

    /// Makes the next block resident. Null if there is none, or no room for it.
    ResidentBlock* admit() {
        if (range_.next >= range_.end && !launch_.cooperative())
            range_ = launch_.grab(cache_.workerIndex, range_);
        if (range_.next >= range_.end || (wouldBeExtra() && !launch_.addExtraBlock()))
            return nullptr;

        if (cache_.block.empty())
            resident_.emplace_front();
        else
            resident_.splice(resident_.begin(), cache_.block);
        ResidentBlock* const block = &resident_.front();
        Index const position = range_.next++;
        prepare(*block, schedule_ ? schedule_->blockAt(position) : position);
        return block;
    }

    /// For a block whose threads have all returned.
    void retire(ResidentBlock* block) {
        auto place = resident_.begin();
        while (&*place != block)
            ++place;
        block->arrivals[0] = nullptr; // What tells the grid that this block has returned.
        // A sanitizer must see the next block's shared memory as new.
        if (underSanitizer() || !cache_.block.empty())
            resident_.erase(place);
        else
            cache_.block.splice(cache_.block.begin(), resident_, place);
        if (wouldBeExtra())
            launch_.dropExtraBlock();
    }

private:
    bool wouldBeExtra() const { return !resident_.empty() && !launch_.cooperative(); }

    void prepare(ResidentBlock& block, Index rank) {
        block.rank = rank;
        block.index = launch_.function.kernel->rank == 1 ? Vec{0, 0, rank} : delinearize(rank, launch_.config.blocks);
        block.started = 0;
        block.finished = 0;
        block.grid.round = 0;
        block.arrivals = launch_.cooperative() ? launch_.gridArrivals + rank * launch_.threads : block.ownArrivals;
        for (int area = 0; area < launch_.sharedAreas; ++area) {
            block.shared[area].provide(launch_.sharedNeeds[area]);
            if (launch_.function.device->simulated)
                poison(block.shared[area].data(), launch_.sharedNeeds[area].bytes);
        }
        if (auto* const construct = launch_.function.kernel->constructShared)
            construct(block.shared[launch_.sharedAreas - 1].data());
        if (schedule_) {
            for (int thread = 0; thread < launch_.threads; ++thread)
                block.order[thread] = static_cast<short>(thread);
            schedule_->shuffle(block.order, launch_.threads);
        }
    }

    CpuLaunch& launch_;
    WorkerCache& cache_;
    std::list<ResidentBlock> resident_;
    BlockRange range_;
    std::optional<Schedule> schedule_;
};

} // namespace suri::detail
