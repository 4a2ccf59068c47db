// A file that finds NVTX's header stores its function pointers here. Not every file of a program finds it, and all
// must compile the same markers.
#pragma once

#include <suri/core/macros.hpp>

// NVTX refuses to follow an older version of its own header.
#if defined(SURI_DETAIL_HOST_PASS) && !defined(NVTX_VERSION) && __has_include(<nvtx3/nvToolsExt.h>)
#include <nvtx3/nvToolsExt.h>
#endif

namespace suri::detail {

struct MarkerCalls {
    int (*push)(char const*) = nullptr;
    int (*pop)() = nullptr;
};

[[gnu::visibility("default")]] inline MarkerCalls nvtxCalls;

#if defined(SURI_DETAIL_HOST_PASS) && defined(NVTX_VERSION) && NVTX_VERSION >= 3
inline bool const nvtxIsOffered = (nvtxCalls = {nvtxRangePushA, nvtxRangePop}).push != nullptr;
#endif

} // namespace suri::detail
