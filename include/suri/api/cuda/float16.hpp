// NVIDIA's instructions for 16-bit floats. Each names its rounding, which keeps ptxas from fusing two.
#pragma once

#include <suri/api/cuda/intrinsics.hpp>
#include <suri/kernel/float16.hpp>

#define SURI_DETAIL_NARROW(type)                                                                                       \
    __device__ __forceinline__ static unsigned short narrow(float value) {                                             \
        unsigned short bits = 0;                                                                                       \
        asm("cvt.rn." type ".f32 %0, %1;" : "=h"(bits) : "f"(value));                                                  \
        return bits;                                                                                                   \
    }

#define SURI_DETAIL_BINARY(name, instruction)                                                                          \
    __device__ __forceinline__ static unsigned short name(unsigned short a, unsigned short b) {                        \
        asm(instruction " %0, %1, %2;" : "=h"(a) : "h"(a), "h"(b));                                                    \
        return a;                                                                                                      \
    }

#define SURI_DETAIL_FMA(type)                                                                                          \
    __device__ __forceinline__ static unsigned short fma(unsigned short a, unsigned short b, unsigned short c) {       \
        asm("fma.rn." type " %0, %1, %2, %3;" : "=h"(a) : "h"(a), "h"(b), "h"(c));                                     \
        return a;                                                                                                      \
    }

#define SURI_DETAIL_ATOM(scope, type)                                                                                  \
    asm volatile("atom" scope ".add.noftz." type " %0, [%1], %2;" : "=h"(old) : "l"(target), "h"(value) : "memory")

#define SURI_DETAIL_ARITHMETIC(type)                                                                                   \
    SURI_DETAIL_BINARY(add, "add.rn." type)                                                                            \
    SURI_DETAIL_BINARY(subtract, "sub.rn." type)                                                                       \
    SURI_DETAIL_BINARY(multiply, "mul.rn." type)                                                                       \
    __device__ __forceinline__ static unsigned short atomicAdd(unsigned short* target, unsigned short value,           \
                                                               Ordering ordering) {                                    \
        return NvidiaIntrinsics::ordered(ordering, [target, value, ordering] {                                         \
            unsigned short old = 0;                                                                                    \
            SURI_DETAIL_IN_PTX_SCOPE(ordering.scope, SURI_DETAIL_ATOM, type);                                          \
            return old;                                                                                                \
        });                                                                                                            \
    }

namespace suri::detail {

template <>
struct Float16Instructions<10> {
    __device__ __forceinline__ static float widen(unsigned short bits) {
        float value = 0;
        asm("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
        return value;
    }

    SURI_DETAIL_NARROW("f16")
    SURI_DETAIL_FMA("f16")
    SURI_DETAIL_ARITHMETIC("f16")
};

template <>
struct Float16Instructions<7> {
#if __CUDA_ARCH__ >= 800
    SURI_DETAIL_NARROW("bf16")
    SURI_DETAIL_FMA("bf16")
#endif
#if __CUDA_ARCH__ >= 900
    SURI_DETAIL_ARITHMETIC("bf16")
#endif
};

} // namespace suri::detail

#undef SURI_DETAIL_ARITHMETIC
#undef SURI_DETAIL_ATOM
#undef SURI_DETAIL_FMA
#undef SURI_DETAIL_BINARY
#undef SURI_DETAIL_NARROW
