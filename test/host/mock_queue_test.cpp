#include "support/device.hpp"
#include "support/mock_api.hpp"

#include <optional>
#include <set>
#include <thread>

namespace suri::test::mock_queue_test {

struct Touch {
    void operator()(auto const&, View<int>) const {}
};

struct TouchTogether : Touch {
    static constexpr bool cooperative = true;
};

TEST_CASE_METHOD(WithMock, "each call uses its own device, and leaves the caller's as it was") {
    mock.currentDevice = 2;
    {
        Queue const first{Device<Mock>{0}};
        Queue const second{Device<Mock>{1}};
        for (Queue<Mock> const& queue : {first, second}) {
            auto values = queue.upload(std::vector{1, 2});
            queue.launch(over(2), Touch{}, values);
            CHECK(mock.launches.back().device == queue.device().index());
            errorOf([&] { queue.launch(WorkDiv{1, 0}, Touch{}, values); });
            queue.record().wait();
            CHECK(mock.currentDevice == 2);
        }
    }
    CHECK(mock.currentDevice == 2);
}

TEST_CASE_METHOD(WithMock, "a kernel cannot be given another device's buffer, unless it is pinned or managed") {
    Queue const first{Device<Mock>{0}};
    Queue const second{Device<Mock>{1}};
    auto own = alloc<int>(first, 4);
    Error const error = errorOf([&] { second.launch(over(4), Touch{}, own); });
    CHECK(error.kind() == ErrorKind::invalidArgument);
    CHECK(mentions(error, "argument 1 is a buffer of mock:0, and the queue is of mock:1"));

    second.launch(over(4), Touch{}, allocPinned<int>(first, 4));
    second.launch(over(4), Touch{}, allocManaged<int>(first, 4));
    CHECK(mock.launches.size() == 2);
    CHECK(errorOf([&] { second.record().secondsSince(first.record()); }).kind() == ErrorKind::invalidArgument);
}

TEST_CASE_METHOD(WithMock, "memory is freed once the work of every queue on it has ended, and not before") {
    mock.pools = GENERATE(true, false);
    auto const kind = GENERATE(detail::Memory::device, detail::Memory::pinned);
    bool const ownerFirst = GENERATE(true, false);
    bool const shared = GENERATE(true, false);
    Queue const owner{newMockDevice()};
    Queue const guest = shared ? Queue{owner.device()} : owner;
    int const before = mock.liveObjects;
    {
        auto values = detail::allocate<int>(owner, kind, 4);
        owner.launch(over(4), Touch{}, values);
        guest.launch(over(4), Touch{}, values.subview(0, 2));
    }
    CHECK(mock.count("waitForStream") + mock.count("waitForEvent") == 0);
    (ownerFirst ? owner : guest).wait();
    (ownerFirst ? guest : owner).wait();
    CHECK(mock.usesOfFreedMemory == 0);
    CHECK(mock.liveObjects == before);
}

TEST_CASE_METHOD(WithMock, "once a second thread has used a queue, every wait for it is for an event") {
    Queue const queue{newMockDevice()};
    auto values = queue.upload(std::vector{1, 2});
    CHECK(mock.count("waitForStream") == 1);

    std::thread{[&] { queue.launch(over(2), Touch{}, values); }}.join();
    int const before = mock.liveObjects;
    queue.wait();
    CHECK(queue.download(values) == std::vector{1, 2});
    CHECK(mock.count("waitForStream") == 1);
    CHECK(mock.count("waitForEvent") == 2);
    CHECK(mock.liveObjects == before);
}

TEST_CASE_METHOD(WithMock, "a queue of two threads waits although it gets no event") {
    Queue const queue{newMockDevice()};
    bool done = false;
    std::thread{[&] { queue.call([&done] { done = true; }); }}.join();
    std::size_t const first = mock.calls.size();
    queue.wait();
    std::string const failing = GENERATE("createEvent", "record");
    auto const place = std::find(mock.calls.begin() + static_cast<long>(first), mock.calls.end(), failing);
    REQUIRE(place != mock.calls.end());
    std::size_t const offset = static_cast<std::size_t>(place - mock.calls.begin()) - first;

    done = false;
    queue.call([&done] { done = true; });
    int const before = mock.liveObjects;
    mock.failingCall = mock.calls.size() + offset + 1;
    queue.wait();
    CHECK(done);
    CHECK(mock.count("waitForStream") == 1);
    CHECK(mock.liveObjects == before);
}

TEST_CASE_METHOD(WithMock, "the source of a copy may be dropped while the copy is queued") {
    Queue const owner{newMockDevice()};
    Queue const guest{owner.device()};
    auto target = alloc<int>(guest, 2);
    guest.copy(owner.upload(std::vector{1, 2}), target);
    owner.wait();
    CHECK(guest.download(target) == std::vector{1, 2});
    CHECK(mock.usesOfFreedMemory == 0);
}

TEST_CASE_METHOD(WithMock, "another queue uses pooled memory only once the allocating queue has got that far") {
    Queue const owner{newMockDevice()};
    Queue const guest{owner.device()};
    bool earlierWorkEnded = false;
    owner.call([&] { earlierWorkEnded = true; });
    auto values = alloc<int>(owner, 4);
    guest.launch(over(4), Touch{}, values);
    guest.wait();
    CHECK(earlierWorkEnded);
}

TEST_CASE_METHOD(WithMock, "what a host function drops is given back later, outside it") {
    {
        Queue const queue{newMockDevice()};
        std::optional held{std::tuple{Queue{queue.device()}, allocPinned<int>(queue, 4), queue.record()}};
        std::size_t callsInside = 1;
        queue.call([&] {
            std::size_t const before = mock.calls.size();
            held.reset();
            callsInside = mock.calls.size() - before;
        });
        queue.wait();
        CHECK(callsInside == 0);
    }
    CHECK(mock.liveObjects == 0);
}

TEST_CASE_METHOD(WithMock, "a file that has no kernels for an API still fills its buffers") {
    Queue const queue{newMockDevice()};
    auto numbers = alloc<int>(queue, Vec{2, 2});
    auto flags = alloc<bool>(queue, 3);
    queue.fill(numbers, 7);
    queue.fill(flags, true);
    CHECK(queue.download(numbers) == std::vector{7, 7, 7, 7});
    CHECK(queue.download(flags) == std::vector{true, true, true});
}

TEST_CASE_METHOD(WithMock, "a box of three axes is one call to the vendor, and a dense one a plain copy") {
    Queue const queue{newMockDevice()};
    auto const from = alloc<int>(queue, Vec{5, 6, 7});
    auto to = alloc<int>(queue, Vec{5, 6, 7});
    queue.copy(from.subview({1, 1, 1}, {3, 3, 3}), to.subview({0, 0, 0}, {3, 3, 3}));
    queue.copy(from.subview({1, 0, 0}, {3, 6, 7}), to.subview({0, 0, 0}, {3, 6, 7}));
    CHECK(mock.count("copyBox") == 1);
    CHECK(mock.count("copy") == 1);
}

/// Uses every part of a queue. It keeps all that it makes, so that no failure is swallowed by a destructor.
struct Workload {
    void run(Device<Mock> const& device) {
        queues.emplace_back(device);
        queues.emplace_back(device);
        Queue<Mock> const& queue = queues[0];
        buffers.push_back(queue.upload(std::vector{1, 2, 3}));
        buffers.push_back(allocPinned<int>(queue, 3));
        queue.launch(over(3), Touch{}, buffers[0]);
        queue.launch(over(3), TouchTogether{}, buffers[0]);
        events.push_back(queue.record());
        queues[1].waitFor(events[0]);
        queues[1].copy(buffers[0], buffers[1]);
        queues[1].call([token = token] {});
        events.push_back(queues[1].record());
        events[1].secondsSince(events[0]);
        events[1].done();
        queue.wait();
    }

