// example::Linear in CUDA, with the same tiles and stages, for whole tiles of row-major halves. It needs sm_80.
#pragma once

#include <cuda_fp16.h>

namespace bench::matrix {

template <int side, int depth, int stages>
struct ByHand {
    static constexpr int threads = 128;
    static constexpr int part = side / 2; ///< A warp's rows and columns.

    struct Shared {
        __half a[stages][side][depth + 8];
        __half b[stages][depth][side + 8];
    };

    template <int rows, int columns>
    __device__ static void copy(__half (*to)[columns + 8], __half const* from, int pitch) {
        constexpr int across = columns / 8;
        int const row = threadIdx.x / across;
        int const column = threadIdx.x % across * 8;
#pragma unroll
        for (int first = 0; first < rows; first += threads / across)
            asm volatile("cp.async.cg.shared.global [%0], [%1], 16;"
                         :
                         : "r"(addressOf(&to[first + row][column])), "l"(from + (first + row) * pitch + column));
    }

    __device__ static unsigned addressOf(__half const* shared) {
        return static_cast<unsigned>(__cvta_generic_to_shared(shared));
    }

    __device__ static void run(Shared& shared, __half const* a, __half const* b, __half const* bias, __half* out, int n,
                               int k) {
        int const lane = threadIdx.x % 32;
        int const top = threadIdx.x / 64 * part;
        int const left = threadIdx.x / 32 % 2 * part;
        a += blockIdx.y * side * k;
        b += blockIdx.x * side;
        auto const fetch = [&](int first, int stage) {
            if (first < k) {
                copy<side, depth>(shared.a[stage], a + first, k);
                copy<depth, side>(shared.b[stage], b + first * n, n);
            }
            asm volatile("cp.async.commit_group;");
        };

        float sums[part / 16][part / 8][4] = {};
        for (int stage = 0; stage < stages - 1; ++stage)
            fetch(stage * depth, stage);
        for (int first = 0, stage = 0; first < k; first += depth, stage = (stage + 1) % stages) {
            asm volatile("cp.async.wait_group %0;" : : "n"(stages - 2));
            __syncthreads();
            fetch(first + (stages - 1) * depth, (stage + stages - 1) % stages);
#pragma unroll
            for (int step = 0; step < depth; step += 16) {
                unsigned ofB[part / 16][4];
#pragma unroll
                for (int j = 0; j < part / 16; ++j)
                    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                                 : "=r"(ofB[j][0]), "=r"(ofB[j][1]), "=r"(ofB[j][2]), "=r"(ofB[j][3])
                                 : "r"(addressOf(&shared.b[stage][step + lane % 16][left + 16 * j + lane / 16 * 8])));
#pragma unroll
                for (int i = 0; i < part / 16; ++i) {
                    unsigned ofA[4];
                    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                                 : "=r"(ofA[0]), "=r"(ofA[1]), "=r"(ofA[2]), "=r"(ofA[3])
                                 : "r"(addressOf(&shared.a[stage][top + 16 * i + lane % 16][step + lane / 16 * 8])));
#pragma unroll
                    for (int j = 0; j < part / 8; ++j)
                        asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, "
                                     "{%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                                     : "+f"(sums[i][j][0]), "+f"(sums[i][j][1]), "+f"(sums[i][j][2]),
                                       "+f"(sums[i][j][3])
                                     : "r"(ofA[0]), "r"(ofA[1]), "r"(ofA[2]), "r"(ofA[3]), "r"(ofB[j / 2][j % 2 * 2]),
                                       "r"(ofB[j / 2][j % 2 * 2 + 1]));
                }
            }
        }

#pragma unroll
        for (int j = 0; j < part / 8; ++j) {
            int const column = blockIdx.x * side + left + 8 * j + lane % 4 * 2;
            float2 const added = __half22float2(*reinterpret_cast<__half2 const*>(bias + column));
#pragma unroll
            for (int i = 0; i < part / 8; ++i) {
                float const* const pair = sums[i / 2][j] + i % 2 * 2;
                *reinterpret_cast<__half2*>(out + (blockIdx.y * side + top + 8 * i + lane / 4) * n + column) =
                    __floats2half2_rn(fmaxf(pair[0] + added.x, 0), fmaxf(pair[1] + added.y, 0));
            }
        }
    }
};

template <class Kernel>
__global__ void __launch_bounds__(Kernel::threads, 3)
    linearByHand(__half const* __restrict__ a, __half const* __restrict__ b, __half const* __restrict__ bias,
                 __half* __restrict__ out, int n, int k) {
#if __CUDA_ARCH__ >= 800
    extern __shared__ __align__(16) unsigned char memory[];
    Kernel::run(*reinterpret_cast<typename Kernel::Shared*>(memory), a, b, bias, out, n, k);
#endif
}

} // namespace bench::matrix
