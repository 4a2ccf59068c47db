#include "support/device.hpp"
#include "support/mock_api.hpp"

#include <random>

namespace suri::test::mock_launch_test {

struct Plain {
    void operator()(auto const&) const {}
};

struct Resident : Plain {
    static constexpr bool cooperative = true;
};

struct Tiled {
    static auto dynamicShared(Vec<1>, Index bytes) { return arrays<char>(bytes); }
    void operator()(auto const&, Index) const {}
};

TEST_CASE_METHOD(WithMock, "a cooperative kernel gets the cooperative launch, and no other does") {
    Queue const queue{newMockDevice()};
    queue.launch(WorkDiv{Vec{2, 3}, Vec{4, 5}}, Plain{});
    queue.launch(WorkDiv{2, 32}, Resident{});
    REQUIRE(mock.launches.size() == 2);
    CHECK(mock.launches[0].config.blocks == Vec{1, 2, 3});
    CHECK(mock.launches[0].config.threads == Vec{1, 4, 5});
    CHECK_FALSE(mock.launches[0].cooperative);
    CHECK(mock.launches[1].cooperative);
}

TEST_CASE_METHOD(WithMock, "a device without cooperative launch refuses only cooperative kernels") {
    DeviceProperties properties = Mock::propertiesOf("sm_90");
    properties.cooperativeLaunch = false;
    Queue const queue{newMockDevice(properties)};
    for (Error const& error : {errorOf([&] { queue.launch(WorkDiv{1, 32}, Resident{}); }),
                               errorOf([&] { queue.launch(over(100), Resident{}); })}) {
        CHECK(error.kind() == ErrorKind::cooperativeLaunch);
        CHECK(mentions(error, "the device has no cooperative launch"));
    }
    queue.launch(over(100), Plain{});
    CHECK(mock.launches.size() == 1);
}

TEST_CASE_METHOD(WithMock, "512 threads of a kernel with 162 registers are refused, and over stays below") {
    mock.attributes = {.registers = 162, .maxThreadsPerBlock = 384};
    Queue const queue{newMockDevice()};
    Error const error = errorOf([&] { queue.launch(WorkDiv{1, 512}, Plain{}); });
    CHECK(error.kind() == ErrorKind::invalidWorkDiv);
    CHECK(mentions(error, "512 threads was asked for, and with 162 registers each the limit is 384"));

    queue.launch(over(1 << 20), Plain{});
    REQUIRE(mock.launches.size() == 1);
    CHECK(mock.launches[0].config.threads.product() <= 384);
}

struct WithoutLoop : Plain {};

TEST_CASE_METHOD(WithMock, "tuned launches an extent that one of its divisions cannot cover") {
    Queue const queue{newMockDevice()};
    // The mock does not compile a kernel's code, and so leaves no note of it.
    using Config = detail::ConfigOf<Mock, WithoutLoop, 2>;
    detail::usageOf<detail::EntryPoint<Mock, WithoutLoop, Config>>.add(detail::Use::gridIndex);
    queue.launch(over(Vec{120'000, 512}).tuned(), WithoutLoop{});
    for (int launch = 0; launch < 30; ++launch) {
        queue.launch(over(Vec{131'071, 512}).tuned(), WithoutLoop{});
        auto const& config = mock.launches.back().config;
        CHECK(config.blocks[1] * config.threads[1] >= 131'071);
    }
}

TEST_CASE_METHOD(WithMock, "a block or grid that would fit in reverse is told the order of the axes") {
    Queue const queue{newMockDevice()};
    auto const hints = [&](auto const& division) {
        return mentions(errorOf([&] { queue.launch(division, Plain{}); }), "the reverse of dim3's order");
    };
    CHECK(hints(WorkDiv{Vec{1, 1, 1}, Vec{128, 2, 2}}));
    CHECK(hints(WorkDiv{Vec{100'000, 1}, Vec{1, 1}}));
    CHECK(!hints(WorkDiv{Vec{100'000, 100'000}, Vec{1, 1}}));
    CHECK(!hints(WorkDiv{1, 2048}));
}

TEST_CASE_METHOD(WithMock, "a cooperative block of which none fits is refused with the numbers") {
    mock.blocksPerMultiprocessor = 0;
    Queue const queue{newMockDevice()};
    for (Error const& error : {errorOf([&] { queue.launch(WorkDiv{1, 32}, Resident{}); }),
                               errorOf([&] { queue.launch(over(1000), Resident{}); })}) {
        CHECK(error.kind() == ErrorKind::cooperativeLaunch);
        CHECK(mentions(error, "where 0 fit (0 on each of 10 multiprocessors"));
    }
    CHECK(mock.launches.empty());
}

TEST_CASE_METHOD(WithMock, "on gfx90a a cooperative grid gets only the compute units that ROCm vouches for") {
    auto const [name, units, usable] = GENERATE(std::tuple{"gfx90a", 110, 96}, std::tuple{"gfx90a", 104, 96},
                                                std::tuple{"gfx90a", 3, 3}, std::tuple{"gfx942", 110, 110});
    DeviceProperties properties = Mock::propertiesOf(name);
    properties.multiprocessors = units;
    mock.blocksPerMultiprocessor = 1;
    Queue const queue{newMockDevice(properties)};
    CHECK(plan(queue.device(), WorkDiv{1, 256}, Plain{}).maxActiveBlocks == units);
    CHECK(plan(queue.device(), WorkDiv{1, 256}, Resident{}).maxActiveBlocks == usable);
    queue.launch(over(1 << 20), Resident{});
    CHECK(mock.launches.at(0).config.blocks.product() == usable);
    WorkDiv const tooLarge{usable + 1, 256};
    CHECK(mentions(errorOf([&] { queue.launch(tooLarge, Resident{}); }), detail::join({"1 on each of ", usable, " "})));
}

TEST_CASE_METHOD(WithMock, "on AMD an axis of 2^32 threads is refused, and over stays below") {
    constexpr Index limit = Index{1} << 32;
    Queue const queue{newMockDevice(Mock::propertiesOf("gfx90a"))};
    Error const error = errorOf([&] { queue.launch(WorkDiv{limit / 256, 256}, Plain{}); });
    CHECK(error.kind() == ErrorKind::invalidWorkDiv);
    CHECK(mentions(error, "16777216 blocks of 256 threads on axis 0, where the limit is 4294967295"));

    queue.launch(WorkDiv{limit / 256 - 1, 256}, Plain{});
    queue.launch(over(4 * limit).perThread(1), Plain{});
    REQUIRE(mock.launches.size() == 2);
    CHECK(mock.launches[1].config.blocks[2] * mock.launches[1].config.threads[2] < limit);
    CHECK_NOTHROW(Queue{newMockDevice()}.launch(WorkDiv{limit / 256, 256}, Plain{}));
}

TEST_CASE_METHOD(WithMock, "on gfx942 the gate takes the lower of the runtime's and the calculator's figure") {
    // Scalar registers that are not known, as 0, count as the most that a wave can have.
    auto const [scalarRegisters, runtime, expected] =
        GENERATE(std::tuple{92, 32, 28}, std::tuple{92, 20, 20}, std::tuple{106, 28, 24}, std::tuple{0, 32, 24});
    mock.attributes = {.registers = 16, .scalarRegisters = scalarRegisters};
    mock.blocksPerMultiprocessor = runtime;
    Queue const queue{newMockDevice(Mock::propertiesOf("gfx942"))};
    CHECK(plan(queue.device(), WorkDiv{1, 64}, Resident{}).maxActiveBlocks == 10 * expected);
    WorkDiv const oneMore{10 * expected + 1, 64};
    CHECK(errorOf([&] { queue.launch(oneMore, Resident{}); }).kind() == ErrorKind::cooperativeLaunch);
}

TEST_CASE_METHOD(WithMock, "a pool that runs out of memory is trimmed and asked once more") {
    Queue const queue{newMockDevice()};
    auto const first = alloc<int>(queue, 10);
    mock.failure = 2;
    mock.failingCall = mock.calls.size() + 2;
    CHECK(alloc<int>(queue, 10).data() != nullptr);
    CHECK(mock.calls.at(mock.failingCall - 1) == "allocateInOrder");
    CHECK(mock.count("trimPool") == 1);
}

TEST_CASE_METHOD(WithMock, "the function that is queried is the one that is launched") {
    Queue const queue{newMockDevice()};
    queue.launch(over(1000), Plain{});
    mock.queried.clear();
    queue.launch(over(1000), Resident{});
    REQUIRE(mock.queried.size() >= 3);
    CHECK(mock.queried == std::vector(mock.queried.size(), mock.launches.at(1).function));
    CHECK(mock.launches[0].function != mock.launches[1].function);
}

TEST_CASE_METHOD(WithMock, "large shared memory is opted in to once, before the occupancy is asked for") {
    mock.attributes.staticSharedBytes = 1000;
    Queue const queue{newMockDevice()};
    queue.launch(over(1000), Tiled{}, 98'304);
    queue.launch(over(1000), Tiled{}, 4);
    CHECK(mock.count("allowDynamicShared") == 1);
    CHECK(mock.allowedDynamicBytes == 227 * 1024 - 1000);
    auto const first = [](char const* call) { return std::find(mock.calls.begin(), mock.calls.end(), call); };
    CHECK(first("allowDynamicShared") < first("blocksPerMultiprocessor"));
    CHECK(mock.launches.at(1).config.dynamicSharedBytes == 4);
}

TEST_CASE_METHOD(WithMock, "a warm launch asks the vendor nothing about the kernel") {
    mock.blocksPerMultiprocessor = 1; // So that `over` weighs up every size of block.
    Queue const queue{newMockDevice()};
    auto const launchAll = [&](Index bytes) {
        mock.calls.clear();
        queue.launch(WorkDiv{1, 32}, Plain{});
        queue.launch(over(1 << 20), Resident{});
        queue.launch(over(1 << 20), Tiled{}, bytes);
    };
    for (Index bytes = 0; bytes < 50'000; bytes += 997) {
        CAPTURE(bytes);
        launchAll(bytes);
        launchAll(bytes);
        std::erase(mock.calls, "getContext");
        CHECK(mock.calls == std::vector<std::string>(3, "launch"));
    }
}

TEST_CASE_METHOD(WithMock, "a launch that the vendor refuses names the kernel and keeps the vendor's code") {
    Queue const queue{newMockDevice()};
    queue.launch(WorkDiv{1, 32}, Plain{});
    mock.failingCall = mock.calls.size() + 2;
    mock.failure = 209;
    Error const error = errorOf([&] { queue.launch(WorkDiv{1, 32}, Plain{}); });
    CHECK(error.kind() == ErrorKind::native);
    CHECK(error.nativeCode() == 209);
    CHECK(mentions(error, "Plain on Mock GPU"));
    CHECK(mentions(error, "architecture"));
}

/// The limits of the hardware, checked apart from the library's validation.
inline void checkRuns(MockLaunch const& launch, DeviceProperties const& device) {
    auto const& [blocks, threads, bytes, oneCluster] = launch.config;
    long double total = 1;
    for (int axis = 0; axis < 3; ++axis) {
        REQUIRE((blocks[axis] >= 1 && blocks[axis] <= device.maxBlocksPerAxis[axis]));
        REQUIRE((threads[axis] >= 1 && threads[axis] <= device.maxThreadsPerAxis[axis]));
        if (device.architecture.starts_with("gfx"))
            REQUIRE(blocks[axis] * threads[axis] < Index{1} << 32);
        total *= static_cast<long double>(blocks[axis] * threads[axis]);
    }
    REQUIRE(total < 0x1p63L);
    REQUIRE(threads.product() <= mock.attributes.maxThreadsPerBlock);
    if (launch.cooperative)
        REQUIRE(blocks.product() <= mock.blocksPerMultiprocessor * device.multiprocessors);
}

/// Any extent of up to 2^62 items, with axes of very different lengths.
template <int N>
Vec<N> someExtent(std::mt19937_64& random) {
    Vec<N> extent;
    Index bitsLeft = 62;
    auto const first = static_cast<Index>(random() % N);
    for (int step = 0; step < N; ++step) {
        Index const bits = std::uniform_int_distribution<Index>{0, bitsLeft}(random);
        extent[(first + step) % N] = std::uniform_int_distribution<Index>{1, Index{1} << bits}(random);
        bitsLeft -= bits;
    }
    return extent;
}

template <int N>
void launchOverSomeExtent(Queue<Mock> const& queue, std::mt19937_64& random) {
    auto const plain = over(someExtent<N>(random));
    for (auto const& division : {plain, plain.perThread(1), plain.perThread(someExtent<N>(random))}) {
        queue.launch(division, Plain{});
        queue.launch(division, Resident{});
    }
}

TEST_CASE_METHOD(WithMock, "whatever over chooses is valid, on every target and for huge extents") {
    for (Target const& each : targets()) {
        for (unsigned seed = 0; seed < 20; ++seed) {
            CAPTURE(each.name, seed);
            std::mt19937_64 random{seed};
            mock.attributes.maxThreadsPerBlock = 32 * static_cast<int>(1 + random() % 32);
            mock.blocksPerMultiprocessor = static_cast<int>(1 + random() % 8);
            mock.launches.clear();
            Queue const queue{newMockDevice(Mock::propertiesOf(each.name))};
            launchOverSomeExtent<1>(queue, random);
            launchOverSomeExtent<2>(queue, random);
            launchOverSomeExtent<3>(queue, random);
            launchOverSomeExtent<5>(queue, random);
            queue.launch(over(detail::maxIndex).perThread(1), Plain{});
            REQUIRE(mock.launches.size() == 25);
            for (MockLaunch const& launch : mock.launches)
                checkRuns(launch, queue.device().properties());
        }
    }
}

/// Its plans are never remembered, since it might ask for shared memory.
template <class Kernel>
struct Forgotten : Kernel {
    static auto dynamicShared(Vec<1>) { return arrays<char>(0); }
};

struct Fixed : Plain {
    static constexpr Vec block{96};
};

template <class Kernel>
void checkRemembered(auto const& device, auto const& division) {
    auto const remembered = plan(device, division, Kernel{});
    CHECK(toString(remembered) == toString(plan(device, division, Forgotten<Kernel>{})));
    CHECK_FALSE(remembered.problem);
}

TEST_CASE_METHOD(WithMock, "a plan that follows from a remembered one is what planning afresh gives") {
    std::mt19937_64 random{7};
    for (char const* const architecture : {"sm_90", "gfx942", "cpu"}) {
        DeviceProperties properties = Mock::propertiesOf(architecture[0] == 'c' ? "sm_90" : architecture);
        properties.traits.serialThreads = architecture[0] == 'c';
        auto const device = newMockDevice(properties);
        for (int round = 0; round < 100; ++round) {
            auto const plain = over(round % 10 == 5 ? 0 : someExtent<1>(random)[0] >> (round % 40));
            auto const division = round % 7 == 3 ? plain.perThread(4) : plain;
            CAPTURE(architecture, round);
            checkRemembered<Plain>(device, division);
            checkRemembered<Resident>(device, division);
            checkRemembered<Fixed>(device, division);
        }
    }
}

} // namespace suri::test::mock_launch_test