    std::shared_ptr<int> token;
    std::vector<Queue<Mock>> queues{};
    std::vector<Buffer<Mock, int>> buffers{};
    std::vector<Event<Mock>> events{};
};

inline std::size_t callsOfWorkload(bool withCleanUp) {
    mock = {};
    std::optional<Workload> workload{Workload{}};
    workload->run(newMockDevice());
    if (withCleanUp)
        workload.reset();
    return mock.calls.size();
}

TEST_CASE("a failure of any call to the vendor is reported, leaks nothing and leaves the queue usable") {
    std::size_t const calls = callsOfWorkload(false);
    for (std::size_t failing = 1; failing <= calls; ++failing) {
        mock = {};
        mock.failingCall = failing;
        auto const token = std::make_shared<int>();
        {
            auto const device = newMockDevice();
            Workload workload{token};
            Error const error = errorOf([&] { workload.run(device); });
            CAPTURE(failing, mock.calls.at(failing - 1));
            CHECK(error.nativeCode() == mock.failure);
            CHECK(mentions(error, "Mock GPU"));

            Queue const queue = workload.queues.empty() ? Queue{device} : workload.queues[0];
            auto values = queue.upload(std::vector{4, 5});
            queue.launch(over(2), TouchTogether{}, values);
            CHECK(queue.download(values) == std::vector{4, 5});
        }
        CAPTURE(failing, mock.calls.at(failing - 1));
        CHECK(mock.liveObjects == 0);
        CHECK(mock.usesOfFreedMemory == 0);
        CHECK(token.use_count() == 1);
    }
}

TEST_CASE("a failure while cleaning up is quiet, and costs at most the object that it was about") {
    std::size_t const first = callsOfWorkload(false) + 1;
    std::size_t const last = callsOfWorkload(true);
    for (std::size_t failing = first; failing <= last; ++failing) {
        mock = {};
        mock.failingCall = failing;
        CHECK_NOTHROW(Workload{}.run(newMockDevice()));
        CAPTURE(failing, mock.calls.at(failing - 1));
        CHECK(mock.liveObjects <= 1);
        CHECK(mock.usesOfFreedMemory == 0);
    }
}

/// The work that Workload leaves out, since it makes streams and events of its own and drops them on the way.
inline void runPassingWork(Queue<Mock> const& queue, Queue<Mock> const& elsewhere, std::shared_ptr<int> const& token) {
    auto from = alloc<int>(queue, Vec{3, 3});
    auto to = allocManaged<int>(queue, Vec{3, 3});
    queue.launch(queue.capture([&] {
        queue.launch(over(1), TouchTogether{}, alloc<int>(queue, 1));
        queue.call([token] {});
        queue.copy(from, to);
    }));
    queue.copy(from.subview({0, 0}, {2, 2}), to.subview({1, 1}, {2, 2}));
    detail::ScratchLease{detail::Access::stateOf(queue), 100}.data();
    auto far = elsewhere.upload(to);
    queue.copy(far, from);
}

TEST_CASE("the workloads reach every call to the vendor") {
    callsOfWorkload(true);
    runPassingWork(Queue{newMockDevice()}, Queue{Device<Mock>{1}}, {});
    std::set<std::string> const reached{mock.calls.begin(), mock.calls.end()};
    for (char const* call : {"deviceContext",
                             "getContext",
                             "setContext",
                             "createStream",
                             "destroyStream",
                             "waitForStream",
                             "streamWaitForEvent",
                             "call",
                             "createEvent",
                             "destroyEvent",
                             "record",
                             "waitForEvent",
                             "eventIsDone",
                             "elapsed",
                             "createPool",
                             "allocateInOrder",
                             "freeInOrder",
                             "allocate",
                             "free",
                             "copy",
                             "copyBox",
                             "zero",
                             "beginCapture",
                             "endCapture",
                             "launchGraph",
                             "destroyGraph",
                             "load",
                             "allowDynamicShared",
                             "blocksPerMultiprocessor",
                             "launch"}) {
        CAPTURE(call);
        CHECK(reached.contains(call));
    }
}

TEST_CASE("a failure in a capture, a replay, a box or a copy between devices leaves the queues usable") {
    bool const pools = GENERATE(true, false);
    for (std::size_t failing = 1, calls = 1; failing <= calls; ++failing) {
        mock = {};
        mock.pools = pools;
        auto const token = std::make_shared<int>();
        std::string failed;
        bool reported = false;
        {
            Queue const queue{newMockDevice()};
            Queue const elsewhere{newMockDevice(Mock::propertiesOf("sm_90"), 1)};
            std::size_t const before = mock.calls.size();
            mock.failingCall = before + failing;
            try {
                runPassingWork(queue, elsewhere, token);
            } catch (Error const& error) {
                reported = true;
                CHECK(error.nativeCode() == mock.failure);
            }
            calls = reported ? failing + 1 : mock.calls.size() - before;
            failed = mock.failingCall <= mock.calls.size() ? mock.calls[mock.failingCall - 1] : "";
            mock.failingCall = 0;
            CHECK(queue.download(elsewhere.upload(queue.upload(std::vector{4, 5}))) == std::vector{4, 5});
        }
        CAPTURE(pools, failing, failed);
        // Only a clean-up keeps quiet, and it may cost the object that it was about.
        for (char const* work : {"copy", "zero", "launch", "alloc", "Capture", "call", "createStream"})
            CHECK((reported || failed.find(work) == std::string::npos));
        CHECK(mock.liveObjects <= (reported ? 0 : 1));
        CHECK(mock.usesOfFreedMemory == 0);
        CHECK(token.use_count() == 1);
    }
}

TEST_CASE_METHOD(WithMock, "a copy is done with ordinary host memory even if the wait for it fails") {
    Queue const queue{newMockDevice()};
    auto values = alloc<int>(queue, 2);
    std::vector host{1, 2};
    std::size_t const before = mock.calls.size();
    queue.copy(host, values);
    REQUIRE(mock.calls.back() == "waitForStream");
    mock.failingCall = 2 * mock.calls.size() - before;
    errorOf([&] { queue.copy(host, values); });
    host = {3, 4};
    CHECK(queue.download(values) == std::vector{1, 2});
}

} // namespace suri::test::mock_queue_test
