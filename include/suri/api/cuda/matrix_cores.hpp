// NVIDIA's tensor cores: `mma`, and `ldmatrix` for its operands.
#pragma once

#include <suri/kernel/float16.hpp>
#include <suri/kernel/matrix/warp_tile.hpp>

// One `mma` of 16 rows, for the half of the columns whose sums start at `c[4 * half]`.
#define SURI_DETAIL_MMA(shape, sum, operands, ...)                                                                     \
    asm volatile("mma.sync.aligned." shape " {%0, %1, %2, %3}, " operands ", {%0, %1, %2, %3};"                        \
                 : "+" sum(c[4 * half]), "+" sum(c[4 * half + 1]), "+" sum(c[4 * half + 2]), "+" sum(c[4 * half + 3])  \
                 : __VA_ARGS__)

#define SURI_DETAIL_MMA_OF_WORDS(shape, sum)                                                                           \
    SURI_DETAIL_MMA(shape, sum, "{%4, %5, %6, %7}, {%8, %9}", "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]),              \
                    "r"(b[2 * half]), "r"(b[2 * half + 1]))

// One of 8 rows, whose sums start at `c[first]`.
#define SURI_DETAIL_SMALL_MMA(shape, sum, first, ...)                                                                  \
    asm volatile("mma.sync.aligned." shape " {%0, %1}, {%2}, {%3}, {%0, %1};"                                          \
                 : "+" sum(c[first]), "+" sum(c[(first) + 1])                                                          \
                 : __VA_ARGS__)

#define SURI_DETAIL_LDMATRIX(order)                                                                                    \
    asm volatile("ldmatrix.sync.aligned.m8n8.x4" order ".shared.b16 {%0, %1, %2, %3}, [%4];"                           \
                 : "=r"(words[0]), "=r"(words[1]), "=r"(words[2]), "=r"(words[3])                                      \
                 : "r"(address)                                                                                        \
                 : "memory")

namespace suri::detail {

using MmaWords = Pack<unsigned, 4>;

/// `ldmatrix` loads four blocks of eight lines of 16 bytes, each line from the address that one lane gives. It can
/// transpose 16-bit elements.
template <class T>
struct MmaOperands : MmaOperandLayout<T> {
    __device__ __forceinline__ static bool loadsFragments(StridedView<T const, 2> const& view) {
        bool const byRows = view.strides()[1] == 1;
        auto const pitch = static_cast<unsigned>(view.strides()[byRows ? 0 : 1] * sizeof(T));
        return __isShared(view.data()) && (byRows || (sizeof(T) == 2 && view.strides()[0] == 1)) &&
               (addressOf(view) | pitch) % 16 == 0;
    }

    template <Operand operand>
    __device__ __forceinline__ static MmaWords loadFragment(StridedView<T const, 2> const& view, unsigned first,
                                                            Index k, unsigned lane) {
        bool const byRows = sizeof(T) == 1 || view.strides()[1] == 1;
        RunStart const block = MmaOperandLayout<T>::template start<operand>(0, lane / 8);
        unsigned const row = first + block.row;
        unsigned const column = static_cast<unsigned>(k) + block.k;
        unsigned const offset = byRows ? (row + lane % 8) * static_cast<unsigned>(view.strides()[0]) + column
                                       : (column + lane % 8) * static_cast<unsigned>(view.strides()[1]) + row;
        unsigned const address = addressOf(view) + offset * unsigned{sizeof(T)};
        MmaWords words;
        if (byRows)
            SURI_DETAIL_LDMATRIX("");
        else
            SURI_DETAIL_LDMATRIX(".trans");
        return words;
    }

private:
    __device__ __forceinline__ static unsigned addressOf(StridedView<T const, 2> const& view) {
        return static_cast<unsigned>(__cvta_generic_to_shared(view.data()));
    }
};

template <class T>
struct Mma {};

#if __CUDA_ARCH__ >= 750

template <>
struct Mma<Half> : MmaOperands<Half> {
    __device__ __forceinline__ static void multiplyAdd(Pack<float, 8>& c, MmaWords const& a, MmaWords const& b) {
        SURI_UNROLL
        for (int half = 0; half < 2; ++half) {
#if __CUDA_ARCH__ >= 800
            SURI_DETAIL_MMA_OF_WORDS("m16n8k16.row.col.f32.f16.f16.f32", "f");
#else
            for (int k = 0; k < 2; ++k)
                SURI_DETAIL_MMA("m16n8k8.row.col.f32.f16.f16.f32", "f", "{%4, %5}, {%6}", "r"(a[2 * k]),
                                "r"(a[2 * k + 1]), "r"(b[2 * half + k]));
#endif
        }
    }
};

template <>
struct Mma<signed char> : MmaOperands<signed char> {
    __device__ __forceinline__ static void multiplyAdd(Pack<int, 8>& c, MmaWords const& a, MmaWords const& b) {
        SURI_UNROLL
        for (int half = 0; half < 2; ++half) {
#if __CUDA_ARCH__ >= 800
            SURI_DETAIL_MMA_OF_WORDS("m16n8k32.row.col.s32.s8.s8.s32", "r");
#else
            for (int word = 0; word < 4; ++word)
                SURI_DETAIL_SMALL_MMA("m8n8k16.row.col.s32.s8.s8.s32", "r", 4 * half + word % 2 * 2, "r"(a[word]),
                                      "r"(b[2 * half + word / 2]));
#endif
        }
    }
};

#endif

#if __CUDA_ARCH__ >= 800

template <>
struct Mma<BFloat16> : MmaOperands<BFloat16> {
    __device__ __forceinline__ static void multiplyAdd(Pack<float, 8>& c, MmaWords const& a, MmaWords const& b) {
        SURI_UNROLL
        for (int half = 0; half < 2; ++half)
            SURI_DETAIL_MMA_OF_WORDS("m16n8k16.row.col.f32.bf16.bf16.f32", "f");
    }
};

template <>
struct Mma<double> : MmaOperandLayout<double> {
    __device__ __forceinline__ static void multiplyAdd(Pack<double, 8>& c, MmaWords const& ofA, MmaWords const& ofB) {
        auto const a = suri::bit_cast<Pack<double, 2>>(ofA);
        auto const b = suri::bit_cast<Pack<double, 2>>(ofB);
        SURI_UNROLL
        for (int half = 0; half < 2; ++half) {
#if __CUDA_ARCH__ >= 900
            SURI_DETAIL_MMA("m16n8k4.row.col.f64.f64.f64.f64", "d", "{%4, %5}, {%6}", "d"(a[0]), "d"(a[1]),
                            "d"(b[half]));
#else
            for (int i = 0; i < 2; ++i)
                SURI_DETAIL_SMALL_MMA("m8n8k4.row.col.f64.f64.f64.f64", "d", 4 * half + 2 * i, "d"(a[i]), "d"(b[half]));
#endif
        }
    }
};

#endif

struct PassCores : PlainCores<MmaResultLayout> {
    template <class T>
    using Instruction = Mma<T>;
};

} // namespace suri::detail

#undef SURI_DETAIL_LDMATRIX
#undef SURI_DETAIL_SMALL_MMA
#undef SURI_DETAIL_MMA_OF_WORDS
#undef SURI_DETAIL_MMA
