#include "support/device.hpp"

#include <stdexcept>
#include <thread>
#include <vector>

namespace suri::test::graph_test {

struct AddInto {
    SURI_FN void operator()(auto const& acc, View<int const> from, View<int> to) const {
        for (auto i : acc.grid.each(to.size()))
            to[i] += from[i];
    }
};

struct CountThreads {
    static constexpr Vec block{64};
    static constexpr bool cooperative = true;

    SURI_FN void operator()(auto const& acc, View<int> out) const {
        int const threads = acc.grid.reduce(1, plus);
        if (acc.grid.rank() == 0)
            out[0] += threads;
    }
};

struct Fixture {
    std::vector<int> contents() const { return queue.download(sums); }
    static std::vector<int> all(int value) { return std::vector<int>(1000, value); }
    void add() { queue.launch(over(sums.size()), AddInto{}, ones, sums); }

    /// AMD's graphs hold neither cooperative launches nor host functions, and nor do their simulations.
    bool capturesAll() const {
        return std::string{Api::name} != "hip" && !queue.device().properties().architecture.starts_with("gfx");
    }

    Queue<Api> queue{testDevice()};
    Buffer<Api, int> ones = queue.upload(all(1));
    Buffer<Api, int> sums = queue.upload(all(0));
};

TEST_CASE_METHOD(Fixture, "a capture runs nothing, and each replay runs all of it in order") {
    auto twos = alloc<int>(queue, 1000);
    Graph<Api> const graph = queue.capture([&](auto& same) {
        same.fill(twos, 2);
        same.launch(over(1000), AddInto{}, twos, sums);
        same.copy(sums, twos);
        same.launch(over(1000), AddInto{}, twos, sums);
    });
    CHECK(contents() == all(0));
    queue.launch(graph);
    queue.launch(graph);
    CHECK(contents() == all(12));
}

TEST_CASE_METHOD(Fixture, "a graph keeps its buffers alive, outlives its queue, and may be dropped while it runs") {
    {
        auto const graph = [&] {
            Queue const other{queue.device()};
            auto const threes = other.upload(all(3));
            return other.capture([&] {
                auto made = alloc<int>(other, 1000);
                other.copy(threes, made);
                other.launch(over(1000), AddInto{}, made, sums);
            });
        }();
        auto const reuser = queue.upload(all(-1));
        queue.launch(graph);
    }
    CHECK(contents() == all(3));
}

TEST_CASE_METHOD(Fixture, "an empty capture gives a graph that does nothing") {
    queue.launch(queue.capture([] {}));
    CHECK(contents() == all(0));
}

TEST_CASE_METHOD(Fixture, "what needs a wait is refused during a capture, and the queue still works") {
    auto const event = queue.record();
    auto const empty = queue.capture([] {});
    auto const refused = [&](auto const& action) {
        Error const error = errorOf([&] {
            queue.capture([&] {
                add();
                action();
            });
        });
        CHECK(error.kind() == ErrorKind::invalidArgument);
        CHECK(mentions(error, "during a capture"));
    };
    refused([&] { queue.wait(); });
    refused([&] { contents(); });
    refused([&] { queue.copy(all(5), sums); });
    refused([&] { queue.record(); });
    refused([&] { queue.waitFor(event); });
    refused([&] { queue.launch(empty); });
    refused([&] { queue.capture([] {}); });
    add();
    CHECK(contents() == all(1));
}

TEST_CASE_METHOD(Fixture, "another thread's work during a capture runs at once and is not recorded") {
    std::vector<int> seen;
    auto const graph = queue.capture([&] {
        std::thread{[&] {
            add();
            seen = contents();
        }}.join();
        add();
    });
    CHECK(seen == all(1));
    queue.launch(graph);
    CHECK(contents() == all(2));
}

TEST_CASE_METHOD(Fixture, "a cooperative launch is replayed, or refused where HIP cannot record one") {
    auto const capture = [&] { return queue.capture([&] { queue.launch(WorkDiv{2, 64}, CountThreads{}, sums); }); };
    if (capturesAll()) {
        auto const graph = capture();
        queue.launch(graph);
        queue.launch(graph);
        CHECK(contents()[0] == 256);
    } else {
        CHECK(errorOf(capture).kind() == ErrorKind::cooperativeLaunch);
    }
}

TEST_CASE_METHOD(Fixture, "a host function runs on each replay, or is refused where HIP cannot record one") {
    int calls = 0;
    auto const capture = [&] {
        return queue.capture([&] {
            queue.call([&] {
                if (++calls == 2)
                    throw std::logic_error{"second call"};
            });
        });
    };
    if (capturesAll()) {
        auto const graph = capture();
        queue.launch(graph);
        queue.wait();
        queue.launch(graph);
        CHECK_THROWS_AS(queue.wait(), std::logic_error);
        CHECK(calls == 2);
    } else {
        CHECK(mentions(errorOf(capture), "cannot capture a host function"));
    }
}

} // namespace suri::test::graph_test
