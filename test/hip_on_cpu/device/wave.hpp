// The lanes, waves and blocks of a running kernel, as its intrinsics see them.
#pragma once

#include "device/dispatch.hpp"

#include <boost/context/detail/fcontext.hpp>

#include <span>

/// Names a function as retargeted code calls it.
#define DEVICE_CALL(name) __asm__(name) __attribute__((visibility("default")))

namespace hip_on_cpu {

using LaneMask = std::uint64_t;

/// What a register or memory holds that nothing has written.
inline constexpr int garbageByte = 0xcd;
inline constexpr std::uint64_t garbage = 0xcdcd'cdcd'cdcd'cdcd;

/// The implicit arguments of code object version 5, as far as HIP's device code reads them.
struct ImplicitArgs {
    Extent blocks;
    std::array<std::uint16_t, 3> threads;
    std::array<std::uint16_t, 3> remainder{};
    std::uint64_t reserved[2]{};
    std::uint64_t globalOffset[3]{};
    std::uint64_t gridDims = 3;
    void* printfBuffer = nullptr;
    void* hostcallBuffer = nullptr;
    void* gridSync = nullptr;
    std::uint64_t unused[20]{};
};
static_assert(offsetof(ImplicitArgs, hostcallBuffer) == 80 && sizeof(ImplicitArgs) == 256);

struct Wave;
struct Block;

struct Lane {
    boost::context::detail::fcontext_t context = nullptr; ///< Its own while it waits, the scheduler's while it runs.
    Wave* wave = nullptr;
    unsigned index = 0;
    Extent thread{};
    unsigned site = 0; ///< The number of the instruction at which it waits.
    bool atBarrier = false;
    std::uint64_t offer = 0;
};

struct Wave {
    Block* block = nullptr;
    std::span<Lane> lanes;
    unsigned width = 0;
    LaneMask alive = 0;
    LaneMask running = 0; ///< Alive, and not waiting for others.
    bool atBarrier = false;

    // The latest cross-lane instruction. Its lanes have all read this before the next one begins.
    LaneMask exec = 0;
    LaneMask nonZero = 0; ///< The lanes whose offer is.
    std::array<std::uint64_t, 64> offers{};

    bool isActive(unsigned lane) const { return (exec >> lane & 1) != 0; }
};

struct Block {
    Dispatch const* dispatch = nullptr;
    ImplicitArgs const* implicitArgs = nullptr;
    Extent index{};
    std::byte* lds = nullptr;
    std::size_t ldsBytes = 0;
    std::vector<Lane> lanes;
    std::vector<Wave> waves;
};

[[gnu::tls_model("initial-exec")]] inline thread_local Lane* self = nullptr;

/// Waits for the lanes that run the instruction `site` together with this one, each of which offers a value.
Wave const& meet(unsigned site, std::uint64_t offer);

/// Lets other lanes and waves run.
void yield();

} // namespace hip_on_cpu
