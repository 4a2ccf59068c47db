// Reduce and scan on the CPU back end, beside OpenMP and the standard library.
#include "cpu.hpp"

#include <suri/algorithm.hpp>

#include <numeric>

namespace bench {
namespace {

using suri::Index;
using suri::View;

constexpr Index count = Index{1} << 26;

template <class T>
struct Data {
    Data() {
        // Centred on zero, so that no sum overflows or outgrows a float's precision.
        for (T& value : in)
            value = std::is_integral_v<T> ? 2 * value - 99 : value - static_cast<T>(0.5);
    }

    /// Integers must be exact. The typical size of a sum of reals is 2400.
    static bool isSum(T value, double expected) {
        return std::abs(static_cast<double>(value) - expected) <= (std::is_integral_v<T> ? 0 : 5);
    }

    std::vector<T> in = randomValues<T>(count, 5);
    std::vector<T> out = std::vector<T>(count);
};

template <class T>
std::vector<Variant> reduceVariants() {
    auto const data = std::make_shared<Data<T>>();
    auto const check = [data](auto const& job) {
        data->out[0] = -100000;
        job();
        return Data<T>::isSum(data->out[0], std::accumulate(data->in.begin(), data->in.end(), 0.0));
    };
    auto const bySuri = [data] { data->out[0] = suri::reduce(queue(), View{data->in}, T{0}, suri::plus); };
    auto const byOpenMp = [data, in = data->in.data()] {
        T sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
        for (Index i = 0; i < count; ++i)
            sum += in[i];
        data->out[0] = sum;
    };
    return {onHost("suri", 1, bySuri, check), onHost("OpenMP", 1, byOpenMp, check)};
}

template <class T>
std::vector<Variant> scanVariants() {
    auto const data = std::make_shared<Data<T>>();
    auto const check = [data](auto const& job) {
        std::fill(data->out.begin(), data->out.end(), -100000);
        job();
        double sum = 0;
        bool right = true;
        for (Index i = 0; i < count; ++i)
            right &= Data<T>::isSum(data->out[i], sum += data->in[i]);
        return right;
    };
    auto const bySuri = [data] { suri::inclusiveScan(queue(), View{data->in}, View{data->out}, suri::plus); };
    auto const byStd = [data] { std::inclusive_scan(data->in.begin(), data->in.end(), data->out.begin()); };
    return {onHost("suri", 1, bySuri, check), onHost("std::inclusive_scan", 1, byStd, check)};
}

void addRows() {
    addRow("CPU reduce, f32, 2^26", speedAtLeast(0.95), reduceVariants<float>);
    addRow("CPU reduce, i32, 2^26", speedAtLeast(0.95), reduceVariants<int>);
    addRow("CPU scan, f32, 2^26", speedAtLeast(1), scanVariants<float>);
    addRow("CPU scan, i32, 2^26", speedAtLeast(1), scanVariants<int>);
}

Rows const added{addRows};

} // namespace
} // namespace bench
