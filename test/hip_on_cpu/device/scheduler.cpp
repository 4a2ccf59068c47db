// Runs the waves of a few blocks in turn, each lane on a fiber.

#include "device/hostcall.hpp"
#include "device/wave.hpp"
#include "fail.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>
#include <thread>

namespace hip_on_cpu {
namespace {

namespace context = boost::context::detail;

/// Of an ordinary launch: enough for a block to wait for an earlier one, and to overtake it.
constexpr std::uint64_t residentBlocks = 3;

/// What the device library's grid barrier works on.
struct GridSync {
    std::uint64_t ofSeveralGrids[4]{};
    std::uint32_t arrivals[2]{};
    std::uint32_t blocks = 0;
};

struct Unmap {
    void operator()(std::byte* memory) const { munmap(memory, bytes); }
    std::size_t bytes = 0;
};

/// The calling thread's memory for stacks and LDS, with at least that many bytes.
std::byte* workspace(std::size_t bytes) {
    thread_local std::unique_ptr<std::byte, Unmap> memory{nullptr, Unmap{}};
    if (memory.get_deleter().bytes < bytes) {
        void* const pages =
            mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (pages == MAP_FAILED)
            fail("no address space for the stacks of a kernel");
        memory = {static_cast<std::byte*>(pages), Unmap{bytes}};
    }
    return memory.get();
}

Extent unflatten(std::uint64_t rank, Extent const& extent) {
    return {static_cast<std::uint32_t>(rank % extent[0]), static_cast<std::uint32_t>(rank / extent[0] % extent[1]),
            static_cast<std::uint32_t>(rank / extent[0] / extent[1])};
}

void forEachLane(Wave& wave, LaneMask mask, auto const& action) {
    for (; mask != 0; mask &= mask - 1)
        action(wave.lanes[std::countr_zero(mask)]);
}

void runLane() {
    Dispatch const& dispatch = *self->wave->block->dispatch;
    dispatch.kernel->code->run(dispatch.kernargs.data());
}

void stopRunning() {
    self->wave->running &= ~(LaneMask{1} << self->index);
}

void laneMain(context::transfer_t from) {
    self->context = from.fctx;
    runLane();
    stopRunning();
    self->wave->alive &= ~(LaneMask{1} << self->index);
    yield();
}

/// Starts the earliest instruction at which lanes wait.
void issue(Wave& wave) {
    unsigned site = ~0U;
    forEachLane(wave, wave.alive, [&](Lane const& lane) { site = std::min(site, lane.site); });
    wave.exec = wave.nonZero = 0;
    forEachLane(wave, wave.alive, [&](Lane& lane) {
        if (lane.site != site)
            return;
        wave.exec |= LaneMask{1} << lane.index;
        wave.nonZero |= LaneMask{lane.offer != 0} << lane.index;
        wave.offers[lane.index] = lane.offer;
        wave.atBarrier = std::exchange(lane.atBarrier, false);
    });
    wave.running = wave.exec;
}

/// Runs a wave until it has ended, is at a barrier, or has a lane that polls. Says whether it polls.
bool advance(Wave& wave) {
    while (wave.alive != 0 && !wave.atBarrier) {
        forEachLane(wave, wave.running, [](Lane& lane) {
            self = &lane;
            lane.context = context::jump_fcontext(lane.context, nullptr).fctx;
        });
        if (wave.running != 0)
            return true;
        issue(wave);
    }
    return false;
}

/// A place for one block at a time.
class Slot {
public:
    static std::size_t bytesFor(Dispatch const& dispatch) {
        return (ldsBytesOf(dispatch) / ldsAlignment + 1) * ldsAlignment +
               std::size_t{dispatch.threadCount()} * stackBytes;
    }

