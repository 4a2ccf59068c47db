#include "support/device.hpp"

#include <climits>
#include <random>

namespace suri::test::target_test {

inline std::string nameOf(char const* written) {
    return target(written).name;
}

TEST_CASE("targets are found by their names as people write them") {
    for (char const* written : {"sm_90", "SM_90", "sm90", "sm_90a", "9.0", "90", "compute_90", " sm_90\n", "H100",
                                "NVIDIA H200", "NVIDIA H100 80GB HBM3", "H100-SXM5-80GB"})
        CHECK(nameOf(written) == "sm_90");
    for (char const* written : {"gfx90a", "GFX90A", "gfx90a:xnack-", "gfx90a:sramecc+:xnack-", "MI250X"})
        CHECK(nameOf(written) == "gfx90a");
    CHECK(nameOf("AMD Instinct MI300X") == "gfx942");
    CHECK(nameOf("NVIDIA GeForce RTX 4090") == "sm_89");
    CHECK(nameOf("NVIDIA A100-SXM4-40GB") == "sm_80");
    CHECK(nameOf("A10") == "sm_86");
    CHECK(nameOf("10.0") == "sm_100");
    CHECK(nameOf("sm_120f") == "sm_120");
}

TEST_CASE("every target is found by its own name and by those of its products") {
    for (Target const& known : targets()) {
        CHECK(nameOf(known.name) == known.name);
        for (std::string rest = known.products; !rest.empty();) {
            std::string const product = rest.substr(0, rest.find(','));
            CHECK(nameOf(product.c_str()) == known.name);
            rest.erase(0, product.size() + 1);
        }
    }
    CHECK(nameOf("Tesla V100-SXM2-16GB") == "sm_70");
    CHECK(nameOf("AMD Radeon AI PRO R9700") == "gfx1201");
}

TEST_CASE("a target has the limits of the one that its vendor describes it by") {
    auto const [name, like] =
        GENERATE(std::pair{"sm_88", "sm_86"}, std::pair{"gfx1154", "gfx1150"}, std::pair{"gfx1170", "gfx1150"},
                 std::pair{"gfx1171", "gfx1150"}, std::pair{"gfx1172", "gfx1150"},
                 std::pair{"gfx11-7-generic", "gfx1150"}, std::pair{"gfx12-5-generic:xnack+", "gfx1250"});
    for (int const registers : {0, 65, 97, 200})
        for (Index const bytes : {0, 20'000, 70'000})
            CHECK(occupancy(target(name), {.registers = registers}, 64, bytes).blocksPerMultiprocessor ==
                  occupancy(target(like), {.registers = registers}, 64, bytes).blocksPerMultiprocessor);
}

TEST_CASE("an unknown target is refused with those that are known") {
    for (char const* written : {"", " ", "sm", "sm_9", "sm_900", "sm_90 sm_80", "gfx90", "H1000", "100 80", ":"}) {
        CAPTURE(written);
        Error const error = errorOf([&] { target(written); });
        CHECK(error.kind() == ErrorKind::invalidArgument);
        CHECK(mentions(error, "sm_75, sm_80"));
        CHECK(mentions(error, "gfx1201"));
    }
}

TEST_CASE("occupancy equals cases worked by hand from the vendors' guides") {
    struct Case {
        char const* target;
        KernelAttributes attributes;
        Index threads;
        Index dynamicBytes;
        int blocks;
        Resource limitedBy;
    };
    Case const cases[] = {
        {"sm_90", {.registers = 32}, 256, 0, 8, Resource::threads},
        {"sm_90", {.registers = 33}, 256, 0, 6, Resource::registers},
        {"sm_90", {.registers = 162}, 384, 0, 1, Resource::registers},
        {"sm_90", {.registers = 162}, 512, 0, 0, Resource::registers},
        {"sm_90", {}, 32, 0, 32, Resource::blocks},
        {"sm_90", {}, 65, 0, 21, Resource::threads},
        {"sm_90", {}, 128, 113 * 1024, 2, Resource::sharedMemory},
        {"sm_90", {.staticSharedBytes = 1}, 128, 113 * 1024, 1, Resource::sharedMemory},
        {"sm_90", {.staticSharedBytes = 1}, 128, 227 * 1024, 0, Resource::sharedMemory},
        {"sm_90", {}, 128, detail::maxIndex, 0, Resource::sharedMemory},
        {"sm_90", {}, 0, 0, 0, Resource::threads},
        {"sm_90", {}, 1025, 0, 0, Resource::threads},
        {"sm_90", {.maxThreadsPerBlock = 200}, 201, 0, 0, Resource::threads},
        {"sm_86", {}, 1024, 0, 1, Resource::threads},
        {"sm_75", {}, 64, 32 * 1024, 2, Resource::sharedMemory},
        {"gfx908", {.registers = 24}, 256, 0, 10, Resource::threads},
        {"gfx90a", {.registers = 65}, 256, 0, 7, Resource::registers},
        {"gfx90a", {}, 64, 98'304, 0, Resource::sharedMemory},
        {"gfx942", {.scalarRegisters = 102}, 64, 0, 28, Resource::scalarRegisters},
        {"gfx1100", {.registers = 97}, 128, 0, 12, Resource::registers},
    };
    for (Case const& known : cases) {
        CAPTURE(known.target, known.attributes.registers, known.threads, known.dynamicBytes);
        Occupancy const result = occupancy(target(known.target), known.attributes, known.threads, known.dynamicBytes);
        CHECK(result.blocksPerMultiprocessor == known.blocks);
        CHECK(result.limitedBy == known.limitedBy);
    }
    CHECK(occupancy(target("sm_90"), {.registers = 33}, 256).fraction == 0.75);
}

TEST_CASE("a block is allotted whole granules, and each resource sets a limit of its own") {
    constexpr Occupancy result = occupancy(targets()[0], {.registers = 41, .staticSharedBytes = 400}, 250);
    REQUIRE(std::string{targets()[0].name} == "sm_70");
    CHECK(result.allocatedRegisters == 48 * 256);
    CHECK(result.allocatedSharedBytes == 512);
    CHECK(result.limit(Resource::threads) == 8);
    CHECK(result.limit(Resource::registers) == 5);
    CHECK(result.limit(Resource::scalarRegisters) == Occupancy::unlimited);
    CHECK(result.limit(Resource::sharedMemory) == 192);
    CHECK(result.limit(Resource::blocks) == 32);
    CHECK(occupancy(target("gfx1100"), {.registers = 257}, 32).blocksPerMultiprocessor == 0);
}

TEST_CASE("a carve-out preference costs blocks on NVIDIA, never the last one, and means nothing on AMD") {
    auto const blocks = [](char const* name, int percent) {
        return occupancy(target(name), {.sharedCarveout = percent}, 64, 15 * 1024).blocksPerMultiprocessor;
    };
    CHECK(blocks("sm_90", -1) == 14);
    CHECK(blocks("sm_90", 25) == 4);
    CHECK(blocks("sm_90", 0) == 1);
    CHECK(blocks("gfx942", 0) == 4);
}

TEST_CASE("the cooperative gate counts what AMD's hardware takes beyond LLVM's count") {
    Target const amd = target("gfx90a");
    CHECK(occupancy(amd, {}, 64, 13'100).blocksPerMultiprocessor == 5);
    CHECK(detail::blocksSureToFit(amd, {}, 64, 13'100) == 4); // 13,312 bytes each.
    CHECK(detail::blocksSureToFit(amd, {}, 256, 0) == 6);
    CHECK(detail::blocksSureToFit(amd, {.scalarRegisters = 80}, 256, 0) == 8);
    CHECK(detail::blocksSureToFit(target("sm_90"), {}, 256, 0) == 8);
}

TEST_CASE("the best block size takes a number or a function, and a target or a device") {
    Target const hopper = target("sm_90");
    BestBlockSize const best = bestBlockSize(hopper, {.registers = 41});
    CHECK(best.threads == 640);
    CHECK(best.minGridBlocks == 2);
    CHECK(best.occupancy.warpsPerMultiprocessor == 40);
    CHECK(bestBlockSize(simulate("sm_90", 5).properties(), {.registers = 41}, 100u).minGridBlocks == 10);

    BestBlockSize const tiled = bestBlockSize(target("gfx942"), {}, [](int threads) { return 100 * threads; });
    CHECK(tiled.threads == 640);
    CHECK(tiled.dynamicSharedBytes == 64'000);
    CHECK(bestBlockSize(hopper, {.maxThreadsPerBlock = 100}).threads == 64);
    CHECK(bestBlockSize(hopper, {}, 1 << 20).threads == 0);
}

TEST_CASE("headroom reads as a sentence") {
    auto const sentence = [](char const* name, KernelAttributes const& attributes, Index threads, Index bytes = 0) {
        return toString(headroom(target(name), attributes, threads, bytes));
    };
    CHECK(sentence("sm_90", {.registers = 41}, 1024) == "9 registers fewer gives one more block");
    CHECK(sentence("sm_90", {.registers = 33}, 256) == "1 register fewer gives 2 more blocks");
    CHECK(sentence("sm_90", {.registers = 162, .maxThreadsPerBlock = 384}, 512) ==
          "34 registers fewer gives one more block");
    CHECK(sentence("sm_90", {.registers = 41}, 256, 45'000) ==
          "1 register and 7112 shared bytes fewer gives one more block");
    CHECK(sentence("gfx942", {.scalarRegisters = 102}, 256) == "2 scalar registers fewer gives one more block");
    CHECK(sentence("sm_90", {.registers = 32}, 256) == "no saving of registers or shared memory gives another block");
}

/// The blocks that fit after these changes to a kernel's registers, scalar registers and shared bytes.
inline int blocksAfter(Target const& on, KernelAttributes kernel, Index threads, Vec<3> const& change) {
    kernel.registers += static_cast<int>(change[0]);
    kernel.scalarRegisters += static_cast<int>(change[1]);
    kernel.staticSharedBytes += change[2];
    return occupancy(on, kernel, threads).blocksPerMultiprocessor;
}

inline void checkHeadroom(Target const& on, KernelAttributes const& kernel, Index threads) {
    CAPTURE(on.name, kernel.registers, kernel.scalarRegisters, kernel.staticSharedBytes, kernel.sharedCarveout,
            threads);
    auto const after = [&](Vec<3> const& change) { return blocksAfter(on, kernel, threads, change); };
    Headroom const room = headroom(on, kernel, threads);
    int const blocks = after({0, 0, 0});

    Vec<3> const saving{-room.fewerRegisters, -room.fewerScalarRegisters, -room.fewerSharedBytes};
    REQUIRE(after(saving) == blocks + room.moreBlocks);
    for (int axis = 0; axis < 3; ++axis) {
        Vec<3> lesser = saving;
        if (lesser[axis]++ < 0)
            REQUIRE(after(lesser) == blocks);
    }
    if (room.moreBlocks == 0)
        REQUIRE(after({1 - kernel.registers, 1 - kernel.scalarRegisters, -kernel.staticSharedBytes}) == blocks);

    REQUIRE(after({room.spareRegisters, 0, room.spareSharedBytes}) == blocks);
    if (blocks > 0)
        REQUIRE(after({0, 0, room.spareSharedBytes + 1}) < blocks);
    if (blocks > 0 && kernel.registers + room.spareRegisters < on.maxRegistersPerThread)
        REQUIRE(after({room.spareRegisters + 1, 0, 0}) < blocks);
}

TEST_CASE("headroom is exact: one register or byte less of a saving gains nothing, one more to spare costs a block") {
    std::mt19937 random{1};
    auto const upTo = [&random](int most) { return 1 + static_cast<int>(random() % most); };
    for (Target const& on : targets()) {
        for (int i = 0; i < 400; ++i) {
            KernelAttributes const kernel{.registers = upTo(upTo(300)),
                                          .staticSharedBytes = upTo(upTo(100'000)) - 1,
                                          .scalarRegisters = upTo(108),
                                          .sharedCarveout = upTo(200) - 100};
            checkHeadroom(on, kernel, upTo(upTo(1024)));
        }
    }
}

inline bool isConsistent(Occupancy const& result) {
    int const blocks = result.blocksPerMultiprocessor;
    for (Resource const resource :
         {Resource::threads, Resource::registers, Resource::scalarRegisters, Resource::sharedMemory, Resource::blocks})
        if (result.limit(resource) < blocks)
            return false;
    return result.binds(result.limitedBy) && blocks >= 0 && result.warpsPerMultiprocessor >= blocks &&
           result.fraction >= 0 && result.fraction <= 1 && result.allocatedRegisters >= 0 &&
           result.allocatedSharedBytes >= 0;
}

TEST_CASE("the calculator gives a consistent answer to any numbers at all") {
    std::mt19937 random{1};
    auto const anyInt = [&random] {
        constexpr int values[] = {INT_MIN, -1, 0, 1, 32, 100, 1024, INT_MAX};
        return values[random() % std::size(values)];
    };
    auto const anyIndex = [&]() -> Index {
        constexpr Index values[] = {-detail::maxIndex - 1, detail::maxIndex / 2, detail::maxIndex};
        return random() % 4 == 0 ? values[random() % std::size(values)] : anyInt();
    };
    Limits const starts[] = {Limits{}, target("sm_90"), target("gfx942"), testDevice().properties()};
    for (int i = 0; i < 20'000; ++i) {
        CAPTURE(i);
        Limits limits = starts[i % std::size(starts)];
        for (int* figure : {&limits.warpWidth, &limits.maxThreadsPerBlock, &limits.maxThreadsPerMultiprocessor,
                            &limits.maxBlocksPerMultiprocessor, &limits.maxRegistersPerThread})
            *figure = random() % 4 == 0 ? anyInt() : *figure;
        for (Index* figure : {&limits.sharedBytesPerBlock, &limits.sharedBytesPerMultiprocessor})
            *figure = random() % 4 == 0 ? anyIndex() : *figure;
        KernelAttributes const kernel{.registers = anyInt(),
                                      .staticSharedBytes = anyIndex(),
                                      .maxThreadsPerBlock = anyInt(),
                                      .scalarRegisters = anyInt(),
                                      .sharedCarveout = anyInt()};
        Index const threads = anyIndex();
        Index const bytes = anyIndex();
        REQUIRE(isConsistent(occupancy(limits, kernel, threads, bytes)));
        REQUIRE(isConsistent(detail::sureOccupancy(limits, kernel, threads, bytes)));
        Headroom const room = headroom(limits, kernel, threads, bytes);
        REQUIRE((room.fewerRegisters | room.fewerSharedBytes | room.spareRegisters | room.spareSharedBytes) >= 0);
        if (limits.maxThreadsPerBlock <= 1024)
            REQUIRE(isConsistent(bestBlockSize(limits, kernel, bytes).occupancy));
    }
    CHECK(occupancy(Limits{}, {}, 256).blocksPerMultiprocessor == 0);
}

struct Tiled {
    struct Shared {
        char tile[13'100];
    };

    SURI_FN void operator()(auto const&) const {}
};

TEST_CASE("a plan holds the calculator's occupancy, and prints it only where it means something") {
    auto const device = simulate("gfx90a", 2);
    auto const planned = plan(device, WorkDiv{1, 64}, Tiled{});
    CHECK(planned.attributes.staticSharedBytes == 13'100);
    CHECK(isConsistent(planned.occupancy));
    CHECK(planned.occupancy.blocksPerMultiprocessor == 5);
    CHECK(planned.maxActiveBlocks == 2 * 4);
    CHECK_THAT(toString(planned), Catch::Matchers::ContainsSubstring("occupancy 15% (limited by shared memory)"));

    auto const onCpu = plan(testDevice(), WorkDiv{1, 64}, Tiled{});
    CHECK(onCpu.hasOccupancy == testDevice().properties().simulated);
    CHECK((toString(onCpu).find("occupancy") != std::string::npos) == onCpu.hasOccupancy);
}

} // namespace suri::test::target_test
