#include "support/device.hpp"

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

} // namespace suri::test::target_test
