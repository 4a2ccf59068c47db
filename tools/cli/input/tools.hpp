// The vendors' programs that read GPU code.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace suri::cli {

struct Tool {
    char const* name;
    char const* variable; ///< Names the program, in place of any search.
    char const* source;   ///< Where a user gets it.
};

inline constexpr Tool cuobjdump{"cuobjdump", "SURI_CUOBJDUMP", "the CUDA Toolkit"};
inline constexpr Tool llvmReadelf{"llvm-readelf", "SURI_LLVM_READELF", "ROCm, or the package llvm"};
inline constexpr Tool llvmCxxfilt{"llvm-cxxfilt", "SURI_LLVM_CXXFILT", "ROCm, or the package llvm"};
inline constexpr Tool offloadBundler{"clang-offload-bundler", "SURI_CLANG_OFFLOAD_BUNDLER",
                                     "ROCm, or the package clang-tools-19"};

/// Looks at the tool's variable, then on PATH, beside nvcc, and in the CUDA Toolkit and ROCm.
std::optional<std::string> findTool(Tool const& tool);

/// The tool's output. It works in `folder`, if one is given. Throws a Failure that names it if it is missing or fails.
std::string runTool(Tool const& tool, std::vector<std::string> arguments, std::string const& folder = "");

} // namespace suri::cli
