// Memory bandwidth: copy, scale, add, triad and dot. Suri has one kernel for each, under a plain `over`, and meets
// the best of several hand-written ones.
#include "gpu.hpp"

#include <cmath>

namespace bench {
namespace {

constexpr int repeats = 4;

struct Copy {
    static constexpr char const* name = "Copy";
    template <class T>
    SURI_FN T operator()(T a, T) const {
        return a;
    }
};

struct Scale {
    static constexpr char const* name = "Scale";
    template <class T>
    SURI_FN T operator()(T a, T) const {
        return 3 * a;
    }
};

struct Add {
    static constexpr char const* name = "Add";
    template <class T>
    SURI_FN T operator()(T a, T b) const {
        return a + b;
    }
};

struct Triad {
    static constexpr char const* name = "Triad";
    template <class T>
    SURI_FN T operator()(T a, T b) const {
        return a + 3 * b;
    }
};

template <class T>
constexpr int width = 16 / sizeof(T);

// The compiler drops the loads of `b` where the operation ignores it, in all variants.
template <class T, class Op>
struct Map {
    SURI_FN void operator()(auto const& acc, suri::View<T const> a, suri::View<T const> b, suri::View<T> out) const {
        for (auto i : acc.grid.each(out.size() / width<T>)) {
            auto x = suri::load<width<T>>(a, i * width<T>);
            auto const y = suri::load<width<T>>(b, i * width<T>);
            for (int k = 0; k < width<T>; ++k)
                x[k] = Op{}(x[k], y[k]);
            suri::store(out, i * width<T>, x);
        }
    }
};

template <class T>
struct Dot {
    static constexpr suri::Vec block{512};

    SURI_FN void operator()(auto const& acc, suri::View<T const> a, suri::View<T const> b, suri::View<T> out) const {
        T sum = 0;
        for (auto i : acc.grid.each(a.size() / width<T>)) {
            auto const x = suri::load<width<T>>(a, i * width<T>);
            auto const y = suri::load<width<T>>(b, i * width<T>);
            for (int k = 0; k < width<T>; ++k)
                sum += x[k] * y[k];
        }
        sum = acc.block.reduce(sum, suri::plus);
        if (acc.block.rank() == 0)
            suri::atomicAdd(out[0], sum);
    }
};

template <class T, int N>
struct alignas(N * sizeof(T)) Vector {
    T at[N];
};

/// Each thread takes `each` vectors of N, a block apart, and loads them all before it stores any.
template <class T, class Op, int N, int each>
__global__ void mapByHand(Vector<T, N> const* __restrict__ a, Vector<T, N> const* __restrict__ b,
                          Vector<T, N>* __restrict__ out, unsigned count) {
    unsigned const first = blockIdx.x * blockDim.x * each + threadIdx.x;
    if (first + (each - 1) * blockDim.x >= count)
        return;
    Vector<T, N> x[each];
    for (unsigned j = 0; j < each; ++j) {
        x[j] = a[first + j * blockDim.x];
        Vector<T, N> const y = b[first + j * blockDim.x];
        for (int k = 0; k < N; ++k)
            x[j].at[k] = Op{}(x[j].at[k], y.at[k]);
    }
    for (unsigned j = 0; j < each; ++j)
        out[first + j * blockDim.x] = x[j];
}

template <class T>
__global__ void dotByHand(Vector<T, width<T>> const* __restrict__ a, Vector<T, width<T>> const* __restrict__ b, T* out,
                          unsigned count) {
    __shared__ T partial[32];
    T sum = 0;
#pragma unroll 4
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        auto const x = a[i];
        auto const y = b[i];
        for (int k = 0; k < width<T>; ++k)
            sum += x.at[k] * y.at[k];
    }
    for (int distance = warpWidth / 2; distance > 0; distance /= 2)
        sum += shuffleDown(sum, distance);
    if (threadIdx.x % warpWidth == 0)
        partial[threadIdx.x / warpWidth] = sum;
    __syncthreads();
    if (threadIdx.x >= warpWidth)
        return;
    sum = threadIdx.x < blockDim.x / warpWidth ? partial[threadIdx.x] : 0;
    for (int distance = warpWidth / 2; distance > 0; distance /= 2)
        sum += shuffleDown(sum, distance);
    if (threadIdx.x == 0)
        atomicAdd(out, sum);
}

template <class T>
struct Arrays {
    suri::Index const count = (suri::Index{1} << sized(29, 17)) / suri::Index{sizeof(T)};

