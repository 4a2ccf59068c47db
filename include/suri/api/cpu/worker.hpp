// The scheduler of one host thread in one launch.
//
// A block's threads run one after another on one fiber, in a plain loop. Only when a thread has to wait does it keep
// that fiber, and the loop goes on in another. So a kernel without barriers pays for no switch, and memory follows
// the threads that wait. Whichever fiber stops picks the next; there is no scheduling fiber in between.
#pragma once

#include <suri/api/cpu/diagnosis.hpp>
#include <suri/api/cpu/part_barrier.hpp>
#include <suri/api/cpu/resident_blocks.hpp>
#include <suri/api/cpu/switcher.hpp>

#include <utility>

namespace suri::detail {

class Worker final : public Switcher {
public:
    Worker(CpuLaunch& launch, WorkerCache& cache)
        : Switcher{launch, cache.fibers}, launch_{launch}, threads_{launch.threads}, blocks_{launch, cache},
          schedule_{blocks_.schedule()}, fibersBeforeReuse_{underTsan() ? suri::max(2 * threads_ + 1, 65) : 0} {}

    /// Runs blocks until none is left for this worker, or the launch has failed.
    void run() {
        setRunning(this);
        enterScheduler();
        Fiber* next = home();
        reportExceptions([this, &next] { next = pickNext(); });
        leaveSchedulerFor(next);
        if (crash_.fiber != nullptr)
            reportCrash(launch_, crash_);
        collectFibers();
        setRunning(nullptr);
    }

    void fault(FormatArgs what, SourceLine where) override {
        enterScheduler();
        launch_.fail(ErrorKind::kernelFault, {"in ", describeThread(launch_, fiber()), ", ", join(what), " (",
                                              where.file, ":", where.line, ")."});
        leaveSchedulerFor(home());
    }

    /// From the handler of a signal: leaves for home, unless that is where the signal came from.
    void crash(void const* address, bool inDivision) {
        if (&fiber() == home())
            return;
        crash_ = {&fiber(), address, inDivision};
        switchTo(home());
    }

    /// It stays the same while the same threads run.
    Index place() const {
        Fiber const& self = fiber();
        return self.block == nullptr ? -1 : self.block->rank * maxBlockThreads + static_cast<int>(self.first);
    }

    /// From the handler of a signal. A launch's only thread keeps no other from running.
    void reportSpin() {
        if (fiber().block != nullptr && launch_.blocks * threads_ > 1)
            printSpin(launch_, fiber());
    }

    void reportExit(int status) const { printExit(launch_, status); }

private:
    /// Rounds in which every thread only spun, before another block is let in for them to hear from.
    static constexpr int roundsBeforeAdmitting = 16;

    void setRunning(RunningKernel* worker) const {
        runningKernel = worker;
        insideQueuedWork = worker != nullptr;
        launch_.function.kernel->setRunning(worker);
    }

    /// Unobserved, since ThreadSanitizer orders a new fiber after the launch's start only from `resumed` on.
    SURI_DETAIL_UNOBSERVED static void fiberMain(Transfer from) {
        auto& self = *static_cast<Worker*>(runningKernel);
        self.resumed(from);
        raiseStickyFlags();
        self.reportExceptions([&self] { self.launch_.function.kernel->runThreads(self); });
        self.leaveSchedulerFor(self.home());
    }

    template <class Action>
    void reportExceptions(Action const& action) {
        try {
            action();
        } catch (std::exception const& exception) {
            enterScheduler();
            auto const* own = dynamic_cast<Error const*>(&exception);
            if (own != nullptr && own->kind() == ErrorKind::outOfMemory)
                launch_.fail(ErrorKind::outOfMemory, {own->what()});
            else
                failByException(exception.what());
        } catch (...) {
            enterScheduler();
            failByException("of an unknown type");
        }
    }

