#include "support/queued_work.hpp"

#include <atomic>
#include <future>
#include <memory>
#include <stdexcept>

namespace suri::test::queue_test {

/// Runs `work(0)` to `work(count - 1)`, each on a new thread, and throws what any of them throws.
template <class Work>
void onThreads(int count, Work const& work) {
    std::vector<std::future<void>> results;
    results.reserve(static_cast<std::size_t>(count));
    for (int thread = 0; thread < count; ++thread)
        results.push_back(std::async(std::launch::async, work, thread));
    for (std::future<void>& result : results)
        result.get();
}

TEST_CASE("kernels, copies and host functions run in the order in which they were queued") {
    Queue const queue{testDevice()};
    auto values = queue.upload(countFrom(0, 4));
    auto pinned = allocPinned<int>(queue, 4);
    std::vector<int> seen;
    for (int round = 0; round < 5; ++round) {
        queue.launch(over(values.size()), AddToEach{}, values, 10);
        queue.copy(values, pinned);
        queue.call([&] { seen.push_back(pinned.view()[3]); });
    }
    queue.wait();
    CHECK(seen == std::vector{13, 23, 33, 43, 53});
}

TEST_CASE("copies of a queue are the same queue") {
    std::optional<Queue<Api>> original{testDevice()};
    Queue<Api> const copy = *original;
    CHECK(copy == *original);
    CHECK(copy != Queue{testDevice()});
    CHECK(copy.device() == testDevice());
    original.reset();
    CHECK(stillWorks(copy));
}

TEST_CASE("the last handle to a queue waits for its work") {
    std::atomic<bool> ran{false};
    {
        Queue const queue{testDevice()};
        holdUp(queue);
        queue.call([&] { ran = true; });
    }
    CHECK(ran);
}

TEST_CASE("two events measure the time between them, even after their queue has gone") {
    std::optional<Queue<Api>> queue{testDevice()};
    auto const before = std::chrono::steady_clock::now();
    auto const start = queue->record();
    start.wait();
    holdUp(*queue);
    auto const stop = queue->record();
    stop.wait();
    std::chrono::duration<double> const outside = std::chrono::steady_clock::now() - before;
    queue.reset();

    CHECK(stop.done());
    CHECK(stop.secondsSince(start) >= 0.9 * std::chrono::duration<double>{holdUpTime}.count());
    CHECK(stop.secondsSince(start) <= 1.1 * outside.count());
}

TEST_CASE("an event and a task that were moved from are still whole") {
    Queue const queue{testDevice()};
    auto event = queue.record();
    Task task{over(100), AddToEach{}, queue.upload(countFrom(0, 100)), 1};
    // NOLINTBEGIN(bugprone-use-after-move, performance-move-const-arg)
    static_cast<void>(Event{std::move(event)}.done());
    static_cast<void>(plan(queue.device(), decltype(task){std::move(task)}));
    event.wait();
    queue.launch(task);
    // NOLINTEND(bugprone-use-after-move, performance-move-const-arg)
    CHECK_NOTHROW(queue.wait());
}

TEST_CASE("an event is not done before the work ahead of it") {
    Queue const queue{testDevice()};
    std::atomic<bool> ran{false};
    holdUp(queue);
    queue.call([&] { ran = true; });
    auto const event = queue.record();
    while (!event.done())
        std::this_thread::yield();
    CHECK(ran);
}

TEST_CASE("waitFor holds one queue back until an event of another is done") {
    Queue const producer{testDevice()};
    Queue const consumer{testDevice()};
    auto values = producer.upload(countFrom(0, 1000));
    holdUp(producer);
    producer.launch(over(values.size()), AddToEach{}, values, 7);
    consumer.waitFor(producer.record());
    CHECK(consumer.download(values) == countFrom(7, 1000));
}

TEST_CASE("the first exception of the host functions comes out of wait, once") {
    Queue const queue{testDevice()};
    queue.call([] { throw std::domain_error{"first"}; });
    queue.call([] { throw std::range_error{"second"}; });
    CHECK_THROWS_AS(queue.wait(), std::domain_error);
    CHECK_NOTHROW(queue.wait());
    CHECK(stillWorks(queue));
}

TEST_CASE("a host function that uses its own queue gets an error, not a deadlock") {
    Queue const queue{testDevice()};
    queue.call([queue] { queue.wait(); });
    Error const error = errorOf([&] { queue.wait(); });
    CHECK(error.kind() == ErrorKind::invalidArgument);
    CHECK(mentions(error, "a host function cannot use a queue"));
    CHECK(stillWorks(queue));
}

TEST_CASE("a host function may hold the last handle to a buffer, an event and a queue") {
    Queue const queue{testDevice()};
    std::weak_ptr<int> witness;
    {
        Queue const other{testDevice()};
        auto token = std::make_shared<int>();
        witness = token;
        auto holder = [other, token, event = other.record(), device = alloc<int>(queue, 100),
                       pinned = allocPinned<int>(other, 100)] {};
        holdUp(queue);
        queue.call(std::move(holder));
    }
    queue.wait();
    CHECK(witness.expired());
    CHECK(stillWorks(queue));
}

TEST_CASE("a host function may hold the last handle to its own queue") {
    std::atomic<bool> ran{false};
    auto const end = [&] {
        Queue const queue{testDevice()};
        holdUp(queue);
        queue.call([queue, &ran] { ran = true; });
        return queue.record();
    }();
    end.wait();
    CHECK(ran);
    CHECK(stillWorks(Queue{testDevice()}));
}

TEST_CASE("a blocking queue has finished its work when a call returns") {
    Queue const queue{testDevice(), QueueOptions{.blocking = true}};
    std::atomic<bool> ran{false};
    queue.call([&] {
        std::this_thread::sleep_for(holdUpTime);
        ran = true;
    });
    CHECK(ran);

    auto values = allocPinned<int>(queue, 1);
    values.view()[0] = 1;
    queue.launch(over(values.size()), AddToEach{}, values, 2);
    CHECK(values.view()[0] == 3);
    CHECK_THROWS_AS(queue.call([] { throw std::domain_error{"at once"}; }), std::domain_error);
}

TEST_CASE("a queue works on an adopted stream, and leaves it to its owner") {
    Queue const owner{testDevice()};
    auto values = owner.upload(countFrom(0, 100));
    {
        Queue const guest{testDevice(), owner.native()};
        CHECK(guest.native() == owner.native());
        holdUp(guest);
        guest.launch(over(values.size()), AddToEach{}, values, 3);
        CHECK(owner.download(values) == countFrom(3, 100));
    }
    CHECK(stillWorks(owner));
}

template <class TApi>
void addSquares(Queue<TApi> const& queue, View<int> values) {
    queue.forEach(values.size(), [=] SURI_FN(Index i) { values[i] += static_cast<int>(i * i); });
}

TEST_CASE("forEach calls a lambda once for each index") {
    Queue const queue{testDevice()};
    std::vector<int> expected(1000, 1);
    auto values = queue.upload(expected);
    addSquares(queue, values.view());
    addSquares(queue, values.subview(0, 0));
    for (int i = 0; i < 1000; ++i)
        expected[i] += i * i;
    CHECK(queue.download(values) == expected);
}

struct AddPlace {
    SURI_FN void operator()(Vec<2> at) const { values[at] += static_cast<int>(at[0] * 37 + at[1]); }
    View<int, 2> values;
};

TEST_CASE("forEach over a Vec gives a Vec") {
    Queue const queue{testDevice()};
    auto values = queue.upload(std::vector<int>(5 * 37, 1), Vec{5, 37});
    queue.forEach(values.extent(), AddPlace{values.view()});
    CHECK(queue.download(values) == countFrom(1, 5 * 37));
}

TEST_CASE("sixteen host threads share one queue") {
    constexpr int threads = 16;
    constexpr int rounds = 8;
    Queue const queue{testDevice()};
    auto total = queue.upload(countFrom(0, 300));
    std::atomic<int> right{0};
    int calls = 0; // The host functions of one queue never overlap.
    onThreads(threads, [&](int thread) {
        for (int round = 0; round < rounds; ++round) {
            auto own = queue.upload(countFrom(thread, 50));
            queue.launch(over(own.size()), AddToEach{}, own, round);
            queue.launch(over(total.size()), AddToEach{}, total, 1);
            queue.call([&] { ++calls; });
            queue.record().wait();
            right += queue.download(own) == countFrom(thread + round, 50) ? 1 : 0;
        }
    });
    CHECK(queue.download(total) == countFrom(threads * rounds, 300));
    CHECK(right == threads * rounds);
    CHECK(calls == threads * rounds);
}

/// Adds the number of words that it could write to and read back from shared memory.
struct CountWords {
    static auto dynamicShared(Vec<1>, View<int>, int words) { return arrays<int>(words); }