    /// Made once, since the random numbers take longer than the rows.
    static Arrays& get() {
        static Arrays arrays;
        return arrays;
    }

    template <int N>
    static auto* vectors(Buffer<T>& buffer) {
        return reinterpret_cast<Vector<T, N>*>(buffer.data());
    }

    std::vector<T> hostA = randomValues<T>(count, 1);
    std::vector<T> hostB = randomValues<T>(count, 2);
    Buffer<T> a = queue().upload(hostA);
    Buffer<T> b = queue().upload(hostB);
    Buffer<T> out = suri::alloc<T>(queue(), count);
    Buffer<T> hostOut = suri::allocPinned<T>(queue(), count);
};

template <class T, class Op>
bool mapIsRight(std::function<void()> const& job) {
    auto& data = Arrays<T>::get();
    queue().fill(data.out, -1);
    job();
    queue().copy(data.out, data.hostOut);
    queue().wait();
    T const* out = data.hostOut.data();
    bool right = true;
    for (suri::Index i = 0; i < data.count; ++i)
        right &= std::abs(out[i] - Op{}(data.hostA[i], data.hostB[i])) < static_cast<T>(1e-6);
    return right;
}

template <class T, class Op, int N, int each>
Variant mapBaseline(int threads) {
    auto const job = [threads, &data = Arrays<T>::get()] {
        mapByHand<T, Op, N, each><<<blocksFor(data.count, threads * N * each), threads, 0, stream()>>>(
            data.template vectors<N>(data.a), data.template vectors<N>(data.b), data.template vectors<N>(data.out),
            static_cast<unsigned>(data.count / N));
    };
    auto const name = std::to_string(each) + " x " + std::to_string(N * sizeof(T)) + " bytes, " +
                      std::to_string(threads) + " threads";
    return onDevice(name, repeats, job, mapIsRight<T, Op>);
}

template <class T, class Op>
void addMapRow(char const* type) {
    addRow(std::string{Op::name} + ", " + type, speedAtLeast(0.99), [] {
        auto const job = [&data = Arrays<T>::get()] {
            queue().launch(suri::over(data.count / width<T>), Map<T, Op>{}, data.a, data.b, data.out);
        };
        return std::vector{onDevice("suri", repeats, job, mapIsRight<T, Op>),
                           mapBaseline<T, Op, width<T>, 1>(128),
                           mapBaseline<T, Op, width<T>, 1>(256),
                           mapBaseline<T, Op, width<T>, 1>(1024),
                           mapBaseline<T, Op, width<T>, 2>(256),
                           mapBaseline<T, Op, width<T>, 4>(256),
                           mapBaseline<T, Op, 1, 4>(256)};
    });
}

template <class T>
void addDotRow(char const* type) {
    addRow(std::string{"Dot, "} + type, speedAtLeast(0.99), [] {
        auto& data = Arrays<T>::get();
        double expected = 0;
        for (suri::Index i = 0; i < data.count; ++i)
            expected += double{data.hostA[i]} * double{data.hostB[i]};
        auto const check = [&data, expected](auto const& job) {
            queue().fill(data.out.subview(0, 1), 0);
            job();
            return near(queue().download(data.out.subview(0, 1))[0], expected, sizeof(T) == 4 ? 1e-4 : 1e-10);
        };
        auto const job = [&data] {
            queue().launch(suri::over(data.count / width<T>).perThread(16), Dot<T>{}, data.a, data.b, data.out);
        };
        std::vector variants{onDevice("suri", repeats, job, check)};
        for (int const threads : {256, 1024})
            for (int const rounds : {1, 4, 16}) {
                int const blocks = multiprocessors() * 2048 / threads * rounds;
                auto const byHand = [&data, blocks, threads] {
                    dotByHand<T><<<blocks, threads, 0, stream()>>>(
                        data.template vectors<width<T>>(data.a), data.template vectors<width<T>>(data.b),
                        data.out.data(), static_cast<unsigned>(data.count / width<T>));
                };
                auto const name = std::to_string(blocks) + " blocks of " + std::to_string(threads);
                variants.push_back(onDevice(name, repeats, byHand, check));
            }
        return variants;
    });
}

template <class T>
void addRowsOf(char const* type) {
    addMapRow<T, Copy>(type);
    addMapRow<T, Scale>(type);
    addMapRow<T, Add>(type);
    addMapRow<T, Triad>(type);
    addDotRow<T>(type);
}

void addRows() {
    addRowsOf<float>("f32");
    addRowsOf<double>("f64");
}

Rows const added{addRows};

} // namespace
} // namespace bench
