// The blocks that one worker has resident, and the memory for them.
#pragma once

#include <suri/api/cpu/cpu_launch.hpp>
#include <suri/api/cpu/owned.hpp>
#include <suri/api/cpu/schedule.hpp>

namespace suri::detail {

/// What a host thread keeps from one launch to the next, so that a launch without barriers allocates nothing.
struct WorkerKit {
    WorkerKit() = default;
    WorkerKit(WorkerKit const&) = delete;
    WorkerKit& operator=(WorkerKit const&) = delete;
    ~WorkerKit() { pool.giveBack(fibers); }

    FiberPool& pool = FiberPool::get(); ///< Asked for here, so that a bad SURI_STACK is reported when a queue is made.
    FiberList fibers;
    Owned<ResidentBlock> block;
};

class Residence {
public:
    Residence(CpuLaunch& launch, WorkerKit& kit) : launch_{launch}, kit_{kit} {
        if (launch.seed != noSeed)
            schedule_.reset(new Schedule{launch.seed, launch.blocks});
        if (launch.cooperative())
            range_ = launch.takeShare();
    }

    Residence(Residence const&) = delete;
    Residence& operator=(Residence const&) = delete;

    /// Blocks are left only after a fault, in no state to be used again.
    ~Residence() {
        while (first_ != nullptr)
            delete swapIn(first_, first_->next);
    }

    /// The others follow by `next`.
    ResidentBlock* first() const { return first_; }

    Schedule* schedule() { return schedule_.get(); }

    /// Whether one block is resident, and this worker will run the next in any case.
    bool mayOverlap() const { return first_->next == nullptr && range_.next < range_.end; }

    /// Makes the next block resident. Null if there is none, or no room for it.
    ResidentBlock* admit() {
        if (range_.next >= range_.end && range_.end < launch_.blocks && !launch_.cooperative())
            range_ = launch_.grab();
        if (range_.next >= range_.end || (wouldBeExtra() && !launch_.addExtraBlock()))
            return nullptr;

        ResidentBlock* block = kit_.block ? kit_.block.release() : new ResidentBlock;
        block->next = swapIn(first_, block);
        Index const position = range_.next++;
        prepare(*block, schedule_ ? schedule_->blockAt(position) : position);
        return block;
    }

    /// For a block whose threads have all returned.
    void retire(ResidentBlock* block) {
        ResidentBlock** link = &first_;
        while (*link != block)
            link = &(*link)->next;
        *link = block->next;
        if (wouldBeExtra())
            launch_.dropExtraBlock();
        block->arrivals[0] = nullptr; // What tells the grid that this block has returned.

        // A sanitizer must see the next block's shared memory as new.
        if (underSanitizer())
            delete block;
        else
            kit_.block.reset(block);
    }

private:
    bool wouldBeExtra() const { return first_ != nullptr && !launch_.cooperative(); }

    void prepare(ResidentBlock& block, Index rank) {
        block.rank = rank;
        block.index = launch_.function.kernel->rank == 1 ? Vec{0, 0, rank} : delinearize(rank, launch_.shape.blocks);
        block.started = 0;
        block.finished = 0;
        block.grid.round = 0;
        block.arrivals = launch_.cooperative() ? launch_.gridArrivals + rank * launch_.threads : block.ownArrivals;
        for (int area = 0; area < launch_.sharedAreas; ++area) {
            block.shared[area].provide(launch_.sharedNeeds[area]);
            if (launch_.function.device->simulated)
                poison(block.shared[area].data(), launch_.sharedNeeds[area].bytes);
        }
        if (schedule_) {
            for (int thread = 0; thread < launch_.threads; ++thread)
                block.order[thread] = static_cast<short>(thread);
            schedule_->shuffle(block.order, launch_.threads);
        }
    }

    CpuLaunch& launch_;
    WorkerKit& kit_;
    ResidentBlock* first_ = nullptr;
    BlockRange range_;
    Owned<Schedule> schedule_;
};

} // namespace suri::detail
