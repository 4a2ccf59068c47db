// The order in which the CPU runs threads: shuffled by a seed, past threads that spin, and for several host threads.

#include "support/device.hpp"

#include <suri/support/environment.hpp>

#include <algorithm>
#include <cstdlib>
#include <numeric>
#include <thread>
#include <vector>

namespace cpu_schedule_test {

using suri::Index;
using suri::View;
using suri::WorkDiv;
using Queue = suri::Queue<suri::Cpu>;

constexpr int threads = 48;

/// Notes each thread's turn before and after a barrier.
struct TakeTurns {
    void operator()(auto const& acc, View<int> clock, View<int> turns) const {
        turns[acc.grid.rank()] = suri::atomicAdd(clock[0], 1);
        acc.block.sync();
        turns[acc.grid.size() + acc.grid.rank()] = suri::atomicAdd(clock[0], 1);
    }
};

/// Without its barrier it is right only if thread 0 runs first.
struct ShareRank {
    struct Shared {
        Index block;
    };

    void operator()(auto const& acc, bool mended, View<int> wrong) const {
        if (acc.block.rank() == 0)
            suri::atomicStore(acc.shared().block, acc.grid.block());
        if (mended)
            acc.block.sync();
        if (suri::atomicLoad(acc.shared().block) != acc.grid.block()[0])
            suri::atomicAdd(wrong[0], 1);
    }
};

/// Moves each value one block down, `steps` times.
struct Rotate {
    static constexpr bool cooperative = true;

    void operator()(auto const& acc, View<int> values, int steps) const {
        for (int step = 0; step < steps; ++step) {
            int const value = values[(acc.grid.rank() + acc.block.size()) % acc.grid.size()];
            SURI_ASSERT(acc.warp.inclusiveScan(1) == acc.warp.rank() + 1);
            SURI_ASSERT(acc.grid.exclusiveScan(1, 0) == acc.grid.rank());
            values[acc.grid.rank()] = value;
            acc.grid.sync();
        }
    }
};

/// Every `distance`th thread waits for the next such thread, and counts one more than it.
template <bool isCooperative>
struct CountDown {
    static constexpr bool cooperative = isCooperative;

