// Random arrays that are made and compared on the device, since the large ones would take the host seconds each.
#pragma once

#include "gpu.hpp"

#include <type_traits>
#include <vector>

namespace bench {

/// Sets reals to [1, 2), and integers to [0, `bound`).
template <class T>
__global__ void randomize(T* values, suri::Index count, unsigned long seed, unsigned long bound) {
    for (suri::Index i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        unsigned long bits = (static_cast<unsigned long>(i) + (seed << 40)) * 0x9e37'79b9'7f4a'7c15;
        bits = (bits ^ bits >> 32) * 0xd6e8'feb8'6659'fd93 >> 32;
        values[i] = std::is_integral_v<T> ? static_cast<T>(bits % bound)
                                          : static_cast<T>(1 + static_cast<double>(bits >> 9) * 0x1p-23);
    }
}

/// Reals may differ by what another order of their sums would change.
template <class T>
__global__ void countDifferences(T const* values, T const* expected, suri::Index count, int* differences) {
    for (suri::Index i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        double const tolerance = std::is_integral_v<T> ? 0 : (sizeof(T) == 4 ? 1e-4 : 1e-11);
        double const wanted = expected[i];
        if (!(fabs(values[i] - wanted) <= tolerance * (1 + fabs(wanted))))
            *differences = 1;
    }
}

/// The arrays of one row. An element is one `Scalar` or several.
class Arrays {
public:
    template <class T, class Scalar = T, int N>
    suri::View<T const, N> input(suri::Vec<N> const& extent, unsigned long bound = 256) {
        auto const scalars = allocate<T, Scalar>(extent);
        filler(scalars, bound)();
        return suri::View{reinterpret_cast<T const*>(scalars.data()), extent};
    }

    /// It starts random too, so a job may update it.
    template <class T, class Scalar = T, int N>
    suri::View<T, N> output(suri::Vec<N> const& extent) {
        auto const scalars = allocate<T, Scalar>(extent);
        auto const expected = allocate<T, Scalar>(extent);
        int* const differences = differences_.data();
        outputs_.push_back({filler(scalars, 256), [=] { queue().copy(scalars, expected); },
                            [=] {
                                countDifferences<<<blocks(scalars), threads, 0, stream()>>>(
                                    scalars.data(), expected.data(), scalars.size(), differences);
                            }});
        return suri::View{reinterpret_cast<T*>(scalars.data()), extent};
    }

    /// Keeps what `job` makes of fresh outputs.
    void expectAs(std::function<void()> const& job) {
        runAfresh(job);
        for (Output const& output : outputs_)
            output.keep();
    }

    bool isAsExpected(std::function<void()> const& job) {
        runAfresh(job);
        queue().fill(differences_, 0);
        for (Output const& output : outputs_)
            output.compare();
        return queue().download(differences_)[0] == 0;
    }

private:
    static constexpr int threads = 256;

    struct Output {
        std::function<void()> reset;
        std::function<void()> keep;
        std::function<void()> compare;
    };

    template <class T>
    static unsigned blocks(suri::View<T> values) {
        return suri::min(blocksFor(values.size(), threads), 8192U);
    }

    template <class T, class Scalar, int N>
    suri::View<Scalar> allocate(suri::Vec<N> const& extent) {
        suri::Index const bytes = extent.product() * suri::Index{sizeof(T)};
        memory_.push_back(suri::alloc<char>(queue(), bytes));
        return suri::View{reinterpret_cast<Scalar*>(memory_.back().data()), bytes / suri::Index{sizeof(Scalar)}};
    }

    template <class T>
    std::function<void()> filler(suri::View<T> values, unsigned long bound) const {
        return [values, bound, seed = memory_.size()] {
            randomize<<<blocks(values), threads, 0, stream()>>>(values.data(), values.size(), seed, bound);
        };
    }

    void runAfresh(std::function<void()> const& job) const {
        for (Output const& output : outputs_)
            output.reset();
        job();
        checkStatus(VENDOR(GetLastError)());
    }

    std::vector<Buffer<char>> memory_;
    std::vector<Output> outputs_;
    Buffer<int> differences_ = suri::alloc<int>(queue(), 1);
};

} // namespace bench
