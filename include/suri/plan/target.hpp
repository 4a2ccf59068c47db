// The architectures that Suri knows, as data. The figures are from the vendors' programming guides and LLVM.
#pragma once

#include <suri/plan/limits.hpp>
#include <suri/support/error.hpp>
#include <suri/support/text.hpp>

SURI_DETAIL_BEGIN_QUICK_TO_COMPILE

namespace suri {

/// An architecture, for the calculator and for `simulate`.
struct Target : Limits {
    char const* name = "";     ///< "sm_90", "gfx942"
    char const* products = ""; ///< Some that have it: "H100, H200, GH200".
};

namespace detail {

constexpr Target nvidiaTarget(char const* name, int blocks, int warps, Index sharedKib, int leastKib, int reservedKib,
                              char const* products) {
    Target result;
    result.name = name;
    result.products = products;
    result.sharedBytesPerBlock = (sharedKib - reservedKib) * 1024;
    result.sharedBytesPerMultiprocessor = sharedKib * 1024;
    result.maxThreadsPerMultiprocessor = warps * 32;
    result.maxBlocksPerMultiprocessor = blocks;
    result.maxRegistersPerThread = 255;
    result.hardware.registersPerLane = 512;
    result.hardware.registerGranule = 8;
    result.hardware.sharedGranule = reservedKib == 0 ? 256 : 128;
    result.hardware.hasCarveout = true;
    result.hardware.leastCarveoutBytes = leastKib * 1024;
    result.hardware.reservedSharedBytes = reservedKib * 1024;
    result.traits.isa = Isa::nvidia;
    return result;
}

/// HIP counts the threads of an axis in 32 bits, whatever grid limits it advertises.
inline constexpr Index maxAmdThreadsPerAxis = 0xffff'ffff;

constexpr Target amdTarget(char const* name, int wave, int wavesPerSimd, int registers, int granule, Index unitKib,
                           char const* products) {
    bool const isGfx9 = wave == 64;
    Target result;
    result.name = name;
    result.products = products;
    result.warpWidth = wave;
    result.maxThreadsPerAxis = {1024, 1024, 1024};
    // RDNA's unit is a work-group processor, and a block may have half of its LDS.
    result.sharedBytesPerBlock = (isGfx9 ? unitKib : unitKib / 2) * 1024;
    result.sharedBytesPerMultiprocessor = unitKib * 1024;
    result.maxThreadsPerMultiprocessor = 4 * wavesPerSimd * wave;
    result.maxBlocksPerMultiprocessor = 4 * wavesPerSimd;
    result.maxRegistersPerThread = isGfx9 ? registers : 256;
    result.hardware.registersPerLane = registers;
    result.hardware.registerGranule = granule;
    result.hardware.scalarRegisters = isGfx9;
    // A unit has 128 granules of LDS, which on gfx950 makes them 1280 bytes.
    result.hardware.ldsGranule = static_cast<int>(unitKib * 1024 / 128);
    result.hardware.maxMultiWarpBlocks = isGfx9 ? 16 : 32;
    result.hardware.maxGridThreadsPerAxis = maxAmdThreadsPerAxis;
    result.traits = {.isa = Isa::amd, .overstatesOccupancy = true, .fullCapture = false, .maxParameterBytes = 4096};
    return result;
}

/// Not all its compute units can be relied on in a cooperative launch. The rule is that of ROCm's HSA runtime.
constexpr Target amdGfx90aTarget(char const* products) {
    Target result = amdTarget("gfx90a", 64, 8, 512, 8, 64, products);
    result.hardware.cooperativeGranule = 8;
    return result;
}

/// From gfx12.5 a unit has four SIMDs and no halves: a block may have all its LDS, and a thread all its registers.
constexpr Target amdGfx125Target(char const* name) {
    Target result = amdTarget(name, 32, 16, 1024, 16, 320, "");
    result.sharedBytesPerBlock = result.sharedBytesPerMultiprocessor;
    result.maxRegistersPerThread = 1024;
    result.hardware.ldsGranule = 2048;
    result.hardware.maxMultiWarpBlocks = 16;
    return result;
}

inline constexpr Target targetTable[] = {
    // Name; blocks and warps of a multiprocessor; its most and least shared KiB; KiB reserved for each block.
    nvidiaTarget("sm_70", 32, 64, 96, 0, 0, "V100, Titan V"),
    nvidiaTarget("sm_75", 16, 32, 64, 32, 0, "T4, RTX 2060, RTX 2070, RTX 2080, RTX 2080 Ti"),
    nvidiaTarget("sm_80", 32, 64, 164, 0, 1, "A100, A30"),
    nvidiaTarget("sm_86", 16, 48, 100, 0, 1, "A10, A10G, A40, RTX A6000, RTX 3060, RTX 3070, RTX 3080, RTX 3090"),
    nvidiaTarget("sm_87", 16, 48, 164, 0, 1, "Orin"),
    nvidiaTarget("sm_88", 16, 48, 100, 0, 1, ""),
    nvidiaTarget("sm_89", 24, 48, 100, 0, 1, "L4, L40, L40S, RTX 4060, RTX 4070, RTX 4080, RTX 4090"),
    nvidiaTarget("sm_90", 32, 64, 228, 0, 1, "H100, H200, GH200"),
    nvidiaTarget("sm_100", 32, 64, 228, 0, 1, "B100, B200, GB200"),
    nvidiaTarget("sm_103", 32, 64, 228, 0, 1, "B300, GB300"),
    nvidiaTarget("sm_110", 24, 48, 228, 0, 1, "Thor"),
    nvidiaTarget("sm_120", 24, 48, 100, 0, 1, "RTX 5060, RTX 5070, RTX 5080, RTX 5090, RTX PRO 6000"),
    nvidiaTarget("sm_121", 24, 48, 100, 0, 1, "GB10"),
    // Name; lanes; waves and vector registers of a SIMD; their granule; LDS KiB of a unit.
    amdTarget("gfx906", 64, 10, 256, 4, 64, "MI50, MI60"),
    amdTarget("gfx908", 64, 10, 256, 4, 64, "MI100"),
    amdGfx90aTarget("MI210, MI250, MI250X"),
    amdTarget("gfx940", 64, 8, 512, 8, 64, ""),
    amdTarget("gfx942", 64, 8, 512, 8, 64, "MI300, MI300A, MI300X, MI325X"),
    amdTarget("gfx950", 64, 8, 512, 8, 160, "MI350X, MI355X"),
    amdTarget("gfx1030", 32, 16, 1024, 16, 128, "RX 6800, RX 6800 XT, RX 6900 XT, W6800"),
    amdTarget("gfx1031", 32, 16, 1024, 16, 128, "RX 6700 XT, RX 6750 XT"),
    amdTarget("gfx1032", 32, 16, 1024, 16, 128, "RX 6600, RX 6600 XT, RX 6650 XT, W6600"),
    amdTarget("gfx1033", 32, 16, 1024, 16, 128, ""),
    amdTarget("gfx1034", 32, 16, 1024, 16, 128, ""),
    amdTarget("gfx1035", 32, 16, 1024, 16, 128, ""),
    amdTarget("gfx1036", 32, 16, 1024, 16, 128, ""),
    amdTarget("gfx1100", 32, 16, 1536, 24, 128, "RX 7900 XT, RX 7900 XTX, W7900"),
    amdTarget("gfx1101", 32, 16, 1536, 24, 128, "RX 7700 XT, RX 7800 XT, W7700"),
    amdTarget("gfx1102", 32, 16, 1024, 16, 128, "RX 7600"),
    amdTarget("gfx1103", 32, 16, 1024, 16, 128, "Radeon 780M"),
    amdTarget("gfx1150", 32, 16, 1024, 16, 128, "Radeon 890M"),
    amdTarget("gfx1151", 32, 16, 1536, 24, 128, "Radeon 8060S"),
    amdTarget("gfx1152", 32, 16, 1024, 16, 128, ""),
    amdTarget("gfx1153", 32, 16, 1024, 16, 128, ""),
    amdTarget("gfx1154", 32, 16, 1024, 16, 128, ""),
    amdTarget("gfx1170", 32, 16, 1024, 16, 128, ""),
    amdTarget("gfx1171", 32, 16, 1024, 16, 128, ""),
    amdTarget("gfx1172", 32, 16, 1024, 16, 128, ""),
    amdTarget("gfx1200", 32, 16, 1536, 24, 128, "RX 9060 XT"),
    amdTarget("gfx1201", 32, 16, 1536, 24, 128, "RX 9070, RX 9070 XT, R9700"),
    amdGfx125Target("gfx1250"),
    amdGfx125Target("gfx1251"),
    // Code for a whole family counts on the least that its members have.
    amdTarget("gfx9-generic", 64, 10, 256, 4, 64, ""),
    amdTarget("gfx9-4-generic", 64, 8, 512, 8, 64, ""),
    amdTarget("gfx10-1-generic", 32, 20, 1024, 8, 128, ""),
    amdTarget("gfx10-3-generic", 32, 16, 1024, 16, 128, ""),
    amdTarget("gfx11-generic", 32, 16, 1024, 16, 128, ""),
    amdTarget("gfx11-7-generic", 32, 16, 1024, 16, 128, ""),
    amdTarget("gfx12-generic", 32, 16, 1536, 24, 128, ""),
    amdGfx125Target("gfx12-5-generic"),
};

/// A name reduced to what tells targets apart: "SM_90a" and "9.0" become "sm90", "gfx90a:xnack-" becomes "gfx90a".
inline std::string spelling(std::string_view name) {
    std::string letters;
    for (char const letter : normalized(name.substr(0, name.find(':'))))
        if (letter != '_' && letter != '-' && letter != '.' && letter != ' ')
            letters += letter;
    std::string_view rest = letters;
    auto const drop = [&rest](std::string_view prefix) {
        bool const found = rest.starts_with(prefix);
        rest.remove_prefix(found ? prefix.size() : 0);
        return found;
    };
    for (char const* const brand : {"nvidia", "geforce", "tesla", "amd", "instinct", "radeon", "ai", "pro"})
        drop(brand);
    bool const isCapability = drop("compute") || drop("sm") || (!rest.empty() && rest[0] >= '0' && rest[0] <= '9');
    bool const hasSuffix = isCapability && (rest.ends_with('a') || rest.ends_with('f'));
    return join({isCapability ? "sm" : "", rest.substr(0, rest.size() - (hasSuffix ? 1 : 0))});
}

inline Target const* findProduct(std::string_view name) {
    std::string const wanted = spelling(name);
    for (Target const& known : targetTable) {
        for (std::string_view rest = known.products; !rest.empty();) {
            auto const comma = rest.find(',');
            if (wanted == spelling(rest.substr(0, comma)))
                return &known;
            rest.remove_prefix(comma == std::string_view::npos ? rest.size() : comma + 1);
        }
    }
    return nullptr;
}

inline Target const* findTarget(std::string_view name) {
    std::string const wanted = spelling(name);
    for (Target const& known : targetTable)
        if (wanted == spelling(known.name))
            return &known;
    // Drivers put more words after a product, as in "NVIDIA A100-SXM4-40GB".
    for (auto end = name.size(); end != std::string_view::npos; end = name.find_last_of(" -")) {
        name = name.substr(0, end);
        if (Target const* found = findProduct(name))
            return found;
    }
    return nullptr;
}

} // namespace detail

/// Every target, as an array of `Target`: NVIDIA's, then AMD's.
constexpr auto const& targets() {
    return detail::targetTable;
}

/// The target of that name, as people write it: "sm_90", "SM90", "9.0", "sm_90a", "H100", "gfx90a:xnack-", "MI300X".
/// Throws `ErrorKind::invalidArgument`, with the known names, for any other.
inline Target target(std::string_view name) {
    if (Target const* found = detail::findTarget(name))
        return *found;
    std::string known;
    for (Target const& each : targets())
        known += detail::join({known.empty() ? "" : ", ", each.name});
    detail::refuse(ErrorKind::invalidArgument, {"unknown target \"", name, "\"; the known ones are ", known, "."});
}

} // namespace suri

SURI_DETAIL_END_QUICK_TO_COMPILE