    void failByException(char const* what) {
        std::string const who = fiber().block != nullptr ? describeThread(launch_, fiber()) : "the launch";
        launch_.fail(ErrorKind::kernelFault, {who, " threw an exception: ", what});
    }

    void yield() override {
        enterScheduler();
        keepOnlyThisThread(fiber());
        spinning_.push(&fiber());
        leaveSchedulerFor(pickNext());
    }

    template <Level level>
    Barrier& barrierOf(Fiber const& self) const {
        if constexpr (level == Level::warp)
            return self.block->warps[static_cast<int>(self.rank) >> (launch_.warpWidth == 64 ? 6 : 5)];
        else
            return level == Level::block ? self.block->block : self.block->grid;
    }

    Fiber* arriveInWarp(Arrival& arrival) override { return arrive<Level::warp>(arrival); }
    Fiber* arriveInBlock(Arrival& arrival) override { return arrive<Level::block>(arrival); }
    Fiber* arriveInGrid(Arrival& arrival) override { return arrive<Level::grid>(arrival); }

    void meetSanitized(Level level, Arrival& arrival) override {
        if (level == Level::warp)
            meetSanitizedAt<Level::warp>(arrival);
        else if (level == Level::block)
            meetSanitizedAt<Level::block>(arrival);
        else
            meetSanitizedAt<Level::grid>(arrival);
    }

    void meetInPart(PartArrival& arrival) override {
        if (underTsan() && arrival.combine == nullptr) [[unlikely]]
            return syncPartUnderTsan(arrival);
        enterScheduler();
        leaveSchedulerFor(arriveInPart(arrival));
    }

    /// Each lane has a token. They meet twice, or a quick one's next release would leak back.
    [[gnu::cold]] void syncPartUnderTsan(PartArrival& arrival) {
        auto const rank = static_cast<int>(fiber().rank);
        Arrival** const tokens = fiber().block->ownArrivals;
        tsanRelease(tokens + rank);
        for (LaneMask left : {arrival.lanes, LaneMask{0}}) {
            enterScheduler();
            leaveSchedulerFor(arriveInPart(arrival));
            for (; left != 0; left &= left - 1)
                tsanAcquire(tokens + (rank & -launch_.warpWidth) + std::countr_zero(left));
        }
    }

    Fiber* arriveInPart(PartArrival& arrival) {
        Fiber& self = fiber();
        auto const rank = static_cast<int>(self.rank);
        keepOnlyThisThread(self);
        arrival.fiber = &self;
        Arrival* group[maxWarpSize];
        int const size =
            PartBarrier{*self.block, rank, launch_.warpWidth}.arrive(rank & (launch_.warpWidth - 1), arrival, group);
        if (schedule_ != nullptr)
            schedule_->shuffle(group, size);
        for (int i = 0; i < size; ++i)
            ready_.push(static_cast<PartArrival*>(group[i])->fiber);
        return pickNext();
    }

    void* workspace(SharedArea::Need need) override {
        enterScheduler();
        SharedArea& area = fiber().block->workspace;
        area.provide(need);
        void* const memory = area.data();
        leaveSchedulerFor(&fiber());
        return memory;
    }

    void finishSanitized() override {
        enterScheduler();
        leaveSchedulerFor(finish());
    }

    template <Level level>
    [[gnu::cold]] void meetSanitizedAt(Arrival& arrival) {
        Barrier& barrier = barrierOf<level>(fiber());
        char* token = &(level == Level::grid ? launch_.gridTokens : barrier.tokens)[barrier.round];
        if (level == Level::warp && arrival.combine != nullptr)
            token = nullptr; // A shuffle orders no memory.
        tsanRelease(token);
        enterScheduler();
        leaveSchedulerFor(arrive<level>(arrival));
        tsanAcquire(token);
    }

