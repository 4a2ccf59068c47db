// The cache that stands in for a pool, on a device where each free waits for all work.

#include "support/device.hpp"
#include "support/mock_api.hpp"

#include <suri/algorithm.hpp>

namespace suri::test::mock_cache_test {

using detail::Memory;

struct Touch {
    void operator()(auto const&, View<char>) const {}
};

/// Gives the address of a buffer that has been dropped with its work still queued.
inline char const* useOnce(Queue<Mock> const& queue, Index bytes, Memory kind = Memory::device) {
    auto values = detail::allocate<char>(queue, kind, bytes);
    queue.launch(over(1), Touch{}, values);
    return values.data();
}

TEST_CASE_METHOD(WithMock, "a queue reuses its dropped buffers of about that size, with no wait and no free") {
    Queue const queue{newCachingMockDevice()};
    for (Index i = 0; i < 100; ++i)
        useOnce(queue, 100'000 + i);
    CHECK(mock.count("allocate") == 1);
    CHECK(mock.bytesInUse >= 100'099);
    CHECK(mock.bytesInUse <= 100'000 + 100'000 / 8);
    CHECK(mock.count("free") + mock.count("waitForStream") + mock.count("waitForEvent") == 0);
}

TEST_CASE_METHOD(WithMock, "a reduce that returns its value allocates only the first time, and never frees") {
    Queue const queue{newCachingMockDevice()};
    auto const values = alloc<int>(queue, 100'000);
    reduce(queue, values, 0);
    Index const allocations = mock.count("allocate");
    for (int i = 0; i < 10; ++i)
        reduce(queue, values, 0);
    CHECK(mock.count("allocate") == allocations);
    CHECK(mock.count("free") == 0);
}

TEST_CASE_METHOD(WithMock, "another queue, or the host, gets cached memory only once its work has ended") {
    Queue const first{newCachingMockDevice()};
    auto const kind = GENERATE(Memory::device, Memory::pinned);
    Queue const second = kind == Memory::device ? Queue{first.device()} : first;
    char const* const busy = useOnce(first, 1000, kind);
    auto const early = detail::allocate<char>(second, kind, 1000);
    CHECK(early.data() != busy);
    first.wait();
    CHECK(detail::allocate<char>(second, kind, 1000).data() == busy);
    CHECK(mock.count("free") == 0);
}

TEST_CASE_METHOD(WithMock, "another queue's work on a reused buffer follows the work on the dropped one") {
    Queue const owner{newCachingMockDevice()};
    Queue const guest{owner.device()};
    bool earlierWorkEnded = false;
    owner.call([&] { earlierWorkEnded = true; });
    char const* const busy = useOnce(owner, 1000);
    auto values = alloc<char>(owner, 1000);
    REQUIRE(values.data() == busy);
    guest.launch(over(1), Touch{}, values);
    guest.wait();
    CHECK(earlierWorkEnded);
}

TEST_CASE_METHOD(WithMock, "memory that two queues have used is cached once both are done with it") {
    Queue const owner{newCachingMockDevice()};
    Queue const guest{owner.device()};
    auto values = alloc<char>(owner, 1000);
    char const* const shared = values.data();
    guest.launch(over(1), Touch{}, values);
    values = {};
    auto const early = alloc<char>(owner, 1000);
    CHECK(early.data() != shared);
    guest.wait();
    CHECK(alloc<char>(owner, 1000).data() == shared);
    CHECK(mock.count("free") == 0);
}

TEST_CASE_METHOD(WithMock, "the cache keeps at most a quarter of the device's memory, and prefers the newest") {
    constexpr Index memory = 1 << 20;
    Queue const queue{newCachingMockDevice(memory)};
    for (Index bytes = memory / 2; bytes > 1000; bytes -= bytes / 5) {
        useOnce(queue, bytes);
        queue.wait();
        CHECK(mock.bytesInUse <= memory / 4);
    }
    char const* const newest = useOnce(queue, memory / 4);
    queue.wait();
    Index const allocations = mock.count("allocate");
    CHECK(useOnce(queue, memory / 4) == newest);
    CHECK(mock.count("allocate") == allocations);
    CHECK(mock.usesOfFreedMemory == 0);
}

TEST_CASE_METHOD(WithMock, "when memory runs out the cache gives all back, and a buffer is not rounded up") {
    Queue const queue{newCachingMockDevice()};
    Queue const other{queue.device()};
    mock.capacity = 100'001;
    useOnce(queue, 20'000);
    useOnce(other, 30'000);
    auto const whole = alloc<char>(queue, mock.capacity);
    CHECK(errorOf([&] { alloc<char>(queue, 1); }).kind() == ErrorKind::outOfMemory);
    CHECK(mock.usesOfFreedMemory == 0);
}

} // namespace suri::test::mock_cache_test
