#include "support/queued_work.hpp"

#include <algorithm>
#include <cstdint>

namespace suri::test::buffer_test {

enum class Kind { device, pinned, managed };

inline Buffer<Api, int> allocKind(Queue<Api> const& queue, Kind kind, Index size) {
    if (kind == Kind::pinned)
        return allocPinned<int>(queue, size);
    return kind == Kind::managed ? allocManaged<int>(queue, size) : alloc<int>(queue, size);
}

static_assert(!std::is_copy_constructible_v<Buffer<Api, int>>);
static_assert(std::is_nothrow_move_constructible_v<Buffer<Api, int>>);

TEST_CASE("kernels and copies reach each kind of buffer") {
    Kind const kind = GENERATE(Kind::device, Kind::pinned, Kind::managed);
    Queue const queue{testDevice()};
    auto values = allocKind(queue, kind, 1000);
    CHECK(reinterpret_cast<std::uintptr_t>(values.data()) % 256 == 0);
    queue.copy(countFrom(0, 1000), values);
    queue.launch(over(values.size()), AddToEach{}, values, 4);
    CHECK(queue.download(values) == countFrom(4, 1000));
}

TEST_CASE("the host reads and writes pinned and managed buffers in place") {
    Kind const kind = GENERATE(Kind::pinned, Kind::managed);
    Queue const queue{testDevice()};
    auto values = allocKind(queue, kind, 100);
    auto const view = values.view();
    std::iota(view.begin(), view.end(), 0);
    queue.launch(over(values.size()), AddToEach{}, values, 4);
    queue.wait();
    CHECK(std::vector(view.begin(), view.end()) == countFrom(4, 100));
}

TEST_CASE("an empty buffer holds no memory, and work on it is a no-op") {
    Kind const kind = GENERATE(Kind::device, Kind::pinned, Kind::managed);
    Queue const queue{testDevice()};
    auto values = allocKind(queue, kind, 0);
    CHECK(values.empty());
    CHECK(values.data() == nullptr);
    queue.launch(over(values.size()), AddToEach{}, values, 1);
    queue.fill(values, 1);
    queue.copy(std::vector<int>{}, values);
    CHECK(queue.download(values).empty());
    CHECK(alloc<int>(queue, Vec{5, 0, 7}).extent() == Vec{5, 0, 7});
}

TEST_CASE("moving a buffer hands its memory over and leaves it empty") {
    Queue const queue{testDevice()};
    auto first = queue.upload(countFrom(0, 10));
    int const* const memory = first.data();
    auto second = alloc<int>(queue, 3);
    second = std::move(first);
    CHECK(first.empty()); // NOLINT(bugprone-use-after-move)
    CHECK(second.data() == memory);
    CHECK(queue.download(second) == countFrom(0, 10));
}

TEST_CASE("a buffer may be dropped while work on it is queued, on its own queue or another") {
    Kind const kind = GENERATE(Kind::device, Kind::pinned, Kind::managed);
    bool const onAnother = GENERATE(false, true);
    constexpr Index size = 4096;
    Queue const owner{testDevice()};
    Queue const user = onAnother ? Queue{testDevice()} : owner;
    auto result = alloc<int>(user, size);
    {
        auto dropped = allocKind(owner, kind, size);
        owner.copy(countFrom(0, size), dropped);
        holdUp(user);
        user.launch(over(size), AddToEach{}, dropped, 9);
        user.copy(dropped, result);
    }
    // Memory that was freed too early would be handed out again here.
    auto successor = allocKind(owner, kind, size);
    owner.fill(successor, -1);
    CHECK(user.download(result) == countFrom(9, size));
    CHECK(owner.download(successor) == std::vector<int>(size, -1));
}

TEST_CASE("a buffer outlives the queue that allocated it, and the queues that used it") {
    Kind const kind = GENERATE(Kind::device, Kind::pinned, Kind::managed);
    auto values = allocKind(Queue{testDevice()}, kind, 100);
    Queue{testDevice()}.copy(countFrom(0, 100), values);
    for (int round = 0; round < 3; ++round)
        Queue{testDevice()}.launch(over(values.size()), AddToEach{}, values, 1);
    CHECK(Queue{testDevice()}.download(values) == countFrom(3, 100));
}

TEST_CASE("an allocation larger than the device is refused with both sizes") {
    Queue const queue{testDevice()};
    Index const memory = testDevice().properties().memoryBytes;
    Error const error = errorOf([&] { alloc<char>(queue, 2 * memory); });
    CHECK(error.kind() == ErrorKind::outOfMemory);
    CHECK(mentions(error, std::to_string(2 * memory)));
    CHECK(mentions(error, std::to_string(memory)));
    CHECK(stillWorks(queue));
}

TEST_CASE("an extent that is negative, or whose product or bytes overflow, is never allocated") {
    constexpr Index large = Index{1} << 32;
    Queue const queue{testDevice()};
    for (Vec<2> const extent : {Vec{-1, 1}, Vec{-2, -2}, Vec{large, large}, Vec{large, large / 4}}) {
        CHECK(errorOf([&] { alloc<int>(queue, extent); }).kind() == ErrorKind::invalidArgument);
        CHECK(errorOf([&] { allocPinned<int>(queue, extent); }).kind() == ErrorKind::invalidArgument);
    }
    CHECK(errorOf([&] { alloc<char>(queue, ~std::size_t{0}); }).kind() == ErrorKind::invalidArgument);
    CHECK(stillWorks(queue));
}

TEST_CASE("a subview must lie within its buffer") {
    Queue const queue{testDevice()};
    auto const matrix = alloc<int>(queue, Vec{4, 6});
    CHECK(matrix.subview({1, 2}, {3, 4}).data() == matrix.data() + 8);
    CHECK(matrix.subview({4, 0}, {0, 6}).empty());

    Error const error = errorOf([&] { matrix.subview({1, 2}, {3, 5}); });
    CHECK(error.kind() == ErrorKind::invalidArgument);
    CHECK(mentions(error, "3 x 5 at 1 x 2"));
    for (Vec<2> const offset : {Vec{-1, 0}, Vec{0, 6}, Vec{INT64_MAX, 0}})
        CHECK(errorOf([&] { matrix.subview(offset, {1, 1}); }).kind() == ErrorKind::invalidArgument);
}

} // namespace suri::test::buffer_test
