/// Suri for the CPU and for the compiler's GPU API: CUDA under nvcc, HIP under hipcc.
#pragma once

#include <suri/api/file_gpu.hpp>
#include <suri/runtime/common.hpp>
#include <suri/runtime/device/simulate.hpp>

#if defined(SURI_DETAIL_HEADER_ONLY)
#include <suri/api/cpu/cpu.ipp>
#endif
