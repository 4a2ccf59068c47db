/// The collectives of `acc.grid`, for kernels that are `cooperative`.
/// It includes <suri/suri.hpp>, unless <suri/cuda.hpp> or <suri/hip.hpp> came first.
#pragma once

#if !defined(SURI_DETAIL_ENTERED)
#include <suri/suri.hpp>
#endif

#include <suri/api/grid_barrier.hpp>
