// The trait of the GPU API whose kernels this file can hold, if any.
#pragma once

#include <suri/core/macros.hpp>

#if defined(SURI_DETAIL_FILE_API_CUDA)
#include <suri/api/cuda/cuda.hpp>
#elif defined(SURI_DETAIL_FILE_API_HIP)
#include <suri/api/hip/hip.hpp>
#endif
