/// Random numbers for kernels and for the host: `Philox`, `uniform` and `normal`.
/// It includes <suri/suri.hpp>, unless <suri/cuda.hpp> or <suri/hip.hpp> came first.
#pragma once

#if !defined(SURI_DETAIL_ENTERED)
#include <suri/suri.hpp>
#endif

#include <suri/random/philox.hpp>
