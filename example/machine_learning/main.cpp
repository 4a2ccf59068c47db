// Runs a layer and a softmax in 16-bit floats, and checks them on the host. module.cpp gives Python the same kernels.

#include "layers.hpp"

#include <cmath>
#include <cstdio>
#include <exception>
#include <random>
#include <stdexcept>
#include <vector>

namespace {

using suri::Index;
using suri::Vec;

template <class T>
std::vector<T> randomValues(Index count, float bound) {
    static std::mt19937 engine{1};
    std::uniform_real_distribution<float> value{-bound, bound};
    std::vector<T> values(count);
    for (T& each : values)
        each = value(engine);
    return values;
}

/// `slack` is for what a sum in `float` loses.
template <class T>
void requireNear(T value, double expected, double slack, char const* what) {
    if (!(std::abs(value - expected) <= std::numeric_limits<T>::epsilon() * std::abs(expected) + slack))
        throw std::runtime_error{std::string{what} + " differs from the host's"};
}

template <class T>
void checkLinear(suri::AnyQueue const& queue, Index m, Index n, Index k, bool transposes) {
    auto const a = randomValues<T>(m * k, 1);
    auto const b = randomValues<T>(k * n, 1);
    auto const bias = randomValues<T>(n, 1);
    auto const left = queue.upload(a, Vec{m, k});
    auto const right = queue.upload(b, transposes ? Vec{n, k} : Vec{k, n});
    auto const added = queue.upload(bias);
    auto out = suri::alloc<T>(queue, Vec{m, n});
    suri::StridedView<T const, 2> const weights = right.view();
    example::Layers<T>::linear(queue, left.view(), transposes ? suri::transposed(weights) : weights, added.view(),
                               out.view());

    auto const result = queue.download(out);
    for (Index row = 0; row < m; ++row)
        for (Index column = 0; column < n; ++column) {
            double sum = bias[column];
            for (Index i = 0; i < k; ++i)
                sum += a[row * k + i] * double{b[transposes ? column * k + i : i * n + column]};
            requireNear(result[row * n + column], std::max(sum, 0.0), 1e-4, "the layer");
        }
}

template <class T>
void checkSoftmax(suri::AnyQueue const& queue, Index rows, Index length) {
    auto const x = randomValues<T>(rows * length, 4);
    auto const in = queue.upload(x, Vec{rows, length});
    auto out = suri::alloc<T>(queue, in.extent());
    example::Layers<T>::softmax(queue, in.view(), out.view());

    auto const result = queue.download(out);
    for (Index first = 0; first < rows * length; first += length) {
        double sum = 0;
        for (Index i = first; i < first + length; ++i)
            sum += std::exp(double{x[i]});
        for (Index i = first; i < first + length; ++i)
            requireNear(result[i], std::exp(double{x[i]}) / sum, std::numeric_limits<T>::denorm_min(), "the softmax");
    }
}

template <class T>
void check(suri::AnyQueue const& queue) {
    for (bool const transposes : {false, true}) {
        checkLinear<T>(queue, 136, 144, 168, transposes);
        checkLinear<T>(queue, 131, 77, 45, transposes);
    }
    for (Index const length : {1, 128, 131, 200, 301, 504, 777, 1000, 4099, 40'000})
        checkSoftmax<T>(queue, 5, length);
}

} // namespace

int main() try {
    suri::Queue const queue;
    check<suri::Half>(queue);
    check<suri::BFloat16>(queue);
    std::printf("a layer and a softmax in Half and BFloat16 on %s: correct\n",
                queue.device().properties().name.c_str());
} catch (std::exception const& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
