#pragma once

#include <suri/core/vec.hpp>

#include <string>

namespace suri {
namespace detail {

/// How a multiprocessor hands out its resources. A zero sets no limit.
struct OccupancyLimits {
    int partitions = 4;           ///< Schedulers (NVIDIA) or SIMDs (AMD), each with registers of its own.
    int registersPerLane = 0;     ///< In one partition.
    int registerGranule = 1;      ///< A thread's registers are rounded up to this.
    bool scalarRegisters = false; ///< Whether scalar registers limit the waves too, as on gfx9.
    int sharedGranule = 1;        ///< A block's shared bytes are rounded up to this.
    int ldsGranule = 0;       ///< AMD's hardware rounds them up to this, which LLVM and the calculator do not count.
    bool hasCarveout = false; ///< Whether shared memory is a part of the L1 cache, of a size that a kernel may choose.
    int leastCarveoutBytes = 0;
    int reservedSharedBytes = 0;     ///< What the system adds to each block.
    int maxMultiWarpBlocks = 0;      ///< Blocks of more than one warp each hold one of a few hardware barriers.
    Index maxGridThreadsPerAxis = 0; ///< Blocks times threads.
    Index maxResidentThreads = 0;    ///< On the whole device.
    int cooperativeGranule = 0; ///< A cooperative grid gets whole groups of so many multiprocessors, less one group.
};

/// Whose instruction set an architecture has, and so which run-time compiler builds for it.
enum class Isa : unsigned char { other, nvidia, amd };

/// How an architecture or its runtime behaves, for code that must not go by its name.
struct DeviceTraits {
    Isa isa = Isa::other;
    bool serialThreads = false;       ///< A block's threads run one after another, so more of them only cost more.
    bool overstatesOccupancy = false; ///< The runtime overlooks limits that `sureOccupancy` knows.
    bool fullCapture = true;          ///< A graph can hold cooperative launches and host functions.
    bool eventsNeedStream = false;    ///< Asking about an event reads its stream, which must therefore still exist.
    bool freeWaitsForDevice = false;  ///< Outside a pool, freeing memory waits for all the device's work.
    Index maxParameterBytes = 0;      ///< 0 where only the API's own limit holds, which is checked at compile time.
};

/// The blocks for which the kernel table gives the occupancy. They are keys in a report's format.
inline constexpr int tableBlockSizes[] = {64, 128, 256};

} // namespace detail

/// What an architecture allows a launch. Both `Target` and `DeviceProperties` are one.
struct Limits {
    int warpWidth = 32;
    int maxThreadsPerBlock = 1024;
    Vec<3> maxThreadsPerAxis{64, 1024, 1024};          ///< Of a block.
    Vec<3> maxBlocksPerAxis{65535, 65535, 2147483647}; ///< Of a grid.
    Index sharedBytesPerBlock = 0;                     ///< Static and dynamic together. Suri opts in above 48 KiB.
    Index sharedBytesPerMultiprocessor = 0;
    int maxThreadsPerMultiprocessor = 0; ///< 0 if unknown, and then so is the occupancy.
    int maxBlocksPerMultiprocessor = 0;
    int maxRegistersPerThread = 0; ///< 0 if unknown, and then registers set no limit.

    // Not public: these may change in any release.
    detail::OccupancyLimits hardware{};
    detail::DeviceTraits traits{};
};

struct DeviceProperties : Limits {
    std::string name;
    std::string architecture; ///< "sm_90", "gfx90a", or "cpu". A simulated device has its target's.
    bool integrated = false;  ///< Whether it shares the host's memory.
    bool simulated = false;
    bool cooperativeLaunch = false;
    Index memoryBytes = 0;
    int multiprocessors = 0; ///< On the plain CPU, the threads of the pool.
    int clockKilohertz = 0;  ///< 0 if unknown.
};

/// What the compiler made of a kernel. A zero is unknown, and sets no limit.
struct KernelAttributes {
    int registers = 0; ///< Of each thread.
    Index staticSharedBytes = 0;
    Index maxDynamicSharedBytes = 0;
    Index constantBytes = 0;
    Index localBytes = 0; ///< Of each thread: spills and the stack.
    int maxThreadsPerBlock = 0;
    int isaVersion = 0;      ///< 90 for sm_90.
    int scalarRegisters = 0; ///< Of each wave, on AMD.
    /// NVIDIA's preferred carve-out: the percentage of the most shared memory that a multiprocessor should set aside,
    /// the rest being L1 cache. Negative for no preference.
    int sharedCarveout = -1;
};

} // namespace suri
