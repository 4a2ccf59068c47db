// Streams and memory that other code owns. The vendor's calls are made through Suri's table, to serve every API.

#include "support/queued_work.hpp"

#include <suri/runtime/device/device_state.hpp>

#include <span>

namespace suri::test::foreign_test {

/// Fills the vendor's own memory, has Suri add to it on `stream`, and reads it back with no wait in between.
inline void checkOn(Api::Stream stream) {
    constexpr Index size = 1000;
    constexpr Index bytes = size * Index{sizeof(int)};
    std::vector<int> host = countFrom(0, size);
    // To a simulated GPU all memory but a buffer's is the host's.
    bool const simulated = testDevice().properties().simulated;
    auto buffer = alloc<int>(Queue{testDevice()}, simulated ? size : 0);
    void* memory = buffer.data();
    if (!simulated)
        REQUIRE_FALSE(Api::failed(Api::allocate(testDevice().properties(), detail::Memory::device, bytes, memory)));
    {
        Queue const queue{testDevice(), stream};
        CHECK(queue.native() == stream);
        CHECK_FALSE(Api::failed(Api::copy(stream, host.data(), memory, bytes)));
        holdUp(queue);
        queue.launch(over(size), AddToEach{}, View{std::span{static_cast<int*>(memory), size}}, 3);
        CHECK_FALSE(Api::failed(Api::copy(stream, memory, host.data(), bytes)));
        CHECK_FALSE(Api::failed(Api::waitForStream(stream)));
        CHECK(host == countFrom(3, size));

        View const values{static_cast<int*>(memory), size};
        queue.launch(queue.capture([&] { queue.launch(over(size), AddToEach{}, values, 1); }));
        CHECK(queue.download(values) == countFrom(4, size));
        CHECK(stillWorks(queue));
    }
    if (!simulated)
        CHECK_FALSE(Api::failed(Api::free(detail::Memory::device, memory)));
}

TEST_CASE("a kernel runs in order on the vendor's own stream and memory, and both stay their owner's") {
    detail::DeviceScope const scope{*detail::Access::stateOf(testDevice())};
    Api::Stream stream{};
    REQUIRE_FALSE(Api::failed(Api::createStream(testDevice().properties(), stream)));
    checkOn(stream);
    CHECK_FALSE(Api::failed(Api::destroyStream(stream)));
}

TEST_CASE("a null stream is a GPU's default stream, and is refused on the CPU") {
    detail::DeviceScope const scope{*detail::Access::stateOf(testDevice())};
    if (onGpu)
        checkOn(nullptr);
    else
        CHECK(mentions(errorOf([] { return Queue{testDevice(), nullptr}; }), "cpu has no default stream"));
}

} // namespace suri::test::foreign_test
