// The words for what went wrong in a kernel on the CPU.
#pragma once

#include <suri/api/api.hpp>
#include <suri/api/cpu/cpu_launch.hpp>
#include <suri/api/cpu/fiber_pool.hpp>
#include <suri/support/linkage.hpp>

#include <bit>
#include <vector>

SURI_DETAIL_BEGIN_QUICK_TO_COMPILE

namespace suri::detail {

/// "7", or for a launch of higher rank "7 (1, 3)".
inline std::string describeIndex(CpuLaunch const& launch, Index rank, Vec<3> const& extent) {
    int const axes = launch.function.kernel->rank;
    Vec<3> const index = delinearize(rank, extent);
    if (axes == 1)
        return join({rank});
    return join({rank, " (", axes == 3 ? join({index[0], ", "}) : "", index[1], ", ", index[2], ")"});
}

inline std::string describeThread(CpuLaunch const& launch, Fiber const& fiber) {
    return join({"thread ", describeIndex(launch, static_cast<int>(fiber.rank), launch.config.threads), " of block ",
                 describeIndex(launch, fiber.block->rank, launch.config.blocks)});
}

/// What a thread or block is doing: it waits at `arrival` of the named group, spins, or has returned.
struct WaitState {
    char const* group = nullptr;
    Arrival const* arrival = nullptr;
    bool spins = false;

