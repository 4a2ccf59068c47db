#include "support/queued_work.hpp"

#include <cstdint>

namespace suri::test::launch_test {

struct CountThreads {
    SURI_FN void operator()(auto const&, View<int> count) const { atomicAdd(count[0], 1); }
};

struct CountFixedThreads : CountThreads {
    static constexpr Vec block{96};
};

/// After a grid barrier every block must see that all have arrived.
struct CountResidentBlocks {
    static constexpr bool cooperative = true;

    SURI_FN void operator()(auto const& acc, View<int> counts) const {
        if (acc.block.rank() == 0)
            atomicAdd(counts[0], 1);
        acc.grid.sync();
        if (acc.block.rank() == 0 && atomicLoad(counts[0]) == acc.grid.blocks().product())
            atomicAdd(counts[1], 1);
    }
};

/// A counter that no refused launch may touch.
struct Counter {
    int value() const { return queue.download(counts)[0]; }

    /// The error of a launch, which the plan must have foreseen and which must leave no trace.
    template <class Kernel, class TDivision>
    Error refusal(TDivision const& division, ErrorKind kind = ErrorKind::invalidWorkDiv) {
        Error const error = errorOf([&] { queue.launch(division, Kernel{}, counts); });
        auto const problem = plan(queue.device(), division, Kernel{}, counts).problem;
        REQUIRE(problem.has_value());
        CHECK(std::string{problem->what()} == error.what());
        CHECK(error.kind() == kind);
        CHECK(error.nativeCode() == 0);
        CHECK(mentions(error, "cannot launch suri::test::launch_test::Count"));
        CHECK(mentions(error, " on " + properties.name + ": "));
        CHECK(value() == 0);
        CHECK(stillWorks(queue));
        return error;
    }

