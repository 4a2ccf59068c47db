// The layer of example/machine_learning beside the same kernel by hand and beside cuBLAS, whose time is for the product
// alone; and a sum of halves beside CUB. All in the device's time.
#include "cub.hpp"
#include "matrix_by_hand.hpp"

#include <machine_learning/linear.hpp>

#include <suri/algorithm.hpp>

#include <cub/device/device_reduce.cuh>
#include <cublas_v2.h>

namespace bench::matrix {

using suri::Half;
using suri::Index;
using suri::Vec;
using suri::View;

/// From `least` up to 1.
Buffer<Half> randomHalves(Index count, float least) {
    static unsigned arrays = 0;
    auto values = suri::alloc<Half>(queue(), count);
    View<Half> const view = values.view();
    unsigned const own = seed() + ++arrays;
    queue().forEach(count, [=] SURI_FN(Index i) {
        view[i] = least + (1 - least) * static_cast<float>(scrambled(i, own) >> 40) * 0x1p-24F;
    });
    return values;
}

__half* native(Buffer<Half>& buffer) {
    return reinterpret_cast<__half*>(buffer.data());
}

struct Product {
    Product(Vec<3> const& sides, bool byColumns)
        : m{static_cast<int>(sides[0])}, n{static_cast<int>(sides[1])}, k{static_cast<int>(sides[2])},
          transposes{byColumns} {
        byCublas(expected);
        rectify(expected);
    }

    void bySuri() {
        example::Matrix<Half const> const weights{b.data(), {k, n}, transposes ? Vec{1, k} : Vec{n, 1}};
        example::linear<Half>(queue(), View{a.data(), Vec{m, k}}, weights, bias.view(), View{out.data(), Vec{m, n}});
    }

    void byHand() {
        using Layer = example::Linear<Half, false>;
        using Kernel = ByHand<Layer::side, Layer::depth, Layer::stages>;
        constexpr int bytes = sizeof(Kernel::Shared);
        checkStatus(cudaFuncSetAttribute(linearByHand<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes));
        linearByHand<Kernel><<<dim3(n / Layer::side, m / Layer::side), Kernel::threads, bytes, stream()>>>(
            native(a), native(b), native(bias), native(out), n, k);
    }

    /// cuBLAS is column-major and sees each matrix transposed, so b comes first.
    void byCublas(Buffer<Half>& result) {
        static cublasHandle_t const blas = [] {
            cublasHandle_t handle = nullptr;
            cublasCreate(&handle);
            cublasSetStream(handle, stream());
            return handle;
        }();
        float const one = 1;
        float const zero = 0;
        if (cublasGemmEx(blas, transposes ? CUBLAS_OP_T : CUBLAS_OP_N, CUBLAS_OP_N, n, m, k, &one, b.data(), CUDA_R_16F,
                         transposes ? k : n, a.data(), CUDA_R_16F, k, &zero, result.data(), CUDA_R_16F, n,
                         CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT) != CUBLAS_STATUS_SUCCESS)
            throw std::runtime_error{"cuBLAS failed"};
    }

    void rectify(Buffer<Half>& product) {
        View<Half> const c = product.view();
        View<Half> const added = bias.view();
        queue().forEach(c.size(), [=] SURI_FN(Index i) { c[i] = suri::max(c[i] + added[i % added.size()], 0); });
    }

    bool isRight(std::function<void()> const& job) {
        queue().fill(out, -1);
        job();
        View<Half> const got = out.view();
        View<Half> const wanted = expected.view();
        auto const differs = [=]
            SURI_FN(Index i) { return !(suri::fabs(float{got[i]} - wanted[i]) <= 0.01F + 0.004F * wanted[i]); };
        return suri::transformReduce(queue(), suri::indices(out.size()), 0, suri::plus, differs) == 0;
    }

    int m;
    int n;
    int k;
    bool transposes;
    Buffer<Half> a = randomHalves(Index{m} * k, -1);
    Buffer<Half> b = randomHalves(Index{k} * n, -1);
    Buffer<Half> bias = randomHalves(n, -1);
    Buffer<Half> out = suri::alloc<Half>(queue(), Index{m} * n);
    Buffer<Half> expected = suri::alloc<Half>(queue(), Index{m} * n);
};

Variant variantOf(char const* name, std::shared_ptr<Product> const& product, std::function<void()> const& job,
                  bool rectifies = false) {
    return {name, deviceTimer(5, job), [product, job, rectifies] {
                return product->isRight([&] {
                    job();
                    if (rectifies)
                        product->rectify(product->out);
                });
            }};
}

std::vector<Variant> productVariants(Vec<3> const& sides, bool byColumns, bool byHand) {
    int major = 0;
    checkStatus(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, queue().device().index()));
    if (byHand && major < 8)
        throw LeftOut{"the kernel by hand needs sm_80"};
    auto const product = std::make_shared<Product>(sides, byColumns);
    return {variantOf("suri", product, [product] { product->bySuri(); }),
            byHand ? variantOf("mma by hand", product, [product] { product->byHand(); })
                   : variantOf("cuBLAS", product, [product] { product->byCublas(product->out); }, true)};
}

struct Widen {
    __host__ __device__ float operator()(__half value) const { return __half2float(value); }
};

struct Add {
    __host__ __device__ float operator()(float a, float b) const { return a + b; }
};

std::vector<Variant> sumVariants(Index count) {
    auto const in = std::make_shared<Buffer<Half>>(randomHalves(count, 0));
    auto const out = std::make_shared<Buffer<float>>(suri::alloc<float>(queue(), 1));
    double const expected = suri::reduce(queue(), *in, 0.0);
    auto const variant = [out, count, expected](char const* name, std::function<void()> const& job) {
        return Variant{name, graphTimer(repeatsFor(count), job), [out, expected, job] {
                           queue().fill(*out, 0);
                           job();
                           return near(queue().download(*out)[0], expected, 1e-4);
                       }};
    };
    auto const items = static_cast<int>(count);
    return {variant("suri", [in, out] { suri::reduce(queue(), *in, 0, suri::plus, *out); }),
            variant("CUB", withTemporary([in, out, items](void* temporary, std::size_t& bytes) {
                        return cub::DeviceReduce::Reduce(temporary, bytes, native(*in), out->data(), items, Add{}, 0.0F,
                                                         stream());
                    })),
            variant("CUB, TransformReduce", withTemporary([in, out, items](void* temporary, std::size_t& bytes) {
                        return cub::DeviceReduce::TransformReduce(temporary, bytes, native(*in), out->data(), items,
                                                                  Add{}, Widen{}, 0.0F, stream());
                    }))};
}

void addProduct(char const* name, Vec<3> const& sides, bool byColumns, bool byHand) {
    addRow(std::string{"Product of halves, "} + name, speedAtLeast(byHand ? 0.97 : 0.45),
           [=] { return productVariants(sized(sides, sides - 3840), byColumns, byHand); });
}

Rows const added{[] {
    addProduct("4096^3, beside mma", {4096, 4096, 4096}, false, true);
    addProduct("4096^3", {4096, 4096, 4096}, false, false);
    addProduct("4096^3, b transposed", {4096, 4096, 4096}, true, false);
    addProduct("4001 x 4056 x 4136", {4001, 4056, 4136}, false, false);
    addProduct("4001 x 4055 x 4133", {4001, 4055, 4133}, false, false);
    for (int const exponent : sized<std::vector<int>>({20, 28}, {20}))
        addRow("Sum of halves, " + powerOfTwo(exponent), speedAtLeast(0.99),
               [exponent] { return sumVariants(raggedBelow(exponent)); });
}};

} // namespace bench::matrix
