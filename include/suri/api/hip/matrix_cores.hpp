// AMD's matrix cores: MFMA on CDNA, and WMMA on RDNA 3 and 4.
#pragma once

#include <suri/kernel/float16.hpp>
#include <suri/kernel/matrix/warp_tile.hpp>

// The instruction for operands of T. In its call, `a` and `b` are of the type `Words`, and `c` is a vector.
#define SURI_DETAIL_AMD_MATRIX(T, Layout, Words, ...)                                                                  \
    template <>                                                                                                        \
    struct AmdMatrixInstruction<T> : Layout {                                                                          \
        template <class Sum, int count, int words>                                                                     \
        SURI_FN SURI_DETAIL_INLINE static void multiplyAdd(Pack<Sum, count>& sums, Pack<unsigned, words> const& ofA,   \
                                                           Pack<unsigned, words> const& ofB) {                         \
            auto const a = __builtin_bit_cast(Words, ofA);                                                             \
            auto const b = __builtin_bit_cast(Words, ofB);                                                             \
            auto const c = __builtin_bit_cast(AmdVector<Sum, count>, sums);                                            \
            sums = __builtin_bit_cast(Pack<Sum, count>, __VA_ARGS__);                                                  \
        }                                                                                                              \
    };

#define SURI_DETAIL_MFMA(T, depth, Words, name)                                                                        \
    SURI_DETAIL_AMD_MATRIX(T, CdnaOperandLayout<depth>, Words, __builtin_amdgcn_mfma_##name(a, b, c, 0, 0, 0))

namespace suri::detail {

template <class T, int count>
using AmdVector = T __attribute__((ext_vector_type(count)));

template <int count>
using Halves = AmdVector<_Float16, count>;
template <int count>
using Shorts = AmdVector<short, count>;
template <int count>
using Ints = AmdVector<int, count>;

// Its members are host functions too, since clang also reads a file's host code in its device pass.
template <class T>
struct AmdMatrixInstruction {};

#if defined(__gfx940__) || defined(__gfx941__) || defined(__gfx942__) || defined(__gfx950__) ||                        \
    defined(__gfx9_4_generic__)
#define SURI_DETAIL_CDNA 3
#elif defined(__gfx90a__)
#define SURI_DETAIL_CDNA 2
#elif defined(__gfx908__)
#define SURI_DETAIL_CDNA 1
#else
#define SURI_DETAIL_CDNA 0
#endif

#if defined(__GFX8__) || defined(__GFX9__)

template <class Sum>
using AmdLayout = CdnaResultLayout<Sum>;

#if SURI_DETAIL_CDNA >= 1
SURI_DETAIL_MFMA(Half, 16, Halves<4>, f32_16x16x16f16)
#endif
#if SURI_DETAIL_CDNA >= 2
SURI_DETAIL_MFMA(BFloat16, 16, Shorts<4>, f32_16x16x16bf16_1k)
SURI_DETAIL_MFMA(double, 4, double, f64_16x16x4f64)
#elif SURI_DETAIL_CDNA == 1
SURI_DETAIL_MFMA(BFloat16, 8, Shorts<2>, f32_16x16x8bf16)
#endif
#if SURI_DETAIL_CDNA >= 3
SURI_DETAIL_MFMA(signed char, 32, long, i32_16x16x32_i8)
#elif SURI_DETAIL_CDNA >= 1
SURI_DETAIL_MFMA(signed char, 16, int, i32_16x16x16i8)
#endif

#elif defined(__GFX12__) && __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12)

template <class Sum>
using AmdLayout = Rdna4ResultLayout;

SURI_DETAIL_AMD_MATRIX(Half, Rdna4OperandLayout, Halves<8>, __builtin_amdgcn_wmma_f32_16x16x16_f16_w32_gfx12(a, b, c))
SURI_DETAIL_AMD_MATRIX(BFloat16, Rdna4OperandLayout, Shorts<8>,
                       __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32_gfx12(a, b, c))
SURI_DETAIL_AMD_MATRIX(signed char, Rdna4OperandLayout, Ints<2>,
                       __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32_gfx12(true, a, true, b, c, false))

#elif defined(__GFX11__) && __has_builtin(__builtin_amdgcn_wmma_f32_16x16x16_f16_w32)

template <class Sum>
using AmdLayout = Rdna3ResultLayout;

SURI_DETAIL_AMD_MATRIX(Half, Rdna3OperandLayout, Halves<16>, __builtin_amdgcn_wmma_f32_16x16x16_f16_w32(a, b, c))
SURI_DETAIL_AMD_MATRIX(BFloat16, Rdna3OperandLayout, Shorts<16>, __builtin_amdgcn_wmma_f32_16x16x16_bf16_w32(a, b, c))
SURI_DETAIL_AMD_MATRIX(signed char, Rdna3OperandLayout, Ints<4>,
                       __builtin_amdgcn_wmma_i32_16x16x16_iu8_w32(true, a, true, b, c, false))

#else

template <class Sum>
using AmdLayout = MmaResultLayout;

#endif

struct PassCores {
    template <class Sum>
    using Layout = AmdLayout<Sum>;

    template <class T>
    using Instruction = AmdMatrixInstruction<T>;

    /// The compiler would spill the sums where the two paths join.
    static constexpr bool hasPathForWholeTiles = false;
};

} // namespace suri::detail

#undef SURI_DETAIL_CDNA
#undef SURI_DETAIL_MFMA
#undef SURI_DETAIL_AMD_MATRIX
