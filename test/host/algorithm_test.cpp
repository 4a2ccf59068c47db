// What only the CPU or the mock can show of the algorithms.
#include "support/device.hpp"
#include "support/mock_api.hpp"

#include <suri/algorithm.hpp>

#include <algorithm>
#include <chrono>
#include <numeric>
#include <thread>
#include <vector>

namespace suri::test::host_algorithm_test {

struct SumOfPositives {
    SURI_FN int operator()(int a, int b) const {
        SURI_ASSERT(a > 0 && b > 0);
        return a + b;
    }
};

TEST_CASE("after a fault in the middle of an algorithm the next one is right, in a graph too") {
    Queue const queue{Device<Cpu>{}};
    std::vector<int> values(50000, 1);
    auto in = queue.upload(values);
    auto out = alloc<int>(queue, in.size());
    auto const direct = [&] { inclusiveScan(queue, in, out, SumOfPositives{}); };
    auto const graph = queue.capture(direct);
    bool const replays = GENERATE(false, true);
    auto const scan = [&] {
        replays ? queue.launch(graph) : direct();
        return queue.download(out);
    };

    queue.fill(in.subview(20000, 1), -1);
    CHECK(errorOf(scan).kind() == ErrorKind::kernelFault);
    queue.fill(in, 1);
    std::iota(values.begin(), values.end(), 1);
    CHECK(scan() == values);
}

/// Faults on a negative value, once the other blocks have had the time to end.
struct FailsLate {
    int operator()(int value) const {
        if (value < 0)
            std::this_thread::sleep_for(std::chrono::milliseconds{20});
        SURI_ASSERT(value > 0);
        return value;
    }
};

TEST_CASE("a fault in one block of a reduction ends the block that waits for its total") {
    Queue const queue{Device<Cpu>{}};
    auto in = queue.upload(std::vector<int>(200'000, 1));
    auto const sum = [&] { return transformReduce(queue, in, 0, plus, FailsLate{}); };
    queue.fill(in.subview(0, 1), -1);
    CHECK(errorOf(sum).kind() == ErrorKind::kernelFault);
    queue.fill(in, 1);
    CHECK(sum() == in.size());
}

TEST_CASE("one thread's faults do not spoil another thread's algorithms on the same queue") {
    Queue const queue{Device<Cpu>{}};
    std::vector<int> good(20000, 1);
    std::vector<int> bad(20000, -1);
    std::vector<int> lost(20000);
    std::thread faulty{[&] {
        for (int i = 0; i < 50; ++i)
            inclusiveScan(queue, View{bad}, View{lost}, SumOfPositives{});
    }};
    int right = 0;
    for (int i = 0; i < 50; ++i) {
        std::vector<int> out(good.size());
        inclusiveScan(queue, View{good}, View{out}, SumOfPositives{});
        right += out.back() == 20000 ? 1 : 0;
    }
    faulty.join();
    CHECK(right == 50);

    // An event after the faults reports them, as a GPU's would, and so does the queue.
    CHECK(errorOf([&] { queue.record().wait(); }).kind() == ErrorKind::kernelFault);
    CHECK(errorOf([&] { queue.wait(); }).kind() == ErrorKind::kernelFault);
    CHECK_NOTHROW(queue.record().wait());
}

TEST_CASE("a scan's scratch memory is far below 1% of a large input") {
    using Narrow = detail::Scan<detail::PolicyFor<detail::nvidiaTuning>, char, char, false, true>;
    using Wide = detail::Scan<detail::PolicyFor<detail::cpuTuning>, double, double, false, true>;
    constexpr Index count = Index{1} << 28;
    CHECK(Narrow::Tiles::scratchBytes(count / Narrow::tileItems) < count / 400);
    CHECK(Wide::Tiles::scratchBytes(count / Wide::tileItems) < count * 8 / 400);
}

TEST_CASE("a large sort's table is less than a tenth of its arrays") {
    using Kernel = detail::RadixSort<detail::PolicyFor<detail::nvidiaTuning>::Sort, unsigned, detail::Nothing>;
    for (Index keys = 20'000; keys < Index{1} << 34; keys += keys / 7) {
        auto const layout = detail::radixLayoutFor<Kernel>(keys, detail::radixBlocksFor<Kernel>(keys, 132), 4);
        CHECK(detail::RadixTable<unsigned>::bytesFor(layout) < keys * 4 / 10 + 256 * 1024);
    }
}

TEST_CASE_METHOD(WithMock, "a graph's memory is freed only after its last replay, and nothing is left") {
    auto const live = [] {
        return std::ranges::count_if(mock.memory, [](auto const& entry) { return !entry.second.freed; });
    };
    {
        Queue const queue{newMockDevice()};
        {
            auto buffer = alloc<int>(queue, 10);
            auto const graph = queue.capture([&] { queue.copy(buffer.subview(0, 5), buffer.subview(5, 5)); });
            queue.launch(graph);
        }
        CHECK(live() == 1);
        queue.wait(); // This finds the graph finished, and queues the free.
        queue.wait();
        CHECK(live() == 0);
    }
    CHECK(mock.liveObjects == 0);
}

} // namespace suri::test::host_algorithm_test