    Queue<Api> queue{testDevice()};
    DeviceProperties properties = queue.device().properties();
    Buffer<Api, int> counts = queue.upload(std::vector{0, 0});
};

TEST_CASE("an explicit work division runs exactly as given") {
    Counter counter;
    counter.queue.launch(WorkDiv{3, 33}, CountThreads{}, counter.counts);
    CHECK(counter.value() == 99);
    counter.queue.launch(WorkDiv{Vec{2, 1, 3}, Vec{2, 5, 7}}, CountThreads{}, counter.counts);
    CHECK(counter.value() == 99 + 420);
    counter.queue.launch(WorkDiv{1, 1024}, CountThreads{}, counter.counts);
    CHECK(counter.value() == 99 + 420 + 1024);
}

TEST_CASE("a launch of no blocks or over no items is a no-op") {
    Counter counter;
    counter.queue.launch(WorkDiv{0, 32}, CountThreads{}, counter.counts);
    counter.queue.launch(WorkDiv{Vec{4, 0, 4}, Vec{1, 1, 32}}, CountThreads{}, counter.counts);
    counter.queue.launch(over(0), CountThreads{}, counter.counts);
    counter.queue.launch(over(Vec{0, INT64_MAX, INT64_MAX}), CountThreads{}, counter.counts);
    counter.queue.launch(over(0), CountResidentBlocks{}, counter.counts);
    CHECK(counter.value() == 0);
}

TEST_CASE("no threads and negative extents are refused") {
    Counter counter;
    CHECK(mentions(counter.refusal<CountThreads>(WorkDiv{1, 0}), "a block of 0 threads"));
    CHECK(mentions(counter.refusal<CountThreads>(WorkDiv{Vec{1, 1, 1}, Vec{1, -4, -4}}), "1 x -4 x -4"));
    CHECK(mentions(counter.refusal<CountThreads>(WorkDiv{-1, 32}), "-1 blocks"));
    CHECK(mentions(counter.refusal<CountThreads>(over(-5)), "-5 is negative"));
    CHECK(mentions(counter.refusal<CountThreads>(over(10).perThread(0)), "perThread is 0"));
}

TEST_CASE("a block that is too large is refused with the axis, the value and the limit") {
    Counter counter;
    CHECK(mentions(counter.refusal<CountThreads>(WorkDiv{1, 2048}), "2048 threads on axis 0, where the limit is 1024"));
    CHECK(mentions(counter.refusal<CountThreads>(WorkDiv{Vec{1, 1, 1}, Vec{2, 32, 32}}),
                   "2048 threads, where the limit is 1024"));
    Index const limit = counter.properties.maxThreadsPerAxis[0];
    CHECK(mentions(counter.refusal<CountThreads>(WorkDiv{Vec{1, 1, 1}, Vec{2 * limit, 1, 1}}),
                   std::to_string(2 * limit) + " threads on axis 0, where the limit is " + std::to_string(limit)));
}

TEST_CASE("a grid that is too large is refused, never narrowed") {
    constexpr Index large = Index{1} << 32;
    Counter counter;
    CHECK(mentions(counter.refusal<CountThreads>(WorkDiv{large + 1, 1}), "4294967297 blocks on axis 0"));
    CHECK(mentions(counter.refusal<CountThreads>(WorkDiv{1, large + 1}), "4294967297 threads on axis 0"));
    CHECK(mentions(counter.refusal<CountThreads>(over(Vec{large, large, 1})), "more items than an Index can count"));
    Index const limit = counter.properties.maxBlocksPerAxis[1];
    CHECK(mentions(counter.refusal<CountThreads>(WorkDiv{Vec{1, limit + 1, 1}, Vec{1, 1, 1}}),
                   std::to_string(limit + 1) + " blocks on axis 1, where the limit is " + std::to_string(limit)));
    counter.refusal<CountThreads>(WorkDiv{counter.properties.maxBlocksPerAxis, Vec{1, 1, 2}});
}

TEST_CASE("over covers an axis that is longer than the grid may be") {
    constexpr Index rows = 70'000;
    Queue const queue{testDevice()};
    auto column = queue.upload(std::vector<int>(rows, 0), Vec{rows, 1});
    queue.fill(column, 1);
    CHECK(queue.download(column) == std::vector<int>(rows, 1));
}

TEST_CASE("a kernel with a fixed block runs with that block and no other") {
    Counter counter;
    CHECK(mentions(counter.refusal<CountFixedThreads>(WorkDiv{1, 64}), "fixes its block at 96"));
    counter.queue.launch(over(1), CountFixedThreads{}, counter.counts);
    CHECK(counter.value() == 96);
}

TEST_CASE("plan runs nothing, and tells the threads that the launch then has") {
    Counter counter;
    for (auto const division : {over(5000), over(5000).perThread(8)}) {
        int const before = counter.value();
        auto const planned = plan(testDevice(), division, CountThreads{}, counter.counts);
        REQUIRE_FALSE(planned.problem.has_value());
        CHECK(counter.value() == before);

        counter.queue.launch(division, CountThreads{}, counter.counts);
        Index const threads = counter.value() - before;
        CHECK(threads == planned.workDiv.blocks[0] * planned.workDiv.threads[0]);
        CHECK(planned.itemsPerThread[0] == (5000 + threads - 1) / threads);
        CHECK(planned.occupancy.blocksPerMultiprocessor >= 1);
        CHECK((planned.attributes.registers > 0) == onGpu);
    }
}

TEST_CASE("a task can be planned and launched again and again") {
    Counter counter;
    Task const task{WorkDiv{2, 40}, CountThreads{}, counter.counts};
    CHECK(plan(testDevice(), task).workDiv == WorkDiv{2, 40});
    counter.queue.launch(task);
    counter.queue.launch(task);
    CHECK(counter.value() == 160);
}

TEST_CASE("a task keeps the memory of its buffers alive") {
    Queue const queue{testDevice()};
    auto values = queue.upload(countFrom(0, 100));
    View<int> const memory{values.data(), values.size()};
    Task const task{over(values.size()), AddToEach{}, values, 2};
    values = {};
    auto const successor = queue.upload(countFrom(500, 100));
    queue.launch(task);
    CHECK(queue.download(memory) == countFrom(2, 100));
    CHECK(queue.download(successor) == countFrom(500, 100));
}

TEST_CASE("a task whose type is spelled out keeps its buffers too") {
    Queue const queue{testDevice()};
    auto values = queue.upload(countFrom(0, 100));
    View<int> const memory{values.data(), values.size()};
    Task<decltype(over(1)), AddToEach, BufferView<decltype(values)::Api, int>, int> const task{
        over(100), {}, values, 2};
    values = {};
    auto const successor = queue.upload(countFrom(500, 100));
    queue.launch(task);
    CHECK(queue.download(memory) == countFrom(2, 100));
}

TEST_CASE("a cooperative launch of one block more than fits is refused, and one of exactly as many runs") {
    Counter counter;
    constexpr Index threads = onGpu ? 256 : 4; // The CPU needs a stack for each.
    Index const fit = plan(testDevice(), WorkDiv{1, threads}, CountResidentBlocks{}, counter.counts).maxActiveBlocks;
    REQUIRE(fit >= 1);

    Error const error = counter.refusal<CountResidentBlocks>(WorkDiv{fit + 1, threads}, ErrorKind::cooperativeLaunch);
    CHECK(mentions(error, std::to_string(fit + 1) + " blocks of " + std::to_string(threads) + " threads"));
    CHECK(mentions(error, "where " + std::to_string(fit) + " fit"));

    counter.queue.launch(WorkDiv{fit, threads}, CountResidentBlocks{}, counter.counts);
    CHECK(counter.queue.download(counter.counts) == std::vector<int>(2, static_cast<int>(fit)));
}

TEST_CASE("over keeps a cooperative grid resident, whatever the extent", "[slow]") {
    Counter counter;
    auto const division = over(Index{1} << 40);
    auto const planned = plan(testDevice(), division, CountResidentBlocks{}, counter.counts);
    CHECK(planned.workDiv.blocks[0] <= planned.maxActiveBlocks);
    counter.queue.launch(division, CountResidentBlocks{}, counter.counts);
    CHECK(counter.queue.download(counter.counts) == std::vector<int>(2, static_cast<int>(planned.workDiv.blocks[0])));
}

#if defined(SURI_DETAIL_NVIDIA_COMPILER)
/// Keeps 120 values live through a loop whose length the compiler does not know.
SURI_FN inline unsigned churn(unsigned seed, int rounds) {
    constexpr int count = 120;
    unsigned values[count];
    SURI_UNROLL
    for (int i = 0; i < count; ++i)
        values[i] = seed + static_cast<unsigned>(i);
    for (int round = 0; round < rounds; ++round) {
        SURI_UNROLL
        for (int i = 0; i < count; ++i)
            values[i] = values[i] * values[(i + 1) % count] + 1;
    }
    return values[0];
}

struct Churn {
    SURI_FN void operator()(auto const& acc, View<unsigned> results, int rounds) const {
        for (auto i : acc.grid.each(results.size()))
            results[i] = churn(static_cast<unsigned>(i), rounds);
    }
};

TEST_CASE("a block with too many registers is refused, and what over or the plan suggests runs") {
    constexpr int rounds = 3;
    Queue const queue{testDevice()};
    auto results = alloc<unsigned>(queue, 2000);
    std::vector<unsigned> expected;
    for (unsigned i = 0; i < 2000; ++i)
        expected.push_back(churn(i, rounds));

    auto const attributes = plan(testDevice(), over(1), Churn{}, results, rounds).attributes;
    REQUIRE(attributes.registers > 64);
    int const most = attributes.maxThreadsPerBlock;
    Error const error = errorOf([&] { queue.launch(WorkDiv{1, most + 1}, Churn{}, results, rounds); });
    CHECK(error.kind() == ErrorKind::invalidWorkDiv);
    CHECK(mentions(error, std::to_string(attributes.registers) + " registers"));

    queue.launch(WorkDiv{2, most}, Churn{}, results, rounds);
    CHECK(queue.download(results) == expected);
    queue.copy(std::vector<unsigned>(2000), results);
    queue.launch(over(results.size()), Churn{}, results, rounds);
    CHECK(queue.download(results) == expected);

    DeviceProperties const& device = queue.device().properties();
    for (int threads = 32; threads <= most; threads += 32) {
        auto const planned = plan(testDevice(), WorkDiv{1, threads}, Churn{}, results, rounds);
        Index const calculated = Index{planned.occupancy.blocksPerMultiprocessor} * device.multiprocessors;
        // On AMD the gate allows for more than the calculator knows.
        CHECK((device.architecture.starts_with("gfx") ? planned.maxActiveBlocks <= calculated
                                                      : planned.maxActiveBlocks == calculated));
    }
}
#endif

} // namespace suri::test::launch_test