    /// Returns the fiber to go on with. Like `finish` and `startThreads` it runs for every thread, so it leaves all
    /// that is rare to a function that it ends in, and has no registers to save.
    template <Level level>
    SURI_DETAIL_INLINE Fiber* arrive(Arrival& arrival) {
        Fiber& self = fiber();
        Barrier& barrier = barrierOf<level>(self);
        keepOnlyThisThread(self);
        self.block->arrivals[static_cast<int>(self.rank)] = &arrival;
        barrier.waiting.push(&self);
        if (barrier.count + 1 >= barrier.size || !arrival.plainlyAt(barrier.first)) [[unlikely]]
            return arriveFirstOrLast<level>(arrival);
        ++barrier.count;
        return pickNext();
    }

    template <Level level>
    [[gnu::noinline]] Fiber* arriveFirstOrLast(Arrival const& arrival) {
        Fiber const& self = fiber();
        Barrier& barrier = barrierOf<level>(self);
        int const first = level == Level::warp ? static_cast<int>(self.rank) & -launch_.warpWidth : 0;
        if (barrier.size == 0) {
            barrier.first = arrival;
            barrier.size = level == Level::warp ? suri::min(launch_.warpWidth, threads_ - first) : threads_;
        }
        // One that waits elsewhere is not counted, so the block comes to a halt and is reported as a whole.
        if (arrival.samePlaceAs(barrier.first))
            ++barrier.count;
        if (level != Level::grid && barrier.complete()) {
            if (arrival.combine != nullptr)
                arrival.combine(self.block->arrivals + first, barrier.size);
            release(barrier);
        }
        return pickNext();
    }

    Fiber* finish() override {
        Fiber& self = fiber();
        ResidentBlock& block = *self.block;
        block.finished += static_cast<int>(self.end) - static_cast<int>(self.first);
        if (block.finished == threads_ || oneByOne_ || !hasUnstartedThreads()) [[unlikely]]
            return finishSlowly();
        // Going on with a new thread saves the switch that starting it later would take.
        return assign(&self, filling_->started, threads_ - filling_->started);
    }

    [[gnu::noinline]] Fiber* finishSlowly() {
        ResidentBlock* block = std::exchange(fiber().block, nullptr);
        idle_.push(&fiber());
        if (block->finished == threads_) {
            if (filling_ == block)
                filling_ = nullptr;
            blocks_.retire(block);
        } else if (!oneByOne_ && blocks_.mayOverlap()) {
            // The fibers that this block frees one by one take up the threads of the next.
            if (ResidentBlock* next = blocks_.admit())
                filling_ = next;
        }
        return pickNext();
    }

    /// Before a thread waits: those before it in the fiber's loop have returned, and those after it go back.
    void keepOnlyThisThread(Fiber& self) {
        if (static_cast<int>(self.end) == static_cast<int>(self.first) + 1)
            return;
        int const rank = static_cast<int>(self.rank);
        self.block->finished += rank - static_cast<int>(self.first);
        self.first = self.rank;
        if (static_cast<int>(self.end) > rank + 1) {
            self.block->started = rank + 1;
            self.end = Rank{rank + 1};
        }
    }

    void release(Barrier& barrier) {
        if (schedule_ != nullptr) [[unlikely]]
            shuffle(barrier);
        barrier.count = 0;
        barrier.size = 0;
        barrier.round ^= 1;
        ready_.append(barrier.waiting);
    }

    [[gnu::noinline]] void shuffle(Barrier& barrier) {
        Fiber* fibers[maxBlockThreads];
        for (int i = 0; i < barrier.count; ++i)
            fibers[i] = barrier.waiting.pop();
        schedule_->shuffle(fibers, barrier.count);
        for (int i = 0; i < barrier.count; ++i)
            barrier.waiting.push(fibers[i]);
    }

    bool hasUnstartedThreads() const { return filling_ != nullptr && filling_->started < threads_; }

    /// Threads that were let go come before new ones: a warp runs as far ahead as it may, which keeps few fibers
    /// alive and shows up a missing barrier.
    SURI_DETAIL_INLINE Fiber* pickNext() {
        if (!ready_.empty())
            return ready_.popAndPrefetch();
        return hasUnstartedThreads() ? startThreads() : findWork();
    }

