// What ThreadSanitizer says of kernels on the CPU. The first argument names a kernel, and "mended" picks its twin.
// A race is always between `put` and `get`, so that a report must hold a line of each.

// case: a missing block barrier is reported
// on: tsan
// args: block
// exit: non-zero
// output: ThreadSanitizer: data race
// output: #0 .*put.*cpu_races.cpp:[0-9]+
// output: #0 .*get.*cpu_races.cpp:[0-9]+

// case: a shuffle does not stand in for a warp barrier
// on: tsan
// args: warp
// exit: non-zero
// output: #0 .*put.*cpu_races.cpp:[0-9]+
// output: #0 .*get.*cpu_races.cpp:[0-9]+

// case: a sub-warp's barrier does not stand in for a warp's
// on: tsan
// args: subwarp
// exit: non-zero
// output: #0 .*put.*cpu_races.cpp:[0-9]+
// output: #0 .*get.*cpu_races.cpp:[0-9]+

// case: a missing second barrier in a loop is reported
// on: tsan
// args: loop
// exit: non-zero
// output: #0 .*put.*cpu_races.cpp:[0-9]+
// output: #0 .*get.*cpu_races.cpp:[0-9]+

// case: a race between threads on global memory is reported
// on: tsan
// args: threads
// exit: non-zero
// output: #0 .*put.*cpu_races.cpp:[0-9]+
// output: #0 .*get.*cpu_races.cpp:[0-9]+

// case: a race between blocks is reported on one host thread
// on: tsan
// env: SURI_THREADS=1
// args: blocks
// exit: non-zero
// output: #0 .*put.*cpu_races.cpp:[0-9]+
// output: #0 .*get.*cpu_races.cpp:[0-9]+

// case: a race between blocks is reported after a reduction
// on: tsan
// env: SURI_THREADS=1 SURI_DEVICE=cpu:gfx942
// args: reduced
// exit: non-zero
// output: #0 .*put.*cpu_races.cpp:[0-9]+
// output: #0 .*get.*cpu_races.cpp:[0-9]+

// case: a block barrier does not stand in for a grid barrier
// on: tsan
// env: SURI_THREADS=3
// args: grid
// exit: non-zero
// output: #0 .*put.*cpu_races.cpp:[0-9]+
// output: #0 .*get.*cpu_races.cpp:[0-9]+

// case: a hand-over without fences is reported
// on: tsan
// args: fence
// exit: non-zero
// output: #0 .*put.*cpu_races.cpp:[0-9]+
// output: #0 .*get.*cpu_races.cpp:[0-9]+

// case: a race is still reported after failed launches
// on: tsan
// args: faults
// exit: non-zero
// output: #0 .*put.*cpu_races.cpp:[0-9]+
// output: #0 .*get.*cpu_races.cpp:[0-9]+

// case: a report holds no calls of earlier launches
// on: tsan
// env: SURI_THREADS=1
// args: later
// exit: non-zero
// output: #0 .*put.*cpu_races.cpp:[0-9]+
// output: #0 .*get.*cpu_races.cpp:[0-9]+
// not-output: #[5-9][0-9] .*fiberMain

// case: correct kernels are silent
// on: tsan
// env: SURI_THREADS=3
// args: all mended
// not-output: ThreadSanitizer

// case: correct kernels are silent in a shuffled order
// on: tsan
// env: SURI_SCHEDULE=5 SURI_DEVICE=cpu:gfx942
// args: all mended
// not-output: ThreadSanitizer

// case: the largest cooperative grid is within the sanitizer's limits
// on: tsan
// env: SURI_DEVICE=cpu:sm_90 SURI_MULTIPROCESSORS=132
// args: largest mended
// not-output: ThreadSanitizer

#include <suri/cooperative.hpp>
#include <suri/suri.hpp>

#include <cstdio>
#include <string_view>
#include <vector>

namespace {

using suri::Index;
using suri::View;
using Queue = suri::Queue<suri::Cpu>;

constexpr int threads = 64;

[[gnu::noinline]] void put(int& place, int value) {
    place = value;
}

[[gnu::noinline]] int get(int const volatile& place) {
    return place;
}

enum class Pattern { block, warp, subwarp, loop };

struct Exchange {
    struct Shared {
        int slots[threads];
    };

    void operator()(auto const& acc, Pattern pattern, bool mended) const {
        auto& slots = acc.shared().slots;
        int const rank = acc.block.rank();
        int const other = rank ^ (pattern == Pattern::warp ? 1 : pattern == Pattern::subwarp ? 4 : 32);
        for (int round = 0; round < (pattern == Pattern::loop ? 3 : 1); ++round) {
            put(slots[rank], rank + round);
            if (pattern == Pattern::warp && mended)
                acc.warp.sync();
            else if (pattern == Pattern::warp)
                acc.warp.shuffle(rank, 0);
            else if (pattern == Pattern::subwarp)
                mended ? suri::subwarp<8>(acc).sync() : suri::subwarp<4>(acc).sync();
            else if (pattern == Pattern::loop || mended)
                acc.block.sync();
            int const seen = get(slots[other]);
            SURI_ASSERT(seen == other + round || !mended);
            if (pattern == Pattern::loop && mended)
                acc.block.sync();
        }
    }
};

struct Count {
    void operator()(auto const& acc, View<int> total, bool reduces, bool mended) const {
        int const share = reduces ? acc.block.reduce(1) : 1;
        if (reduces && acc.block.rank() != 0)
            return;
        if (mended)
            suri::atomicAdd(total[0], share);
        else
            put(total[0], get(total[0]) + share);
    }
};

struct ExchangeInGrid {
    static constexpr bool cooperative = true;

