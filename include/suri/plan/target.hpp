// The architectures that Suri knows, as data. The figures are from the vendors' programming guides and LLVM.
#pragma once

#include <suri/plan/error.hpp>
#include <suri/plan/limits.hpp>

namespace suri {

struct Target : Limits {
    char const* name = ""; ///< "sm_90", "gfx942"
};

namespace detail {

struct TargetRow {
    Target target;
    char const* products; ///< Other names, in the form that `spelling` gives, each between spaces.
};

constexpr Target nvidiaTarget(char const* name, int blocks, int warps, Index sharedKib, int reservedKib) {
    Target result;
    result.name = name;
    result.sharedBytesPerBlock = (sharedKib - reservedKib) * 1024;
    result.sharedBytesPerMultiprocessor = sharedKib * 1024;
    result.maxThreadsPerMultiprocessor = warps * 32;
    result.maxBlocksPerMultiprocessor = blocks;
    result.allotment.registersPerLane = 512;
    result.allotment.registerGranule = 8;
    result.allotment.sharedGranule = reservedKib == 0 ? 256 : 128;
    result.allotment.reservedSharedBytes = reservedKib * 1024;
    return result;
}

/// HIP counts the threads of an axis in 32 bits, whatever grid limits it advertises.
inline constexpr Index maxAmdThreadsPerAxis = 0xffff'ffff;

constexpr Target amdTarget(char const* name, int wave, int wavesPerSimd, int registers, int granule, Index unitKib,
                           Index blockKib) {
    Target result;
    result.name = name;
    result.warpWidth = wave;
    result.maxThreads = {1024, 1024, 1024};
    result.sharedBytesPerBlock = blockKib * 1024;
    result.sharedBytesPerMultiprocessor = unitKib * 1024;
    result.maxThreadsPerMultiprocessor = 4 * wavesPerSimd * wave;
    result.maxBlocksPerMultiprocessor = 4 * wavesPerSimd;
    result.allotment.registersPerLane = registers;
    result.allotment.registerGranule = granule;
    result.allotment.scalarRegisters = wave == 64;
    // gfx9 has 128 granules of LDS in a unit, which on gfx950 makes them 1280 bytes.
    result.allotment.sharedGranule = wave == 32 ? 1024 : static_cast<int>(unitKib * 1024 / 128);
    result.allotment.maxMultiWarpBlocks = wave == 64 ? 16 : 32;
    result.allotment.maxThreadsPerAxis = maxAmdThreadsPerAxis;
    result.allotment.fullCapture = false;
    return result;
}

inline constexpr TargetRow targetTable[] = {
    // Name; blocks, warps and shared KiB of a multiprocessor; KiB reserved for each block.
    {nvidiaTarget("sm_75", 16, 32, 64, 0), " t4 rtx2080 rtx2080ti "},
    {nvidiaTarget("sm_80", 32, 64, 164, 1), " a100 a30 "},
    {nvidiaTarget("sm_86", 16, 48, 100, 1), " a10 a10g a40 rtxa6000 rtx3080 rtx3090 "},
    {nvidiaTarget("sm_89", 24, 48, 100, 1), " l4 l40 l40s rtx4080 rtx4090 "},
    {nvidiaTarget("sm_90", 32, 64, 228, 1), " h100 h200 gh200 "},
    {nvidiaTarget("sm_100", 32, 64, 228, 1), " b100 b200 gb200 "},
    {nvidiaTarget("sm_120", 24, 48, 100, 1), " rtx5080 rtx5090 "},
    // Name; lanes; waves and vector registers of a SIMD; their granule; LDS KiB of a unit and of a block.
    {amdTarget("gfx908", 64, 10, 256, 4, 64, 64), " mi100 "},
    {amdTarget("gfx90a", 64, 8, 512, 8, 64, 64), " mi210 mi250 mi250x "},
    {amdTarget("gfx942", 64, 8, 512, 8, 64, 64), " mi300 mi300a mi300x mi325x "},
    {amdTarget("gfx950", 64, 8, 512, 8, 160, 160), " mi350x mi355x "},
    {amdTarget("gfx1030", 32, 16, 1024, 16, 128, 64), " rx6800 rx6800xt rx6900xt w6800 "},
    {amdTarget("gfx1100", 32, 16, 1536, 24, 128, 64), " rx7900xt rx7900xtx w7900 "},
    {amdTarget("gfx1201", 32, 16, 1536, 24, 128, 64), " rx9070 rx9070xt r9700 "},
};

/// A name reduced to what tells targets apart: "SM_90a" and "9.0" become "sm90", "gfx90a:xnack-" becomes "gfx90a".
inline std::string spelling(std::string_view name) {
    std::string result;
    for (char const letter : normalized(name.substr(0, name.find(':'))))
        if (letter != '_' && letter != '-' && letter != '.' && letter != ' ')
            result += letter;
    for (std::string_view const brand : {"nvidia", "geforce", "tesla", "amd", "instinct", "radeon", "pro"})
        if (result.starts_with(brand))
            result.erase(0, brand.size());
    if (result.starts_with("compute"))
        result.replace(0, 7, "sm");
    if (!result.empty() && result[0] >= '0' && result[0] <= '9')
        result = "sm" + result;
    if (result.starts_with("sm") && (result.ends_with('a') || result.ends_with('f')))
        result.pop_back();
    return result;
}

inline Target const* findProduct(std::string_view name) {
    std::string const wanted = join({" ", spelling(name), " "});
    for (TargetRow const& row : targetTable)
        if (std::string_view{row.products}.find(wanted) != std::string_view::npos)
            return &row.target;
    return nullptr;
}

inline Target const* findTarget(std::string_view name) {
    std::string const wanted = spelling(name);
    for (TargetRow const& row : targetTable)
        if (wanted == spelling(row.target.name))
            return &row.target;
    // Drivers put more words after a product, as in "NVIDIA A100-SXM4-40GB".
    for (auto end = name.size(); end != std::string_view::npos; end = name.find_last_of(" -")) {
        name = name.substr(0, end);
        if (Target const* found = findProduct(name))
            return found;
    }
    return nullptr;
}

} // namespace detail

/// The target of that name, as people write it: "sm_90", "SM90", "9.0", "sm_90a", "H100", "gfx90a:xnack-", "MI300X".
/// Throws `ErrorKind::invalidArgument`, with the known names, for any other.
inline Target target(std::string_view name) {
    if (Target const* found = detail::findTarget(name))
        return *found;
    std::string known;
    for (detail::TargetRow const& row : detail::targetTable)
        known += detail::join({known.empty() ? "" : ", ", row.target.name});
    detail::refuse(ErrorKind::invalidArgument, {"unknown target \"", name, "\"; the known ones are ", known, "."});
}

} // namespace suri