    bool operator==(WaitState const& other) const {
        if (arrival == nullptr || other.arrival == nullptr)
            return arrival == other.arrival && spins == other.spins;
        return std::strcmp(group, other.group) == 0 && arrival->samePlaceAs(*other.arrival);
    }
};

/// "threads 0-31 wait at block.sync (a.cpp:7); threads 32-63 have returned"
[[gnu::cold]] inline std::string describeStates(char const* noun, std::vector<WaitState> const& states) {
    auto const size = static_cast<Index>(states.size());
    constexpr int mostRuns = 8;
    std::string result;
    int runs = 0;
    for (Index first = 0, end = 0; first < size; first = end) {
        if (++runs > mostRuns)
            return join({result, "; and so on"});
        WaitState const now = states[first];
        end = first + 1;
        while (end < size && states[end] == now)
            ++end;
        bool const one = end == first + 1;
        result += join({first == 0 ? "" : "; ", noun, one ? " " : "s ", first, one ? "" : join({"-", end - 1})});
        if (now.spins)
            result += one ? " spins on an atomic" : " spin on an atomic";
        else if (now.arrival == nullptr)
            result += one ? " has returned" : " have returned";
        else
            result += join({one ? " waits at " : " wait at ", now.group, ".", now.arrival->what, " (",
                            now.arrival->where.file, ":", now.arrival->where.line, ")"});
    }
    return result;
}

inline constexpr char const* divergenceRule = ". Every thread of a group must reach the same barrier or collective.";

inline PartArrival const& partArrivalOf(ResidentBlock const& block, int rank) {
    return *static_cast<PartArrival const*>(block.arrivals[rank]);
}

/// Whether a barrier of `block` would stay shut even if all that spin came to it. No thread may be ready to run.
[[gnu::cold]] inline bool hasDiverged(CpuLaunch const& launch, ResidentBlock const& block, FiberList const& spinning) {
    LaneMask spinners[maxBlockThreads / minWarpSize] = {};
    for (Fiber const* fiber = spinning.front(); fiber != nullptr; fiber = fiber->next)
        if (auto const rank = static_cast<int>(fiber->rank); fiber->block == &block)
            spinners[rank / launch.warpWidth] |= LaneMask{1} << rank % launch.warpWidth;

    int mayCome = 0;
    for (int warp = 0; warp * launch.warpWidth < launch.threads; ++warp) {
        LaneMask const inParts = block.waitingInParts[warp];
        LaneMask const mayMove = spinners[warp] != 0 ? spinners[warp] | inParts : 0;
        for (LaneMask left = inParts; left != 0; left &= left - 1)
            if ((partArrivalOf(block, warp * launch.warpWidth + std::countr_zero(left)).lanes & ~mayMove) != 0)
                return true;
        int const lanes = suri::min(launch.warpWidth, launch.threads - warp * launch.warpWidth);
        int const waiting = block.warps[warp].count;
        if (waiting > 0 && waiting + std::popcount(mayMove) < lanes)
            return true;
        mayCome += waiting + std::popcount(mayMove);
    }
    int const waiting = suri::max(block.block.count, block.grid.count);
    return waiting > 0 && waiting + mayCome < launch.threads;
}

/// For a block whose threads all wait, spin or have returned.
[[gnu::cold]] inline void reportDivergence(CpuLaunch& launch, ResidentBlock const& block, FiberList const& spinning) {
    std::vector<WaitState> states(launch.threads);
    for (Fiber const* fiber = spinning.front(); fiber != nullptr; fiber = fiber->next)
        if (fiber->block == &block)
            states[static_cast<int>(fiber->rank)].spins = true;
    auto const mark = [&states, &block](Barrier const& barrier, char const* group) {
        for (Fiber const* fiber = barrier.waiting.front(); fiber != nullptr; fiber = fiber->next)
            states[static_cast<int>(fiber->rank)] = {group, block.arrivals[static_cast<int>(fiber->rank)]};
    };
    for (Barrier const& warp : block.warps)
        mark(warp, "warp");
    for (int rank = 0; rank < launch.threads; ++rank)
        if ((block.waitingInParts[rank / launch.warpWidth] >> rank % launch.warpWidth & 1) != 0)
            states[rank] = {partArrivalOf(block, rank).group, block.arrivals[rank]};
    mark(block.block, "block");
    mark(block.grid, "grid");
    launch.fail(ErrorKind::divergence, {"in block ", describeIndex(launch, block.rank, launch.config.blocks), ", ",
                                        describeStates("thread", states), divergenceRule});
}

/// Once every block of a cooperative grid waits or has ended.
inline WaitState waitStateOfBlock(CpuLaunch const& launch, Index block) {
    return {"grid", launch.gridArrivals[block * launch.threads]};
}

[[gnu::cold]] inline void reportGridDivergence(CpuLaunch& launch) {
    std::vector<WaitState> states(launch.blocks);
    for (Index block = 0; block < launch.blocks; ++block)
        states[block] = waitStateOfBlock(launch, block);
    launch.fail(ErrorKind::divergence,
                {describeStates("block", states), ", each with all its threads", divergenceRule});
}

/// A signal does not trust `fiber.rank`: the compiler may keep that in a register while the fiber's loop runs.
inline std::string describeSuspects(CpuLaunch const& launch, Fiber const& stopped) {
    Fiber fiber = stopped;
    int const first = static_cast<int>(fiber.first);
    int const last = static_cast<int>(fiber.end) - 1;
    fiber.rank = fiber.first;
    if (first == last)
        return describeThread(launch, fiber);
    return join({"one of threads ", first, "-", last, " of block ",
                 describeIndex(launch, fiber.block->rank, launch.config.blocks)});
}

/// `fiber.rank` is at least the first of the fiber's loop, and nearly always the thread that runs.
[[gnu::cold]] inline void printSpin(CpuLaunch const& launch, Fiber const& fiber) {
    bool const last = static_cast<int>(fiber.rank) + 1 == static_cast<int>(fiber.end);
    std::fputs(join({"suri: in ", launch.function.name, " on ", launch.function.device->name, ", ",
                     describeThread(launch, fiber), last ? "" : ", or one after it,",
                     " seems to spin on a plain or volatile variable. On the CPU that keeps other threads from "
                     "running. Read it with suri::atomicLoad, which lets them.\n"})
                   .c_str(),
               stderr);
}

[[gnu::cold]] inline void printExit(CpuLaunch const& launch, int status) {
    std::fputs(
        join({"suri: ", launch.function.name, " called exit(", status, ") on ", launch.function.device->name, ".",
              status == 1 ? " Under nvcc a __device__ function does that on the CPU: mark it SURI_FN." : "", "\n"})
            .c_str(),
        stderr);
}

/// What a signal said of a kernel's thread.
struct Crash {
    Fiber const* fiber = nullptr;
    void const* address = nullptr;
    bool inDivision = false;
};

[[gnu::cold]] inline void reportCrash(CpuLaunch& launch, Crash const& crash) {
    Fiber const& fiber = *crash.fiber;
    void const* const address = crash.address;
    std::string const who = fiber.block != nullptr ? describeSuspects(launch, fiber) : "a thread";
    if (crash.inDivision)
        return launch.fail(ErrorKind::kernelFault, {who, " divided an integer by zero, or its least value by -1."});
    auto const below = reinterpret_cast<std::size_t>(fiber.stackBottom) - reinterpret_cast<std::size_t>(address);
    if (below >= 1 && below <= FiberPool::guardBytes) {
        auto const kib = static_cast<Index>(FiberPool::get().stackBytes() / 1024);
        return launch.fail(ErrorKind::kernelFault, {who, " overflowed its stack of ", kib,
                                                    " KiB. Set SURI_STACK to more, as in SURI_STACK=", kib * 4, "K."});
    }
    if (launch.function.device->simulated && isShielded(address))
        return launch.fail(ErrorKind::kernelFault,
                           {who, " touched host memory, which a GPU cannot reach, through a pointer or view in a "
                                 "struct or lambda. Use queue.upload or suri::allocPinned, and keep that buffer."});
    char digits[32];
    std::snprintf(digits, sizeof digits, "0x%lx", reinterpret_cast<unsigned long>(address));
    launch.fail(ErrorKind::kernelFault,
                {who, " touched the bad address ", digits,
                 ". SURI_CHECKED finds the index, AddressSanitizer the line, and SURI_SCHEDULE=0 the thread."});
}

} // namespace suri::detail

SURI_DETAIL_END_QUICK_TO_COMPILE
