// Reduce, scan and sort on the CPU back end, beside OpenMP and the standard library.
#include "cpu.hpp"

#include <suri/algorithm.hpp>

#include <algorithm>
#include <ctime>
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

/// By the processor time of all threads, so that the figure is that of one thread however many there are.
std::vector<Variant> sortVariants() {
    auto const given = std::make_shared<std::vector<unsigned>>(sized(1 << 24, 1 << 16));
    std::generate(given->begin(), given->end(), std::mt19937{seed()});
    auto const sorted = std::make_shared<std::vector<unsigned>>(*given);
    std::sort(sorted->begin(), sorted->end());
    auto const variant = [given, sorted](char const* name, void (*sort)(std::vector<unsigned>&)) {
        auto const keys = std::make_shared<std::vector<unsigned>>();
        auto const run = [given, keys, sort] {
            *keys = *given;
            std::clock_t const start = std::clock();
            sort(*keys);
            return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
        };
        return Variant{name, run, [run, keys, sorted] { return run() > 0 && *keys == *sorted; }};
    };
    return {variant("suri",
                    [](std::vector<unsigned>& keys) {
                        suri::sort(queue(), View{keys});
                        queue().wait();
                    }),
            variant("std::sort", [](std::vector<unsigned>& keys) { std::sort(keys.begin(), keys.end()); })};
}

void addRows() {
    addRow("CPU reduce, f32, 2^26", speedAtLeast(0.95), reduceVariants<float>);
    addRow("CPU reduce, i32, 2^26", speedAtLeast(0.95), reduceVariants<int>);
    addRow("CPU scan, f32, 2^26", speedAtLeast(1), scanVariants<float>);
    addRow("CPU scan, i32, 2^26", speedAtLeast(1), scanVariants<int>);
    addRow("CPU sort, u32, 2^24, processor time", speedAtLeast(3), sortVariants);
}

Rows const added{addRows};

} // namespace
} // namespace bench
