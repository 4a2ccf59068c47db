// Copies and events between the devices of mock APIs. A mock's work runs only once somebody waits for it, so a missing
// wait always shows.

#include "support/mock_api.hpp"
#include "support/queued_work.hpp"

#include <suri/runtime/memory/staging_buffer.hpp>

#include <optional>

namespace suri::test::mock_devices_test {

struct Home {
    char const* api;
    int device;
    char const* end;
};

/// Of each block of device memory, by its first byte.
inline std::map<void const*, Home> homes;

/// A mock whose copies fail on the memory of any other device than the current one.
template <class TApi>
struct Strict : Mock { // NOLINT(bugprone-crtp-constructor-accessibility): a table, of which there are no objects.
    static Result allocateInOrder(Pool pool, Stream stream, Index bytes, void*& memory) {
        Result const status = Mock::allocateInOrder(pool, stream, bytes, memory);
        if (!failed(status))
            homes[memory] = {TApi::name, mock.currentDevice, static_cast<char*>(memory) + bytes};
        return status;
    }

    static Result copy(Stream stream, void const* from, void* to, Index bytes) {
        return reaches(mock.currentDevice, from) && reaches(mock.currentDevice, to)
                   ? Mock::copy(stream, from, to, bytes)
                   : 1;
    }

    static Result copyBox(Stream stream, detail::BoxCopy const& box) {
        Result status = 0;
        for (Index slice = 0; slice < box.slices; ++slice)
            for (Index row = 0; row < box.rows && !failed(status); ++row)
                status = copy(
                    stream, static_cast<char const*>(box.from) + slice * box.fromPitch.slice + row * box.fromPitch.row,
                    static_cast<char*>(box.to) + slice * box.toPitch.slice + row * box.toPitch.row, box.bytes);
        return status;
    }

    static bool reaches(int device, void const* memory) {
        auto const next = homes.upper_bound(memory);
        if (next == homes.begin())
            return true;
        Home const& home = std::prev(next)->second;
        return memory >= home.end || (home.api == TApi::name && home.device == device);
    }
};

/// Like CUDA and HIP.
struct Peers : Strict<Peers> {
    static constexpr char const* name = "peers";

