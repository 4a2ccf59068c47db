#include "support/queued_work.hpp"

#include <suri/algorithm.hpp>

#include <algorithm>

namespace suri::test::any_test {

static_assert(std::is_same_v<decltype(Queue{}), AnyQueue> && std::is_same_v<decltype(Device{}), Device<Any>>);
static_assert(std::is_same_v<decltype(Queue{std::declval<Queue<Api>>()}), Queue<Api>>);
static_assert(std::is_convertible_v<Queue<Api>, AnyQueue> && !std::is_constructible_v<Queue<Api>, AnyQueue>);
static_assert(std::is_convertible_v<BufferView<Api, int>, BufferView<Any, int const>>);
static_assert(!std::is_constructible_v<BufferView<Api, int>, BufferView<Any, int>>);
static_assert(SURI_VERSION >= 200);

struct Solver {
    AnyQueue queue;
    AnyBuffer<int, 2> field;
};

struct IsOdd {
    SURI_FN bool operator()(int value) const { return value % 2 != 0; }
};

struct Triple {
    SURI_FN int operator()(int value) const { return 3 * value; }
};

/// It has every optional part of a Config.
struct SumThroughShared {
    static constexpr bool cooperative = true;

    static auto dynamicShared(Vec<1> block, View<int const>, View<int>) { return arrays<int>(block[0]); }

    SURI_FN void operator()(auto const& acc, View<int const> values, View<int> total) const {
        auto [own] = acc.dynamicShared();
        own[acc.block.rank()] = 0;
        for (auto i : acc.grid.each(values.size()))
            own[acc.block.rank()] += values[i];
        int const sum = acc.grid.reduce(own[acc.block.rank()]);
        if (acc.grid.rank() == 0)
            total[0] = sum;
    }
};

inline void doubleEach(AnyQueue const& queue, View<int> values) {
    queue.forEach(values.size(), [=] SURI_FN(Index i) { values[i] *= 2; });
}

TEST_CASE("a queue without a device is on the one that dispatch picks") {
    Queue const queue;
    CHECK(queue.device() == testDevice());
    CHECK(queue.device() == Device<Any>{});
    CHECK(queue.device() == dispatch<Any>([](Device<Any> const& device) { return device; }));
    CHECK(std::string{queue.device().apiName()} == Api::name);
    CHECK(Queue{QueueOptions{.blocking = true}}.device() == testDevice());
}

TEST_CASE("the devices of Any are those of the GPU's API and then the CPU") {
    std::vector<Device<Any>> const all = devices<Any>();
    REQUIRE(all.size() == (onGpu ? devices<Api>().size() + 1 : 1));
    CHECK(all.front() == Device<Api>{});
    CHECK(all.back() == Device<Cpu>{});
    CHECK(Device<Any>{0} == all.front());
    CHECK(errorOf([&] { return Device<Any>{static_cast<int>(all.size())}; }).kind() == ErrorKind::noDevice);
}

TEST_CASE("one launch of a queue of Any runs on each of its file's APIs") {
    for (Device<Any> const& device : {Device<Any>{}, Device<Any>{Device<Cpu>{}}, Device<Any>{simulate("gfx942")}}) {
        CAPTURE(device.properties().name);
        Queue const queue{device};
        auto values = queue.upload(countFrom(0, 1000));
        auto total = alloc<int>(queue, 1);
        queue.launch(over(values.size()), AddToEach{}, values, 1);
        doubleEach(queue, values.view());
        queue.launch(Task{WorkDiv{2, 64}, SumThroughShared{}, values, total});
        CHECK(queue.download(total)[0] == 1000 * 1001);
        CHECK(plan(device, WorkDiv{2, 64}, SumThroughShared{}, values, total).dynamicSharedBytes == 256);
    }
}

TEST_CASE("a plain struct holds a queue and a buffer") {
    Solver solver;
    solver.field = alloc<int>(solver.queue, Vec{2, 3});
    solver.queue.fill(solver.field, 7);
    CHECK(solver.queue.download(solver.field) == std::vector<int>(6, 7));
}

TEST_CASE("Any has the plans, graphs and events of the typed queue") {
    Queue const typed{testDevice()};
    AnyQueue const queue = typed;
    auto values = queue.upload(countFrom(0, 100));
    CHECK(toString(plan(queue.device(), over(5000), AddToEach{}, values, 1)) ==
          toString(plan(typed.device(), over(5000), AddToEach{}, values, 1)));

    Graph<Any> const graph = queue.capture([&] { typed.launch(over(values.size()), AddToEach{}, values, 2); });
    Event<Any> const start = typed.record();
    queue.launch(graph);
    typed.launch(graph);
    typed.launch(as<Api>(graph));
    Queue const other;
    other.waitFor(queue.record());
    CHECK(other.download(values) == countFrom(6, 100));
    CHECK(typed.record().secondsSince(start) >= 0);
    CHECK(as<Api>(start).done());
}

TEST_CASE("every algorithm takes a queue of Any") {
    for (Device<Any> const& device : {Device<Any>{}, Device<Any>{Device<Cpu>{}}}) {
        Queue const queue{device};
        std::vector<int> expected = countFrom(0, 20'000);
        auto const in = queue.upload(expected);
        auto out = alloc<int>(queue, in.size());
        CHECK(reduce(queue, in, 0) == 19'999 * 10'000);
        CHECK(transformReduce(queue, in, 0, plus, Triple{}) == 3 * 19'999 * 10'000);
        REQUIRE(copyIf(queue, in, out, IsOdd{}) == 10'000);
        CHECK(queue.download(out.subview(9'999, 1))[0] == 19'999);
        transform(queue, in, out, Triple{});
        CHECK(queue.download(out).back() == 3 * 19'999);
        exclusiveScan(queue, in, out, 0);
        CHECK(queue.download(out).back() == 19'999 * 9'999);
        inclusiveScan(queue, in, out);
        std::partial_sum(expected.begin(), expected.end(), expected.begin());
        CHECK(queue.download(out) == expected);
    }
}

TEST_CASE("typed handles convert to Any, and back by a checked call") {
    Queue const typed{testDevice()};
    AnyQueue const queue = typed;
    CHECK(queue == typed);
    CHECK(as<Api>(queue) == typed);
    CHECK(as<Api>(queue.device()) == typed.device());
    CHECK(isOn<Api>(queue));

    AnyBuffer<int> values = typed.upload(countFrom(0, 10));
    BufferView<Api, int> const view = as<Api>(values.view());
    queue.launch(over(10), AddToEach{}, view, 1);
    typed.launch(over(10), AddToEach{}, BufferView<Any, int>{view}, 1);
    Buffer<Api, int> const back = as<Api>(std::move(values));
    CHECK(typed.download(back) == countFrom(2, 10));
    CHECK(isOn<Api>(AnyBuffer<int>{}));
}

TEST_CASE("the native stream and event of Any are the typed ones") {
    Queue const typed{testDevice()};
    AnyQueue const queue = typed;
    Api::Stream stream = queue.native();
    CHECK(stream == typed.native());
    auto const event = typed.record();
    Api::Event native = Event<Any>{event}.native();
    CHECK(native == event.native());

    Queue const adopter{queue.device(), stream};
    CHECK(as<Api>(adopter).native() == stream);
    CHECK(mentions(errorOf([&] { return Queue{queue.device(), native}; }), "was used as another's"));
}

} // namespace suri::test::any_test