    void operator()(auto const& acc, View<int> slots, bool mended) const {
        Index const other = (acc.grid.rank() + acc.block.size()) % acc.grid.size();
        for (int round = 0; round < 2; ++round) {
            put(slots[acc.grid.rank()], round);
            mended ? acc.grid.sync() : acc.block.sync();
            int const seen = get(slots[other]);
            SURI_ASSERT(seen == round || !mended);
            mended ? acc.grid.sync() : acc.block.sync();
        }
    }
};

/// The last block hands a value to the first.
struct HandOver {
    void operator()(auto const& acc, View<int> cells, bool fenced, suri::Order storing, suri::Order loading) const {
        if (acc.grid.rank() == acc.grid.size() - 1) {
            put(cells[1], 42);
            if (fenced)
                suri::fence();
            suri::atomicStore(cells[0], 1, storing);
        } else if (acc.grid.rank() == 0) {
            while (suri::atomicLoad(cells[0], loading) == 0) {
            }
            if (fenced)
                suri::fence();
            SURI_ASSERT(get(cells[1]) == 42);
        }
    }
};

struct Collectives {
    static constexpr bool cooperative = true;

    static void useAll(auto const& group) {
        Index const rank = group.rank();
        SURI_ASSERT(group.reduce(1) == group.size());
        SURI_ASSERT(group.inclusiveScan(1) == rank + 1);
        SURI_ASSERT(group.exclusiveScan(1, 0) == rank);
        SURI_ASSERT(group.broadcast(rank, 3) == 3);
        SURI_ASSERT(group.count(rank < 5) == 5);
    }

    void operator()(auto const& acc, View<int> slots) const {
        useAll(acc.warp);
        useAll(acc.block);
        put(slots[acc.grid.rank()], 7);
        useAll(acc.grid);
        SURI_ASSERT(get(slots[acc.grid.size() - 1 - acc.grid.rank()]) == 7);
        SURI_ASSERT(acc.warp.shuffleXor(acc.warp.rank(), 1) == (acc.warp.rank() ^ 1));
        SURI_ASSERT(acc.warp.ballot(acc.warp.rank() == 2) == 4);
    }
};

struct Fail {
    static constexpr bool cooperative = true;

    void operator()(auto const& acc, View<int> slots, bool asserts) const {
        put(slots[acc.grid.rank()], 1);
        acc.block.sync();
        SURI_ASSERT(!asserts || acc.grid.rank() != threads + 5);
        if (acc.grid.rank() != threads + 5)
            acc.grid.sync();
    }
};

auto zeros(Queue const& queue, Index size) {
    return queue.upload(std::vector<int>(static_cast<std::size_t>(size)));
}

void count(Queue const& queue, suri::WorkDiv<1> division, bool reduces, bool mended) {
    auto total = zeros(queue, 1);
    queue.launch(division, Count{}, total, reduces, mended);
    SURI_ASSERT(queue.download(total)[0] == division.blocks * division.threads || !mended);
}

void handOver(Queue const& queue, bool fenced, suri::Order storing, suri::Order loading) {
    auto cells = zeros(queue, 2);
    queue.launch(suri::WorkDiv{3, 8}, HandOver{}, cells, fenced, storing, loading);
}

void fail(Queue const& queue, View<int> slots, suri::ErrorKind kind) {
    queue.launch(suri::WorkDiv{3, threads}, Fail{}, slots, kind == suri::ErrorKind::kernelFault);
    try {
        queue.wait();
    } catch (suri::Error const& error) {
        SURI_ASSERT(error.kind() == kind);
        return;
    }
    SURI_ASSERT(false);
}

void run(Queue const& queue, std::string_view name, bool mended) {
    using suri::Order;
    auto const wanted = [name](std::string_view kernel) { return name == kernel || name == "all"; };
    suri::WorkDiv const division{3, threads};
    auto slots = zeros(queue, 1 << 16);

    if (wanted("faults")) {
        fail(queue, slots.view(), suri::ErrorKind::divergence);
        fail(queue, slots.view(), suri::ErrorKind::kernelFault);
    }
    for (int launch = 0; launch < 20 && wanted("later"); ++launch)
        count(queue, {5, threads}, true, true);
    if (wanted("block") || wanted("faults") || wanted("later"))
        queue.launch(division, Exchange{}, Pattern::block, mended);
    if (wanted("warp"))
        queue.launch(division, Exchange{}, Pattern::warp, mended);
    if (wanted("subwarp"))
        queue.launch(division, Exchange{}, Pattern::subwarp, mended);
    if (wanted("loop"))
        queue.launch(division, Exchange{}, Pattern::loop, mended);
    if (wanted("threads"))
        count(queue, {1, 2}, false, mended);
    if (wanted("blocks"))
        count(queue, {2, 1}, false, mended);
    if (wanted("reduced"))
        count(queue, {8, threads}, true, mended);
    if (wanted("grid"))
        queue.launch(division, ExchangeInGrid{}, slots, mended);
    if (wanted("fence"))
        handOver(queue, mended, Order::relaxed, Order::relaxed);
    if (name == "all") {
        handOver(queue, false, Order::release, Order::acquire);
        queue.launch(division, Collectives{}, slots);
    }
    if (name == "largest") {
        auto const plan = suri::plan(queue.device(), division, ExchangeInGrid{}, slots, mended);
        queue.launch(suri::WorkDiv{plan.maxActiveBlocks, threads}, ExchangeInGrid{}, slots, mended);
    }
    queue.wait();
}

} // namespace

int main(int argc, char** argv) try {
    suri::dispatch<suri::Cpu>([&](auto device) { run(Queue{device}, argc > 1 ? argv[1] : "", argc > 2); });
} catch (std::exception const& error) {
    std::puts(error.what());
    return 1;
}
