/// The table of a program's kernels: `kernelTable`, `KernelRow` and `toString`.
/// It includes <suri/suri.hpp>, unless <suri/cuda.hpp> or <suri/hip.hpp> came first.
#pragma once

#if !defined(SURI_DETAIL_ENTERED)
#include <suri/suri.hpp>
#endif

#include <suri/runtime/launch/kernel_table.hpp>
