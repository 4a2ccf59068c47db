/// 16-bit floats for kernels and for the host: `Half` and `BFloat16`.
/// It includes <suri/suri.hpp>, unless <suri/cuda.hpp> or <suri/hip.hpp> came first.
#pragma once

#if !defined(SURI_DETAIL_ENTERED)
#include <suri/suri.hpp>
#endif

#include <suri/api/float16.hpp>