    SURI_FN void operator()(auto const& acc, View<int> total, int) const {
        auto [words] = acc.dynamicShared();
        for (auto i : acc.block.each(words.size()))
            words[i] = 1;
        acc.block.sync();
        if (acc.block.rank() == 0)
            for (int const word : words)
                total[0] += word;
    }
};

TEST_CASE("two host threads launch one kernel with 65,536 and with 4 dynamic bytes") {
    constexpr int rounds = 10;
    std::vector const words{16384, 1};
    std::vector totals{0, 0};
    onThreads(2, [&](int thread) {
        Queue const queue{testDevice()};
        auto total = queue.upload(std::vector{0});
        for (int round = 0; round < rounds; ++round)
            queue.launch(WorkDiv{1, 32}, CountWords{}, total, words[thread]);
        totals[thread] = queue.download(total)[0];
    });
    CHECK(totals == std::vector{rounds * 16384, rounds});
}

TEST_CASE("a fresh host thread can launch, and drop what another thread made") {
    Queue const queue{testDevice()};
    auto values = queue.upload(countFrom(0, 100));
    std::vector<int> result;
    onThreads(1, [&](int) { queue.launch(over(values.size()), AddToEach{}, values, 1); });
    onThreads(1, [&](int) { result = queue.download(values); });
    onThreads(1, [&](int) { values = {}; });
    CHECK(result == countFrom(1, 100));
    CHECK(stillWorks(queue));
}

#if defined(SURI_DETAIL_GPU_COMPILER)
TEST_CASE("an earlier, unrelated vendor error is not blamed on a launch", "[vendor-error]") {
    Queue const queue{testDevice()};
    auto values = queue.upload(countFrom(0, 100));
    constexpr int noSuchDevice = 9999;
#if defined(SURI_DETAIL_FILE_API_CUDA)
    REQUIRE(cudaSetDevice(noSuchDevice) != cudaSuccess);
#else
    REQUIRE(hipSetDevice(noSuchDevice) != hipSuccess);
#endif
    CHECK_NOTHROW(queue.launch(over(values.size()), AddToEach{}, values, 1));
    CHECK(queue.download(values) == countFrom(1, 100));
#if defined(SURI_DETAIL_NVIDIA_COMPILER)
    CHECK(cudaGetLastError() == cudaErrorInvalidDevice); // It is still there for whoever caused it.
#endif
}
#endif

} // namespace suri::test::queue_test
