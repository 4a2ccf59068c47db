// Defines CopyEngine for the pass that is running.
#pragma once

#include <suri/kernel/matrix/copy_pipeline.hpp>

#if defined(SURI_DETAIL_HOST_PASS)
#include <suri/api/cpu/copy_engine.hpp>
#elif defined(SURI_DETAIL_NVIDIA_PASS) && __CUDA_ARCH__ >= 800
#include <suri/api/cuda/copy_engine.hpp>
#endif

namespace suri::detail {

#if defined(SURI_DETAIL_HOST_PASS)
using PassCopyEngine = HostCopyEngine;
#elif defined(SURI_DETAIL_NVIDIA_PASS) && __CUDA_ARCH__ >= 800
using PassCopyEngine = NvidiaCopyEngine;
#else
/// A copy goes through the registers. Other warps compute meanwhile.
struct PassCopyEngine {
    template <class T>
    SURI_FN SURI_DETAIL_INLINE static void start(TileCopy<T> const& copy) {
        copy.run(PlainMove{});
    }

    SURI_FN SURI_DETAIL_INLINE static void wait(int) {}
};
#endif

template <class Later>
class CopyEngine : public PassCopyEngine {};

} // namespace suri::detail