    SURI_DETAIL_INLINE Fiber* startThreads() {
        if (idle_.empty() || oneByOne_) [[unlikely]]
            return startThreadsSlowly();
        return assign(idle_.popAndPrefetch(), filling_->started, threads_ - filling_->started);
    }

    [[gnu::noinline]] Fiber* startThreadsSlowly() {
        // ThreadSanitizer sees no race between threads that shared a fiber. Two blocks' worth keeps neighbours apart.
        bool const reuse = !idle_.empty() && fibers_ >= fibersBeforeReuse_;
        Fiber* fiber = reuse ? idle_.pop() : launchFiber(fiberMain);
        fibers_ += reuse ? 0 : 1;
        int const first = schedule_ != nullptr ? filling_->order[filling_->started] : filling_->started;
        return assign(fiber, first, oneByOne_ ? 1 : threads_ - first);
    }

    Fiber* assign(Fiber* fiber, int first, int count) {
        filling_->started += count;
        fiber->block = filling_;
        fiber->first = fiber->rank = Rank{first};
        fiber->end = Rank{first + count};
        return fiber;
    }

    /// Every thread of every resident block has started, and none is ready.
    [[gnu::noinline]] Fiber* findWork() {
        while (!launch_.failed()) {
            bool const stuck = !spinning_.empty() && ++spinRounds_ % roundsBeforeAdmitting == 0;
            if (ResidentBlock const* block = spinning_.empty() || stuck ? divergedBlock() : nullptr) {
                reportDivergence(launch_, *block, spinning_);
                break;
            }
            if (spinning_.empty() || stuck || launch_.cooperative())
                if (ResidentBlock* block = blocks_.admit()) {
                    filling_ = block;
                    return startThreads();
                }
            if (stuck)
                sched_yield();
            ready_.append(spinning_);
            if (ready_.empty() && !(launch_.cooperative() && passGridBarrier()))
                break;
            if (!launch_.failed())
                return ready_.pop();
        }
        return home();
    }

    /// While threads spin it looks ever more seldom, which keeps honest waits cheap.
    ResidentBlock const* divergedBlock() {
        if (!spinning_.empty() && (spinRounds_ & (spinRounds_ - 1)) != 0)
            return nullptr;
        for (ResidentBlock const& block : blocks_)
            if (!block.grid.complete() && hasDiverged(launch_, block, spinning_))
                return &block;
        return nullptr;
    }

    /// All of this worker's blocks wait at a grid barrier or have returned. Says whether any goes on.
    bool passGridBarrier() {
        launch_.meetWorkers([this] { concludeGridBarrier(); });
        if (launch_.failed())
            return false;
        for (ResidentBlock& block : blocks_)
            release(block.grid);
        return !ready_.empty();
    }

    void concludeGridBarrier() {
        WaitState const first = waitStateOfBlock(launch_, 0);
        for (Index block = 1; block < launch_.blocks; ++block)
            if (waitStateOfBlock(launch_, block) != first)
                return reportGridDivergence(launch_);
        if (first.arrival != nullptr && first.arrival->combine != nullptr)
            first.arrival->combine(launch_.gridArrivals, launch_.blocks * threads_);
    }

    CpuLaunch& launch_;
    int const threads_;
    FiberList ready_;
    FiberList idle_;
    FiberList spinning_;
    ResidentBlock* filling_ = nullptr; ///< The one block that may have threads still to start.
    ResidentBlocks blocks_;
    Schedule* const schedule_;
    int const fibersBeforeReuse_;
    bool const oneByOne_ = schedule_ != nullptr || fibersBeforeReuse_ > 0; ///< Whether no fiber gets a loop.
    int fibers_ = 0;
    unsigned spinRounds_ = 0;
    Crash crash_;
};

} // namespace suri::detail
