#pragma once

#include <suri/plan/limits.hpp>

#include <optional>
#include <string>

namespace suri {

/// One compiled kernel on one architecture. A figure that the back end cannot know is empty.
struct KernelRow {
    static constexpr auto const& blockSizes = detail::tableBlockSizes; ///< 64, 128 and 256.

    std::string module; ///< The executable, the shared library, or the run-time program with its defines.
    std::string name;
    std::string parameters; ///< The types that it is launched with.
    std::string architecture;
    std::optional<Index> registers;       ///< Of each thread.
    std::optional<Index> scalarRegisters; ///< Of each wave, on AMD.
    std::optional<Index> staticSharedBytes;
    std::optional<Index> localBytes; ///< Of each thread: spills and the stack.
    std::optional<Index> constantBytes;
    std::optional<Index> maxThreadsPerBlock;
    std::optional<Index> blocksPerMultiprocessor[3]; ///< At `blockSizes`, with no dynamic shared memory.
};

} // namespace suri
