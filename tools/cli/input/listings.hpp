// What compiled code tells about its kernels.
#pragma once

#include <suri/core/index.hpp>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace suri::cli {

struct CompiledKernel {
    std::string symbol;
    std::string architecture;
    std::optional<Index> registers;
    std::optional<Index> scalarRegisters;
    std::optional<Index> staticSharedBytes;
    std::optional<Index> localBytes;
    std::optional<Index> constantBytes;
    std::optional<Index> launchBound;
    std::optional<Index> warpWidth; ///< Where the compiler has a choice.
    bool linked = true;             ///< If not, it lacks the figures that the linker settles.
};

struct Listing {
    std::vector<CompiledKernel> kernels;
    bool hasMachineCode = false;
};

/// `architecture` is the one that its fatbin gives, or empty. Throws an Error if it is damaged.
Listing readCubin(std::string_view bytes, std::string const& architecture);

/// Reads the output of `llvm-readelf --notes`.
Listing parseAmdListing(std::string_view text);

} // namespace suri::cli
