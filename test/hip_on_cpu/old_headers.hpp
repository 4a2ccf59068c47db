// What HIP 5's headers need from a compiler and from device libraries, and current ones no longer have.
#pragma once

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): the names are AMD's.
#if defined(__GFX9__) || !defined(__HIP_DEVICE_COMPILE__)
#define __AMDGCN_WAVEFRONT_SIZE 64
#else
#define __AMDGCN_WAVEFRONT_SIZE 32
#endif

#include <hip/hip_runtime.h>

/// HIP calls it around a barrier, for the work-group, and from `__threadfence`.
extern "C" __device__ inline void __atomic_work_item_fence(__cl_mem_fence_flags, __memory_order, __memory_scope scope) {
    if (scope == __memory_scope_work_group)
        __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "workgroup");
    else
        __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
}

// <hip/hip_fp16.h> names these.
__device__ _Float16 __llvm_amdgcn_rcp_f16(_Float16);
__device__ __2f16 __llvm_amdgcn_rcp_2f16(__2f16);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
