// Each mistake that the CPU diagnoses, as a broken kernel and its mended twin.

#include "support/device.hpp"

#include <stdexcept>
#include <vector>

namespace cpu_diagnosis_test {

using suri::ErrorKind;
using suri::Index;
using suri::View;
using suri::WorkDiv;
using suri::test::mentions;
using Queue = suri::Queue<suri::Cpu>;

enum class Level { warp, block, grid };
enum class Mistake { none, returns, goesElsewhere };

/// The threads of the grid from `first` up to `end` make the mistake.
struct Stray {
    static constexpr bool cooperative = true;

    void operator()(auto const& acc, Level level, Mistake mistake, Index first, Index end, View<int> passed) const {
        Mistake const own = acc.grid.rank() >= first && acc.grid.rank() < end ? mistake : Mistake::none;
        if (level == Level::warp)
            meet(acc.warp, own);
        else if (level == Level::block)
            meet(acc.block, own);
        else
            meet(acc.grid, own);
        suri::atomicAdd(passed[0], 1);
    }

    static constexpr int line = __LINE__ + 4;

    static void meet(auto const& group, Mistake mistake) {
        if (mistake == Mistake::none)
            group.sync();
        if (mistake == Mistake::goesElsewhere)
            group.sync();
    }
};

/// Of the second sub-warp, or of the lanes that are odd, `lane` makes the mistake.
struct StrayInPart {
    void operator()(auto const& acc, bool peers, Mistake mistake, int lane) const {
        Mistake const own = acc.block.rank() == lane ? mistake : Mistake::none;
        if (peers)
            Stray::meet(acc.warp.peers(acc.warp.rank() % 2), own);
        else if (acc.block.rank() / 8 == 1)
            Stray::meet(suri::subwarp<8>(acc), own);
    }
};

struct FetchInSubwarp {
    void operator()(auto const& acc, Index source) const { suri::subwarp<8>(acc).shuffle(1, source); }
};

struct ReduceSome {
    static constexpr int line = __LINE__ + 4;

    void operator()(auto const& acc, int threads) const {
        if (acc.grid.block()[0] == 0 || acc.block.rank() < threads)
            SURI_ASSERT(acc.block.reduce(1) == acc.block.size());
    }
};

/// The first warp meets and then raises the flag that the second waits for.
struct MeetThenSignal {
    void operator()(auto const& acc, bool wholeBlock, int returning, View<int> flag) const {
        int const rank = acc.block.rank();
        if (rank == returning)
            return;
        if (rank >= 32) {
            while (suri::atomicLoad(flag[0]) == 0) {
            }
            return;
        }
        wholeBlock ? acc.block.sync() : acc.warp.sync();
        suri::atomicStore(flag[0], 1);
    }
};

struct Fetch {
    static constexpr int line = __LINE__ + 4;

    void operator()(auto const& acc, bool inWarp, Index source) const {
        int const rank = inWarp ? acc.warp.rank() : acc.block.rank();
        SURI_ASSERT((inWarp ? acc.warp.shuffle(rank, source) : acc.block.broadcast(rank, source)) == source);
    }
};

struct BroadcastOwnRank {
    void operator()(auto const& acc) const { acc.block.broadcast(1, acc.block.rank() / 5); }
};

struct Assert {
    static constexpr int line = __LINE__ + 4;

    void operator()(auto const& acc, Index failing) const {
        acc.block.sync();
        SURI_ASSERT(acc.grid.rank() != failing);
        acc.block.sync();
    }
};

struct CopyPack {
    static constexpr int line = __LINE__ + 3;