    Slot(Dispatch const& dispatch, ImplicitArgs const& implicitArgs, std::byte* memory)
        : block_{&dispatch, &implicitArgs, {}, memory, ldsBytesOf(dispatch), {}, {}},
          end_{memory + bytesFor(dispatch)} {
        unsigned const width = dispatch.waveWidth;
        unsigned const threads = dispatch.threadCount();
        block_.lanes.resize(threads);
        block_.waves.resize((threads + width - 1) / width);
        for (unsigned rank = 0; rank < threads; ++rank) {
            Wave& wave = block_.waves[rank / width];
            block_.lanes[rank] = {.wave = &wave, .index = rank % width, .thread = unflatten(rank, dispatch.threads)};
            if (rank % width == 0)
                wave = {&block_, std::span{block_.lanes}.subspan(rank, std::min(width, threads - rank)), width};
        }
    }

    bool isFree() const {
        return std::ranges::all_of(block_.waves, [](Wave const& wave) { return wave.alive == 0; });
    }

    void start(std::uint64_t rank) {
        block_.index = unflatten(rank, block_.dispatch->blocks);
        std::memset(block_.lds, garbageByte, block_.ldsBytes);
        bool const suspends = block_.dispatch->kernel->code->suspends != 0;
        std::byte* stack = end_;
        for (Lane& lane : block_.lanes) {
            if (suspends) {
                lane.context = context::make_fcontext(stack, stackBytes, laneMain);
                lane.wave->running = lane.wave->alive |= LaneMask{1} << lane.index;
                stack -= stackBytes - 320; // Stacks a power of two apart would share a few sets of the cache.
            } else {
                self = &lane;
                runLane();
            }
        }
    }

    /// Runs each wave to the next barrier, in either order, so that a missing one shows. Says whether a wave polls.
    bool takeTurn(bool backwards) {
        std::vector<Wave>& waves = block_.waves;
        bool polls = false;
        for (std::size_t i = 0; i < waves.size(); ++i)
            polls |= advance(waves[backwards ? waves.size() - 1 - i : i]);
        if (!polls)
            for (Wave& wave : waves)
                wave.atBarrier = false;
        return polls;
    }

private:
    static std::size_t ldsBytesOf(Dispatch const& dispatch) {
        return dispatch.kernel->code->dynamicLdsOffset + dispatch.dynamicLdsBytes;
    }

    Block block_;
    std::byte* end_;
};

} // namespace

void yield() {
    Lane& lane = *self;
    lane.context = context::jump_fcontext(lane.context, nullptr).fctx;
}

Wave const& meet(unsigned site, std::uint64_t offer) {
    Lane& lane = *self;
    lane.site = site;
    lane.offer = offer;
    stopRunning();
    yield();
    return *lane.wave;
}

void run(Dispatch const& dispatch) {
    std::uint64_t const blocks = dispatch.blockCount();
    GridSync gridSync{.blocks = static_cast<std::uint32_t>(blocks)};
    ImplicitArgs implicitArgs{.blocks = dispatch.blocks,
                              .threads = {},
                              .hostcallBuffer = dispatch.kernel->usesHostcall ? hostcallBuffer() : nullptr,
                              .gridSync = dispatch.cooperative ? &gridSync : nullptr};
    std::ranges::copy(dispatch.threads, implicitArgs.threads.begin());

    std::size_t const count = dispatch.cooperative ? blocks : std::min(blocks, residentBlocks);
    std::byte* const memory = workspace(count * Slot::bytesFor(dispatch));
    std::vector<std::unique_ptr<Slot>> slots(count);
    for (std::size_t i = 0; i < count; ++i)
        slots[i] = std::make_unique<Slot>(dispatch, implicitArgs, memory + i * Slot::bytesFor(dispatch));

    std::uint64_t started = 0;
    for (unsigned turn = 0; started < blocks || !std::ranges::all_of(slots, &Slot::isFree); ++turn) {
        for (auto const& slot : slots)
            if (started < blocks && slot->isFree())
                slot->start(started++);
        bool const backwards = std::popcount(turn) % 2 != 0; // In step with no loop of a kernel.
        bool allPoll = true;
        for (std::size_t i = 0; i < count; ++i)
            allPoll &= slots[backwards ? count - 1 - i : i]->takeTurn(backwards);
        if (dispatch.kernel->usesHostcall)
            serveHostcalls();
        if (allPoll)
            std::this_thread::yield();
    }
}

} // namespace hip_on_cpu
