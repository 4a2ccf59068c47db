// Defines Intrinsics for the pass that is running.
#pragma once

#include <suri/core/macros.hpp>

#if defined(SURI_DETAIL_NVIDIA_PASS)
#include <suri/api/cuda/intrinsics.hpp>
#elif defined(SURI_DETAIL_AMD_PASS)
#include <suri/api/hip/intrinsics.hpp>
#else
#include <suri/api/cpu/intrinsics.hpp>
#endif

namespace suri::detail {

template <class Later>
struct Intrinsics : PassIntrinsics {};

} // namespace suri::detail
