// Half and BFloat16, with the instructions of the pass that is running.
#pragma once

#include <suri/kernel/float16.hpp>

#if defined(SURI_DETAIL_NVIDIA_PASS)
#include <suri/api/cuda/float16.hpp>
#elif defined(SURI_DETAIL_AMD_PASS)
#include <suri/api/hip/float16.hpp>
#endif

#include <suri/api/intrinsics.hpp>
#include <suri/kernel/float16_functions.hpp>
#include <suri/support/float16_limits.hpp>