    void operator()(auto const& acc, View<int> counts, Index distance, bool byCas) const {
        Index const rank = acc.grid.rank();
        if (rank % distance == 0) {
            int later = 0;
            while (rank + distance < acc.grid.size() && later == 0)
                later = byCas ? suri::atomicCas(counts[rank + distance], -1, -1)
                              : suri::atomicLoad(counts[rank + distance]);
            suri::atomicStore(counts[rank], later + 1);
        }
        acc.block.sync();
    }
};

/// Whole warps poll, and meet on every round.
struct PollTogether {
    void operator()(auto const& acc, View<int> flags) const {
        if (acc.grid.rank() < acc.warp.size())
            while (!acc.warp.all(suri::atomicLoad(flags[acc.warp.rank()]) == 1)) {
            }
        else if (acc.grid.block()[0] == acc.grid.blocks()[0] - 1)
            suri::atomicStore(flags[acc.block.rank()], 1);
    }
};

Queue queueWithSeed(char const* seed, suri::Device<suri::Cpu> const& device = suri::simulate("sm_90")) {
    struct Restore {
        ~Restore() { setenv("SURI_SCHEDULE", before.c_str(), 1); }
        std::string before = suri::detail::environment("SURI_SCHEDULE");
    } const restore;
    setenv("SURI_SCHEDULE", seed, 1);
    return Queue{device};
}

auto zeros(Queue const& queue, Index size) {
    return queue.upload(std::vector<int>(static_cast<std::size_t>(size)));
}

std::vector<int> upTo(int size) {
    std::vector<int> values(static_cast<std::size_t>(size));
    std::iota(values.begin(), values.end(), 0);
    return values;
}

std::vector<int> turnsOf(Queue const& queue, int blocks) {
    auto clock = zeros(queue, 1);
    auto turns = zeros(queue, 2 * blocks * threads);
    queue.launch(WorkDiv{blocks, threads}, TakeTurns{}, clock, turns);
    return queue.download(turns);
}

bool rotates(Queue const& queue, int blocks, int steps) {
    std::vector<int> expected = upTo(blocks * threads);
    auto values = queue.upload(expected);
    queue.launch(WorkDiv{blocks, threads}, Rotate{}, values, steps);
    std::rotate(expected.begin(), expected.begin() + steps % blocks * threads, expected.end());
    return queue.download(values) == expected;
}

TEST_CASE("a seed gives the same order every time, and another seed another") {
    Queue const queue = queueWithSeed("1");
    std::vector<int> turns = turnsOf(queue, 6);
    CHECK(turnsOf(queue, 6) == turns);
    CHECK(turnsOf(queueWithSeed("1"), 6) == turns);
    CHECK(turnsOf(queueWithSeed("2"), 6) != turns);

    std::sort(turns.begin(), turns.end());
    CHECK(turns == upTo(2 * 6 * threads));
}

TEST_CASE("a seed shuffles the blocks, the threads, and the threads again after a barrier") {
    std::vector<int> const turns = turnsOf(queueWithSeed("1"), 7);
    std::vector<int> blockTurns(7);
    for (std::size_t block = 0; block < 7; ++block)
        blockTurns[block] = turns[block * threads];
    CHECK_FALSE(std::is_sorted(blockTurns.begin(), blockTurns.end()));
    CHECK_FALSE(std::is_sorted(turns.begin(), turns.begin() + threads));
    CHECK_FALSE(std::equal(turns.begin(), turns.begin() + threads, turns.begin() + 7 * threads,
                           [](int before, int after) { return after == before + threads; }));
}

TEST_CASE("a seed exposes a kernel that counts on the order of its threads") {
    auto const mistakes = [](char const* seed, bool mended) {
        Queue const queue = queueWithSeed(seed);
        auto wrong = zeros(queue, 1);
        queue.launch(WorkDiv{4, threads}, ShareRank{}, mended, wrong);
        return queue.download(wrong)[0];
    };
    CHECK(mistakes("", false) == 0);
    CHECK(mistakes("0", false) > 0);
    CHECK(mistakes("0", true) == 0);
}

TEST_CASE("a cooperative grid is right under any seed") {
    auto const* seed = GENERATE(as<char const*>{}, "0", "1", "9223372036854775807");
    CHECK(rotates(queueWithSeed(seed), 5, 3));
    CHECK(rotates(queueWithSeed(seed, suri::Device<suri::Cpu>{}), 1, 2));
}

TEST_CASE("a seed that is no number is refused when the queue is made") {
    auto const error = suri::test::errorOf([] { queueWithSeed("random"); });
    CHECK(error.kind() == suri::ErrorKind::invalidArgument);
    CHECK(suri::test::mentions(error, "SURI_SCHEDULE is \"random\""));
}

TEST_CASE("a thread that spins for a later one of its warp, its block or another block makes progress") {
    Queue const queue = queueWithSeed(GENERATE(as<char const*>{}, "", "3"));
    Index const distance = GENERATE(1, 40, threads);
    bool const byCas = GENERATE(false, true);
    WorkDiv const division{3, threads};
    auto ordinary = zeros(queue, 3 * threads);
    auto cooperative = zeros(queue, 3 * threads);
    queue.launch(division, CountDown<false>{}, ordinary, distance, byCas);
    queue.launch(division, CountDown<true>{}, cooperative, distance, byCas);
    CHECK(queue.download(ordinary)[0] == suri::ceilDiv(3 * threads, distance));
    CHECK(queue.download(cooperative)[0] == suri::ceilDiv(3 * threads, distance));
}

TEST_CASE("all of maxActiveBlocks blocks can wait for one another in an ordinary launch") {
    Queue const queue{suri::simulate("sm_90")};
    auto counts = zeros(queue, 96 * 2);
    suri::Task const task{WorkDiv{96, 2}, CountDown<false>{}, counts, Index{2}, false};
    REQUIRE(suri::plan(queue.device(), task).maxActiveBlocks == 96);
    queue.launch(task);
    CHECK(queue.download(counts)[0] == 96);
}

TEST_CASE("a warp that polls many flags between its votes lets their writers run") {
    Queue const queue = queueWithSeed(GENERATE(as<char const*>{}, "", "3"));
    auto flags = zeros(queue, 32);
    queue.launch(WorkDiv{2, 32}, PollTogether{}, flags);
    CHECK(queue.download(flags) == std::vector<int>(32, 1));
}

TEST_CASE("several host threads launch on their own queues at once, cooperative grids too") {
    std::vector<int> correct(4);
    std::vector<std::jthread> hosts;
    hosts.reserve(correct.size());
    for (int& own : correct)
        hosts.emplace_back([&own] {
            Queue const queue{suri::Device<suri::Cpu>{}};
            for (int blocks = 1; blocks <= 4; ++blocks) {
                std::vector<int> turns = turnsOf(queue, blocks);
                std::sort(turns.begin(), turns.end());
                own += turns == upTo(2 * blocks * threads) && rotates(queue, blocks, 5) ? 1 : 0;
            }
        });
    hosts.clear();
    CHECK(correct == std::vector{4, 4, 4, 4});
}

} // namespace cpu_schedule_test
