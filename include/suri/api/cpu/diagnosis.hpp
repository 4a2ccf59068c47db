// The words for what went wrong in a kernel on the CPU.
#pragma once

#include <suri/api/cpu/cpu_launch.hpp>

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
    return join({"thread ", describeIndex(launch, static_cast<int>(fiber.rank), launch.shape.threads), " of block ",
                 describeIndex(launch, fiber.block->rank, launch.shape.blocks)});
}

/// What a thread or block is doing: it waits at `arrival` of the named group, or has returned.
struct Whereabouts {
    char const* group = nullptr;
    Arrival const* arrival = nullptr;

    bool operator==(Whereabouts const& other) const {
        if (arrival == nullptr || other.arrival == nullptr)
            return arrival == other.arrival;
        return std::strcmp(group, other.group) == 0 && arrival->samePlaceAs(*other.arrival);
    }
};

/// "threads 0-31 wait at block.sync (a.cpp:7); threads 32-63 have returned"
inline std::string describeCrowd(char const* noun, Index size, Callback<Whereabouts, Index> whereaboutsOf) {
    constexpr int mostRuns = 8;
    std::string result;
    int runs = 0;
    for (Index first = 0, end = 0; first < size; first = end) {
        if (++runs > mostRuns)
            return result + "; and so on";
        Whereabouts const now = whereaboutsOf(first);
        end = first + 1;
        while (end < size && whereaboutsOf(end) == now)
            ++end;
        bool const one = end == first + 1;
        result += join({first == 0 ? "" : "; ", noun, one ? " " : "s ", first, one ? "" : join({"-", end - 1})});
        if (now.arrival == nullptr)
            result += one ? " has returned" : " have returned";
        else
            result += join({one ? " waits at " : " wait at ", now.group, ".", now.arrival->what, " (",
                            now.arrival->where.file, ":", now.arrival->where.line, ")"});
    }
    return result;
}

inline constexpr char const* divergenceRule = ". Every thread of a group must reach the same barrier or collective.";

/// For a block none of whose threads can go on.
[[gnu::cold]] inline void reportDivergence(CpuLaunch& launch, ResidentBlock const& block) {
    char const* groups[maxBlockThreads] = {};
    auto const mark = [&](Barrier const& barrier, char const* group) {
        for (Fiber const* fiber = barrier.waiting.front(); fiber != nullptr; fiber = fiber->next)
            groups[static_cast<int>(fiber->rank)] = group;
    };
    for (Barrier const& warp : block.warps)
        mark(warp, "warp");
    mark(block.block, "block");
    mark(block.grid, "grid");
    auto const whereaboutsOf = [&](Index rank) {
        return groups[rank] == nullptr ? Whereabouts{} : Whereabouts{groups[rank], block.arrivals[rank]};
    };
    launch.fail(ErrorKind::divergence, {"in block ", describeIndex(launch, block.rank, launch.shape.blocks), ", ",
                                        describeCrowd("thread", launch.threads, whereaboutsOf), divergenceRule});
}

/// Once every block of a cooperative grid waits or has ended.
inline Whereabouts whereaboutsOfBlock(CpuLaunch const& launch, Index block) {
    return {"grid", launch.gridArrivals[block * launch.threads]};
}

[[gnu::cold]] inline void reportGridDivergence(CpuLaunch& launch) {
    auto const whereaboutsOf = [&](Index block) { return whereaboutsOfBlock(launch, block); };
    launch.fail(ErrorKind::divergence,
                {"all threads of ", describeCrowd("block", launch.blocks, whereaboutsOf), divergenceRule});
}

[[gnu::cold]] inline void reportBadAddress(CpuLaunch& launch, Fiber const& fiber, void const* address) {
    auto const below = reinterpret_cast<std::size_t>(fiber.stackBottom) - reinterpret_cast<std::size_t>(address);
    if (below >= 1 && below <= FiberPool::guardBytes) {
        auto const kib = static_cast<Index>(FiberPool::get().stackBytes() / 1024);
        return launch.fail(ErrorKind::kernelFault, {describeThread(launch, fiber), " overflowed its stack of ", kib,
                                                    " KiB. Set SURI_STACK to more, as in SURI_STACK=", kib * 4, "K."});
    }
    char digits[32];
    std::snprintf(digits, sizeof digits, "0x%lx", reinterpret_cast<unsigned long>(address));
    launch.fail(ErrorKind::kernelFault, {describeThread(launch, fiber), " touched the bad address ", digits,
                                         ". SURI_CHECKED or AddressSanitizer finds the line."});
}

} // namespace suri::detail