    void operator()(auto const&, View<int> values, Index from) const {
        auto const pack = suri::load<4>(values, from);
        suri::store(values, 0, pack);
    }
};

struct Throw {
    void operator()(auto const& acc, Index throwing, bool standard) const {
        acc.block.sync();
        if (acc.grid.rank() == throwing && standard)
            throw std::runtime_error{"no luck"};
        if (acc.grid.rank() == throwing)
            throw 1;
    }
};

std::string place(int line) {
    return "(" __FILE__ ":" + std::to_string(line) + ")";
}

suri::Error errorOfWait(Queue const& queue, ErrorKind kind) {
    auto const error = suri::test::errorOf([&] { queue.wait(); });
    INFO(error.what());
    CHECK(error.kind() == kind);
    return error;
}

/// Runs the broken kernel and then the mended one, in three blocks of 128 threads.
suri::Error divergenceOf(suri::Device<suri::Cpu> const& device, Level level, Mistake mistake, Index first, Index end) {
    Queue const queue{device};
    auto passed = queue.upload(std::vector{0});
    queue.launch(WorkDiv{3, 128}, Stray{}, level, mistake, first, end, passed);
    auto const error = errorOfWait(queue, ErrorKind::divergence);
    CHECK(mentions(error, "Stray diverged on " + device.properties().name));

    passed = queue.upload(std::vector{0});
    queue.launch(WorkDiv{3, 128}, Stray{}, level, Mistake::none, first, end, passed);
    CHECK(queue.download(passed)[0] == 3 * 128);
    return error;
}

TEST_CASE("a barrier that some threads of a block skip is a divergence, and the queue still works") {
    auto const device = GENERATE(suri::Device<suri::Cpu>{}, suri::simulate("gfx942"));
    auto const level = GENERATE(Level::block, Level::grid);
    std::string const barrier = level == Level::block ? " wait at block.sync " : " wait at grid.sync ";

    CHECK(mentions(divergenceOf(device, level, Mistake::returns, 128 + 100, 256),
                   "in block 1, threads 0-99" + barrier + place(Stray::line) + "; threads 100-127 have returned."));
    CHECK(mentions(divergenceOf(device, level, Mistake::returns, 256, 257),
                   "in block 2, thread 0 has returned; threads 1-127" + barrier + place(Stray::line) + "."));
    CHECK(mentions(divergenceOf(device, level, Mistake::goesElsewhere, 0, 10),
                   "in block 0, threads 0-9" + barrier + place(Stray::line + 2) + "; threads 10-127" + barrier +
                       place(Stray::line) + "."));
}

TEST_CASE("a warp barrier that some lanes skip is a divergence, and the queue still works") {
    suri::Device<suri::Cpu> const device;
    CHECK(mentions(divergenceOf(device, Level::warp, Mistake::returns, 128 + 48, 128 + 64),
                   "in block 1, threads 0-31 have returned; threads 32-47 wait at warp.sync " + place(Stray::line) +
                       "; threads 48-127 have returned."));
    CHECK(mentions(divergenceOf(device, Level::warp, Mistake::goesElsewhere, 31, 32),
                   "in block 0, threads 0-30 wait at warp.sync " + place(Stray::line) +
                       "; thread 31 waits at warp.sync " + place(Stray::line + 2)));
}

TEST_CASE("a lane that skips a barrier of its sub-warp or its peers is a divergence") {
    Queue const queue{GENERATE(suri::Device<suri::Cpu>{}, suri::simulate("sm_90"), suri::simulate("gfx942"))};
    queue.launch(WorkDiv{1, 64}, StrayInPart{}, false, Mistake::returns, 15);
    CHECK(mentions(errorOfWait(queue, ErrorKind::divergence),
                   "threads 8-14 wait at subwarp.sync " + place(Stray::line) + "; threads 15-63 have returned."));
    queue.launch(WorkDiv{1, 64}, StrayInPart{}, false, Mistake::goesElsewhere, 8);
    CHECK(mentions(errorOfWait(queue, ErrorKind::divergence),
                   "thread 8 waits at subwarp.sync " + place(Stray::line + 2)));
    queue.launch(WorkDiv{1, 4}, StrayInPart{}, true, Mistake::returns, 3);
    CHECK(mentions(errorOfWait(queue, ErrorKind::divergence), "thread 1 waits at peers.sync " + place(Stray::line)));
    queue.launch(WorkDiv{1, 64}, FetchInSubwarp{}, 8);
    CHECK(mentions(errorOfWait(queue, ErrorKind::kernelFault), "subwarp.shuffle reads lane 8"));

    queue.launch(WorkDiv{1, 64}, StrayInPart{}, false, Mistake::returns, 16);
    queue.launch(WorkDiv{1, 64}, StrayInPart{}, true, Mistake::none, 0);
    queue.launch(WorkDiv{1, 64}, FetchInSubwarp{}, 7);
    CHECK_NOTHROW(queue.wait());
}

TEST_CASE("32 lanes that skip a warp barrier diverge only where a warp has 64") {
    Queue const queue{suri::simulate("sm_90")};
    auto passed = queue.upload(std::vector{0});
    queue.launch(WorkDiv{3, 128}, Stray{}, Level::warp, Mistake::returns, Index{32}, Index{64}, passed);
    CHECK(queue.download(passed)[0] == 3 * 128);
    CHECK(mentions(divergenceOf(suri::simulate("gfx942"), Level::warp, Mistake::returns, 32, 64),
                   "threads 0-31 wait at warp.sync"));
}

TEST_CASE("a grid barrier that whole blocks skip is a divergence, and the queue still works") {
    auto const device = GENERATE(suri::Device<suri::Cpu>{}, suri::simulate("sm_90"));
    CHECK(mentions(divergenceOf(device, Level::grid, Mistake::returns, 256, 384),
                   "blocks 0-1 wait at grid.sync " + place(Stray::line) + "; block 2 has returned"));
    CHECK(mentions(divergenceOf(device, Level::grid, Mistake::returns, 0, 256),
                   "blocks 0-1 have returned; block 2 waits at grid.sync " + place(Stray::line)));
    CHECK(mentions(divergenceOf(device, Level::grid, Mistake::goesElsewhere, 0, 128),
                   "block 0 waits at grid.sync " + place(Stray::line + 2) + "; blocks 1-2 wait at grid.sync " +
                       place(Stray::line)));
}

TEST_CASE("a divergent collective is named, with its block on each axis") {
    Queue const queue{suri::Device<suri::Cpu>{}};
    WorkDiv const division{suri::Vec{2, 1}, suri::Vec{4, 10}};
    queue.launch(division, ReduceSome{}, 30);
    CHECK(mentions(errorOfWait(queue, ErrorKind::divergence),
                   "in block 1 (1, 0), threads 0-29 wait at block.reduce " + place(ReduceSome::line)));
    queue.launch(division, ReduceSome{}, 40);
    CHECK_NOTHROW(queue.wait());
}

TEST_CASE("a divergence is found while other threads spin for those that it holds up") {
    Queue const queue{suri::Device<suri::Cpu>{}};
    bool const wholeBlock = GENERATE(false, true);
    auto flag = queue.upload(std::vector{0});
    queue.launch(WorkDiv{1, 40}, MeetThenSignal{}, wholeBlock, 31, flag);
    CHECK(mentions(errorOfWait(queue, ErrorKind::divergence), "thread 31 has returned; threads 32-39 spin"));
    queue.launch(WorkDiv{1, 40}, MeetThenSignal{}, false, 39, flag);
    CHECK(queue.download(flag)[0] == 1);
}

TEST_CASE("a shuffle or broadcast from a thread that does not exist is a fault") {
    Queue const queue{suri::simulate("sm_90")};
    queue.launch(WorkDiv{1, 40}, Fetch{}, true, Index{8});
    CHECK(mentions(errorOfWait(queue, ErrorKind::kernelFault),
                   "Fetch faulted on simulated sm_90: in thread 32 of block 0, warp.shuffle reads lane 8 of a warp "
                   "that has 8 " +
                       place(Fetch::line)));
    queue.launch(WorkDiv{1, 40}, Fetch{}, true, Index{-1});
    CHECK(mentions(errorOfWait(queue, ErrorKind::kernelFault), "reads lane -1 of a warp that has 32"));
    queue.launch(WorkDiv{1, 40}, Fetch{}, false, Index{40});
    CHECK(mentions(errorOfWait(queue, ErrorKind::kernelFault), "block.broadcast reads thread 40 of a block that has"));

    queue.launch(WorkDiv{1, 40}, Fetch{}, true, Index{7});
    queue.launch(WorkDiv{1, 40}, Fetch{}, false, Index{39});
    CHECK_NOTHROW(queue.wait());
}

TEST_CASE("a broadcast whose threads name different sources is a fault") {
    Queue const queue{suri::Device<suri::Cpu>{}};
    queue.launch(WorkDiv{1, 6}, BroadcastOwnRank{});
    CHECK(mentions(
        errorOfWait(queue, ErrorKind::kernelFault),
        "in thread 5 of block 0, block.broadcast reads thread 1, while for the first of the block it reads 0"));
    queue.launch(WorkDiv{1, 5}, BroadcastOwnRank{});
    CHECK_NOTHROW(queue.wait());
}

TEST_CASE("a failed assertion names its thread, condition and line, and the queue still works") {
    Queue const queue{suri::Device<suri::Cpu>{}};
    queue.launch(WorkDiv{20, 50}, Assert{}, Index{13 * 50 + 7});
    CHECK(
        mentions(errorOfWait(queue, ErrorKind::kernelFault),
                 "in thread 7 of block 13, the assertion `acc.grid.rank() != failing` failed " + place(Assert::line)));
    queue.launch(WorkDiv{20, 50}, Assert{}, Index{-1});
    CHECK_NOTHROW(queue.wait());
}

TEST_CASE("a misaligned pack is a fault on the CPU too") {
    Queue const queue{suri::Device<suri::Cpu>{}};
    auto values = queue.upload(std::vector{0, 1, 2, 3, 4, 5, 6, 7});
    queue.launch(WorkDiv{1, 1}, CopyPack{}, values, Index{2});
    CHECK(mentions(errorOfWait(queue, ErrorKind::kernelFault),
                   "in thread 0 of block 0, the address of a pack is not a multiple of 16 bytes " +
                       place(CopyPack::line)));
    queue.launch(WorkDiv{1, 1}, CopyPack{}, values, Index{4});
    CHECK(queue.download(values) == std::vector{4, 5, 6, 7, 4, 5, 6, 7});
}

TEST_CASE("an exception that leaves a kernel is a fault, and the queue still works") {
    Queue const queue{suri::Device<suri::Cpu>{}};
    queue.launch(WorkDiv{4, 10}, Throw{}, Index{23}, true);
    CHECK(mentions(errorOfWait(queue, ErrorKind::kernelFault), "thread 3 of block 2 threw an exception: no luck"));
    queue.launch(WorkDiv{4, 10}, Throw{}, Index{0}, false);
    CHECK(mentions(errorOfWait(queue, ErrorKind::kernelFault), "thread 0 of block 0 threw an exception"));
    CHECK_FALSE(std::current_exception());
    queue.launch(WorkDiv{4, 10}, Throw{}, Index{-1}, true);
    CHECK_NOTHROW(queue.wait());
}

} // namespace cpu_diagnosis_test
