// Events that outlive their queue, on a device that reads an event's stream whenever it is asked about the event.

#include "support/device.hpp"
#include "support/mock_api.hpp"

#include <optional>

namespace suri::test::mock_event_test {

struct Touch {
    void operator()(auto const&, View<int>) const {}
};

/// A queue on its own stream, or on one that its owner destroys as soon as the queue has gone.
struct WithPassingQueue : WithMock {
    Queue<Mock> const& open(bool adopts) {
        if (!adopts)
            return queue.emplace(device);
        Mock::createStream(device.properties(), adopted);
        return queue.emplace(device, adopted);
    }

    /// Work that Suri knows nothing of.
    void workFor(double milliseconds) {
        queue.value().native()->work.emplace_back([this, milliseconds] {
            mockClock += milliseconds;
            ++worksEnded;
        });
    }

    void close() {
        queue.reset();
        if (adopted != nullptr)
            Mock::destroyStream(adopted);
    }

    Device<Mock> device = newMockDevice();
    Mock::Stream adopted = nullptr;
    std::optional<Queue<Mock>> queue;
    int worksEnded = 0;
};

TEST_CASE_METHOD(WithPassingQueue, "events are waited for, followed and timed after their queue and stream have gone") {
    bool const adopts = GENERATE(false, true);
    std::size_t const passed = GENERATE(0U, 1U, 2U, 3U);
    CAPTURE(adopts, passed);
    {
        Queue const other{device};
        auto const before = other.record();
        auto const& first = open(adopts);
        std::vector<Event<Mock>> events;
        for (double const milliseconds : {1.0, 2.0, 4.0}) {
            workFor(milliseconds);
            events.push_back(first.record());
        }
        if (passed > 0)
            events[passed - 1].wait();
        // A float of milliseconds could not tell them apart from so far away.
        mockClock += passed == 3 ? 1e9 : 0;
        close();
        CHECK(events[2].done() == (!adopts || passed == 3));
        other.waitFor(events[2]);
        other.wait();
        CHECK(worksEnded == 3);
        CHECK(events[1].secondsSince(events[0]) == Catch::Approx(0.002));
        CHECK(events[2].secondsSince(events[1]) == Catch::Approx(0.004));
        CHECK((passed == 3 || events[2].secondsSince(before) == Catch::Approx(0.007)));
        Mock::waitForEvent(events[0].native());
    }
    CHECK(mock.usesOfFreedMemory == 0);
    CHECK(mock.liveObjects == 0);
}

TEST_CASE_METHOD(WithPassingQueue, "a buffer that outlives its queue is used and freed in order") {
    bool const adopts = GENERATE(false, true);
    {
        Queue const other{device};
        auto const& first = open(adopts);
        workFor(1);
        auto values = alloc<int>(first, 1);
        close();
        CHECK(mock.count("destroyStream") == 1);
        other.launch(over(1), Touch{}, values);
        other.wait();
        CHECK(worksEnded == 1);
    }
    Mock::waitForDevice();
    Queue{device}.wait();
    CHECK(mock.usesOfFreedMemory == 0);
    CHECK(mock.liveObjects == 0);
}

TEST_CASE_METHOD(WithPassingQueue, "a dropped buffer may still wait for its work when the queue goes") {
    bool const adopts = GENERATE(false, true);
    auto const& first = open(adopts);
    first.launch(over(1), Touch{}, allocPinned<int>(first, 1));
    close();
    Mock::waitForDevice();
    Queue{device}.wait();
    CHECK(mock.usesOfFreedMemory == 0);
    CHECK(mock.liveObjects == 0);
}

TEST_CASE_METHOD(WithPassingQueue, "an event of a queue that went during its owner's capture waits for the device") {
    Mock::Graph graph = nullptr;
    {
        auto const& first = open(true);
        auto const start = first.record();
        workFor(1);
        auto const end = first.record();
        Mock::beginCapture(adopted);
        queue.reset();
        Mock::endCapture(adopted, graph);
        close();
        end.wait();
        CHECK(worksEnded == 1);
        CHECK(mentions(errorOf([&] { end.secondsSince(start); }), "was being captured"));
    }
    Mock::destroyGraph(graph);
    Queue{device}.wait();
    CHECK(mock.usesOfFreedMemory == 0);
    CHECK(mock.brokenCaptures == 0);
    CHECK(mock.liveObjects == 0);
}

TEST_CASE_METHOD(WithMock, "a dropped buffer's event is not asked about while its stream is being captured") {
    Queue const queue{newMockDevice()};
    queue.launch(over(1), Touch{}, allocPinned<int>(queue, 1));
    Index const queries = mock.count("eventIsDone");
    queue.capture([&] {
        alloc<int>(queue, 1);
        CHECK(mock.count("eventIsDone") == queries);
    });
}

} // namespace suri::test::mock_event_test
