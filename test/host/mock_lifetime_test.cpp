// What keeps memory alive, and what waits, on a device whose work runs as late as it may.

#include "support/device.hpp"
#include "support/mock_api.hpp"
#include "support/queue_model.hpp"

namespace suri::test::mock_lifetime_test {

struct MixAndTouch {
    void operator()(queue_model::Operands const& operands) const {
        mock.use(operands.from.data());
        mock.use(operands.to.data());
        queue_model::mixOnHost(operands);
    }
};

TEST_CASE_METHOD(WithMock, "random programs on several queues match their model, and free all that they make") {
    unsigned const seed = GENERATE(range(0U, 90U));
    CAPTURE(seed);
    mock.pools = seed % 4 != 0;
    Device<Mock> const device = seed < 60 ? newMockDevice() : newCachingMockDevice(seed % 2 == 0 ? 8192 : 1 << 20);
    queue_model::RandomProgram<Mock, MixAndTouch>{device, seed}.run(200);
    // A foreign graph's end frees its buffers, in whose streams' order it then waits once more.
    for (int round = 0; round < 3; ++round) {
        Mock::waitForDevice();
        Queue{device}.wait();
    }
    trimCaches(device);
    CHECK(mock.usesOfFreedMemory == 0);
    CHECK(mock.brokenCaptures == 0);
    CHECK(mock.liveObjects == 0);
}

struct Touch {
    void operator()(auto const&, View<int>) const {}
};

struct WithOwnersStream : WithMock {
    WithOwnersStream() {
        Mock::createStream(device.properties(), stream);
        stream->work.emplace_back([this] { ownersWorkEnded = true; });
    }

    Device<Mock> device = newMockDevice();
    Mock::Stream stream = nullptr;
    bool ownersWorkEnded = false;
};

TEST_CASE_METHOD(WithOwnersStream, "a queue on an adopted stream goes without a wait, unless its work needs one") {
    int ownersMemory = 0;
    SECTION("the owner's memory, and a buffer that has gone") {
        {
            Queue const queue{device, stream};
            queue.launch(over(1), Touch{}, View{&ownersMemory, 1});
            queue.launch(over(1), Touch{}, alloc<int>(queue, 1));
        }
        CHECK_FALSE(ownersWorkEnded);
    }
    SECTION("a buffer that lives on may be read at once") {
        auto values = allocPinned<int>(Queue{device}, 1);
        Queue{device, stream}.launch(over(1), Touch{}, values);
        CHECK(ownersWorkEnded);
    }
    SECTION("a host function may refer to the caller's variables") {
        Queue{device, stream}.call([] {});
        CHECK(ownersWorkEnded);
    }
    Mock::waitForDevice();
}

TEST_CASE_METHOD(WithOwnersStream, "a buffer of an adopted stream is freed after the owner's work on it") {
    {
        auto values = alloc<int>(Queue{device, stream}, 1);
        CHECK_FALSE(ownersWorkEnded);
    }
    Mock::waitForDevice();
    CHECK(mock.usesOfFreedMemory == 0);
    CHECK(mock.liveObjects == 1);
}

TEST_CASE_METHOD(WithOwnersStream, "a queue and its buffers may go during the owner's capture") {
    Mock::Graph graph = nullptr;
    {
        Queue const queue{device, stream};
        auto values = alloc<int>(queue, 1);
        queue.launch(over(1), Touch{}, values);
        Mock::beginCapture(stream);
    }
    Queue{device}.wait();
    CHECK_FALSE(ownersWorkEnded);
    Mock::endCapture(stream, graph);
    Mock::destroyGraph(graph);
    Queue{device}.wait();
    Queue{device}.wait();
    CHECK(mock.brokenCaptures == 0);
    CHECK(mock.usesOfFreedMemory == 0);
    CHECK(mock.liveObjects == 1);
}

TEST_CASE_METHOD(WithMock, "a host function keeps the buffer that it has a view of") {
    Queue const queue{newMockDevice()};
    Queue const owner{queue.device()};
    auto values = allocPinned<int>(owner, 1);
    queue.call([view = values.view()] { mock.use(view.data()); });
    values = {};
    owner.wait();
    queue.wait();
    CHECK(mock.usesOfFreedMemory == 0);
}

TEST_CASE_METHOD(WithMock, "replays of one graph on two queues run one after the other") {
    Queue const first{newMockDevice()};
    Queue const second{first.device()};
    int replays = 0;
    auto const graph = first.capture([&] { first.call([&] { ++replays; }); });
    first.launch(graph);
    second.launch(graph);
    second.wait();
    CHECK(replays == 2);
}

TEST_CASE_METHOD(WithMock, "many dropped buffers that wait for their work cost a constant number of calls each") {
    Queue const owner{newMockDevice()};
    Queue const guest{owner.device()};
    constexpr int buffers = 2000;
    for (int i = 0; i < buffers; ++i)
        guest.launch(over(1), Touch{}, alloc<int>(owner, 1));
    CHECK(mock.count("eventIsDone") < 20 * buffers);
}

} // namespace suri::test::mock_lifetime_test