    static Result copyPeer(Stream stream, void const* from, int fromDevice, void* to, int toDevice, Index bytes) {
        return reaches(fromDevice, from) && reaches(toDevice, to) ? Mock::copy(stream, from, to, bytes) : 1;
    }
};

/// Like OpenCL.
struct Islands : Strict<Islands> {
    static constexpr char const* name = "islands";
};

struct WithDevices : WithMock {
    WithDevices() { homes.clear(); }
};

/// Queues a host function that gives the buffer `countFrom(first, ...)`.
template <class TApi, int N>
void queueCount(Queue<TApi> const& queue, Buffer<TApi, int, N>& buffer, int first) {
    queue.call([data = buffer.data(), size = buffer.size(), first] { std::iota(data, data + size, first); });
}

template <class From, class To, class Copier>
void checkOrder(Device<From> const& source, Device<To> const& target, Device<Copier> const& copier) {
    CAPTURE(From::name, source.index(), To::name, target.index(), Copier::name, copier.index());
    Queue const writer{source};
    Queue const reader{target};
    auto from = alloc<int>(writer, 5);
    auto to = alloc<int>(reader, 5);
    queueCount(writer, from, 10);
    queueCount(reader, to, 20);
    Queue{copier}.copy(from, to);
    queueCount(writer, from, 30);
    writer.wait();
    CHECK(reader.download(to) == countFrom(10, 5));
}

TEST_CASE_METHOD(WithDevices, "a copy between any two devices, by a queue of any, follows the work of both sides") {
    for (int const copier : {0, 1, 2}) {
        checkOrder(Device<Peers>{0}, Device<Peers>{1}, Device<Peers>{copier});
        checkOrder(Device<Islands>{0}, Device<Islands>{1}, Device<Islands>{copier});
        checkOrder(Device<Peers>{0}, Device<Islands>{1}, Device<Peers>{copier});
        checkOrder(Device<Peers>{0}, Device<Islands>{1}, Device<Islands>{copier});
        checkOrder(Device<Cpu>{}, Device<Peers>{1}, Device<Peers>{copier});
    }
    checkOrder(Device<Peers>{1}, Device<Peers>{1}, Device<Peers>{0});
    checkOrder(Device<Islands>{1}, Device<Islands>{1}, Device<Cpu>{});
    checkOrder(Device<Peers>{1}, Device<Islands>{2}, Device<Cpu>{});
    checkOrder(Device<Peers>{1}, simulate("gfx942"), Device<Cpu>{});
    checkOrder(simulate("sm_90"), simulate("gfx942"), Device<Cpu>{});
    CHECK(mock.liveObjects == 0);
    CHECK(mock.currentDevice == 0);
}

TEST_CASE_METHOD(WithDevices, "a copy between peers returns at once, and later work on either side comes after it") {
    auto const kind = GENERATE(detail::Memory::device, detail::Memory::pinned);
    bool const writerFirst = GENERATE(true, false);
    Queue const writer{Device<Peers>{0}};
    Queue const reader{Device<Peers>{1}};
    Queue const copier{Device<Peers>{1}};
    auto from = detail::allocate<int>(writer, kind, 5);
    auto to = alloc<int>(reader, 5);
    queueCount(writer, from, 10);
    copier.copy(from, to);
    CHECK(mock.count("waitForStream") + mock.count("waitForEvent") == 0);
    queueCount(writer, from, 30);
    if (writerFirst)
        writer.wait();
    CHECK(reader.download(to) == countFrom(10, 5));
}

TEST_CASE_METHOD(WithDevices, "a copy from another device follows a queue that only used the buffer") {
    Queue const owner{Device<Peers>{0}};
    Queue const guest{Device<Peers>{0}};
    auto values = owner.upload(countFrom(0, 5));
    auto const later = guest.upload(countFrom(10, 5));
    guest.copy(later, values);
    SECTION("as peers") {
        Queue const other{Device<Peers>{1}};
        CHECK(other.download(other.upload(values)) == countFrom(10, 5));
    }
    SECTION("through the host") {
        CHECK(Queue{Device<Islands>{}}.download(values) == countFrom(10, 5));
    }
}

template <class To>
void checkDropping() {
    {
        Queue const reader{Device<To>{1}};
        auto to = alloc<int>(reader, 5);
        reader.copy(Queue{Device<Peers>{0}}.upload(countFrom(0, 5)), to);
        CHECK(reader.download(to) == countFrom(0, 5));

        Queue const writer{Device<Peers>{0}};
        std::optional from{writer.upload(countFrom(10, 5))};
        writer.call([&] { from.reset(); });
        reader.copy(from->view(), to);
        writer.wait();
        CHECK(reader.download(to) == countFrom(10, 5));

        writer.copy(writer.upload(countFrom(20, 5)), alloc<int>(reader, 5));
        reader.wait();
    }
    CHECK(mock.usesOfFreedMemory == 0);
    CHECK(mock.liveObjects == 0);
}

TEST_CASE_METHOD(WithDevices, "the buffers and queues of a copy between devices may go at any time") {
    checkDropping<Peers>();
    checkDropping<Islands>();
}

template <int N>
void checkBox(Vec<N> const& extent) {
    CAPTURE(extent[0], extent[N - 1]);
    Queue const first{Device<Peers>{0}};
    Queue const second{Device<Peers>{1}};
    Vec<N> const offset = Vec<N>::all(1);
    auto const from = first.upload(countFrom(0, (extent + 1).product()), extent + 1);
    auto to = alloc<int>(second, extent + 1);
    second.copy(from.subview(offset, extent), to.subview({}, extent));
    // Outside the CHECK, which would print millions of numbers.
    bool const same = second.download(to.subview({}, extent)) == first.download(from.subview(offset, extent));
    CHECK(same);
}

TEST_CASE_METHOD(WithDevices, "boxes pass through the host whole, in one piece or in several") {
    constexpr Index piece = detail::StagingBuffer::capacity / Index{sizeof(int)};
    checkBox(Vec{2, 3, 4});
    checkBox(Vec{2, 3, 2, 4});
    checkBox(Vec{5, piece / 4});
    checkBox(Vec{2, piece + 3});
}

TEST_CASE_METHOD(WithDevices, "a queue waits for an event of another device or API") {
    Queue const source{Device<Peers>{0}};
    auto const seesEarlierWork = [&](auto const& queue) {
        auto const written = std::make_shared<bool>();
        bool seen = false;
        source.call([written] { *written = true; });
        queue.waitFor(source.record());
        queue.call([&] { seen = *written; });
        queue.wait();
        return seen;
    };
    CHECK(seesEarlierWork(Queue{Device<Peers>{1}}));
    CHECK(seesEarlierWork(Queue{Device<Islands>{1}}));
    CHECK(seesEarlierWork(Queue{Device<Cpu>{}}));
}

TEST_CASE_METHOD(WithDevices, "a capture refuses another device's buffer and another API's event") {
    Queue const queue{Device<Peers>{0}};
    auto own = alloc<int>(queue, 4);
    auto const foreign = alloc<int>(Queue{Device<Peers>{1}}, 4);
    auto const event = Queue{Device<Cpu>{}}.record();
    CHECK(mentions(errorOf([&] { queue.capture([&] { queue.copy(foreign, own); }); }),
                   "another device during a capture"));
    CHECK(mentions(errorOf([&] { queue.capture([&] { queue.waitFor(event); }); }), "event during a capture"));
}

TEST_CASE_METHOD(WithDevices, "a box of ordinary host memory is copied only once the stream is idle, for HIP 5") {
    Queue const queue{Device<Mock>{}};
    int values[4][4] = {};
    View const all{values[0], Vec{4, 4}};
    Index copiesSoFar = -1;
    queue.call([&] { copiesSoFar = mock.count("copyBox"); });
    queue.copy(all.subview({0, 0}, {2, 2}), all.subview({2, 2}, {2, 2}));
    CHECK(copiesSoFar == 0);
    CHECK(mock.count("copyBox") == 1);
}

/// Fails the copy's vendor calls in turn. That of a clean-up is quiet, and costs its object.
template <class To>
void checkFailures() {
    for (std::size_t failing = 1, calls = 1; failing <= calls; ++failing) {
        mock = {};
        homes.clear();
        std::string failed;
        {
            Queue const writer{Device<Peers>{0}};
            Queue const reader{Device<To>{1}};
            auto const from = writer.upload(countFrom(0, 5));
            auto to = alloc<int>(reader, 5);
            std::size_t const before = mock.calls.size();
            mock.failingCall = before + failing;
            try {
                reader.copy(from, to);
                calls = mock.calls.size() - before;
            } catch (Error const& error) {
                CHECK(error.nativeCode() == mock.failure);
                calls = failing + 1;
                reader.copy(from, to);
            }
            failed = mock.calls.size() >= mock.failingCall ? mock.calls[mock.failingCall - 1] : "";
            mock.failingCall = 0;
            CHECK(reader.download(to) == countFrom(0, 5));
        }
        CAPTURE(To::name, failing, failed);
        bool const ofCleanUp = failed.starts_with("destroy") || failed.ends_with("Context");
        CHECK(mock.liveObjects <= (ofCleanUp ? 1 : 0));
        CHECK(mock.usesOfFreedMemory == 0);
    }
}

TEST_CASE("a failure within a copy between devices leaves both usable") {
    checkFailures<Peers>();
    checkFailures<Islands>();
}

} // namespace suri::test::mock_devices_test
