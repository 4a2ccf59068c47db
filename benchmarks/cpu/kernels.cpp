// Kernels on the CPU back end, beside OpenMP and serial loops.
#include "cpu.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace bench {
namespace {

using suri::Index;
using suri::View;

struct Triad {
    SURI_FN void operator()(auto const& acc, View<float const> a, View<float const> b, View<float> out) const {
        for (auto i : acc.grid.each(out.size()))
            out[i] = a[i] + 3 * b[i];
    }
};

/// A sum of reals vectorises only if the program itself keeps several.
struct Dot {
    static constexpr int width = 4;

    SURI_FN void operator()(auto const& acc, View<float const> a, View<float const> b, View<double> out) const {
        suri::Pack<float, width> sums{};
        for (auto i : acc.grid.each(a.size() / width))
            for (int k = 0; k < width; ++k)
                sums[k] += a[i * width + k] * b[i * width + k];
        double const sum = acc.block.reduce(double{sums[0]} + sums[1] + sums[2] + sums[3], suri::plus);
        if (acc.block.rank() == 0)
            suri::atomicAdd(out[0], sum);
    }
};

struct Saxpy {
    SURI_FN void operator()(auto const& acc, float a, View<float const> x, View<float> y) const {
        Index const i = acc.grid.rank();
        if (i < y.size())
            y[i] += a * x[i];
    }
};

struct TreeSum {
    static constexpr suri::Vec block{256};

    struct Shared {
        float values[256];
    };

    SURI_FN void operator()(auto const& acc, View<float const> in, View<float> sums) const {
        auto& values = acc.shared().values;
        int const rank = acc.block.rank();
        values[rank] = in[acc.grid.rank()];
        for (int half = 128; half > 0; half /= 2) {
            acc.block.sync();
            if (rank < half)
                values[rank] += values[rank + half];
        }
        if (rank == 0)
            sums[acc.grid.block()] = values[0];
    }
};

struct CollectiveSum {
    static constexpr suri::Vec block{256};

    SURI_FN void operator()(auto const& acc, View<float const> in, View<float> sums) const {
        float const sum = acc.block.reduce(in[acc.grid.rank()], suri::plus);
        if (acc.block.rank() == 0)
            sums[acc.grid.block()] = sum;
    }
};

/// Leaves a mark that costs no time, so that the launch can be checked.
struct Empty {
    SURI_FN void operator()(auto const& acc, int* mark) const {
        for (auto i : acc.grid.each(mark != nullptr ? 1 : 0))
            mark[i] = 1;
    }
};

struct Data {
    explicit Data(Index size)
        : count{size}, a{randomValues<float>(size, 1)}, b{randomValues<float>(size, 2)},
          out(static_cast<std::size_t>(size)) {}

    Index count;
    std::vector<float> a;
    std::vector<float> b;
    std::vector<float> out;
    double total = 0;
};

std::vector<Variant> triadVariants() {
    auto const data = std::make_shared<Data>(Index{1} << 25);
    auto const check = [data](auto const& job) {
        std::ranges::fill(data->out, -1.0F);
        job();
        bool right = true;
        for (Index i = 0; i < data->count; ++i)
            right &= std::abs(data->out[i] - (data->a[i] + 3 * data->b[i])) < 1e-6F;
        return right;
    };
    auto const bySuri = [data] {
        queue().launch(suri::over(data->count), Triad{}, View{data->a}, View{data->b}, View{data->out});
    };
    auto const byOpenMp = [a = data->a.data(), b = data->b.data(), out = data->out.data(), count = data->count] {
#pragma omp parallel for simd
        for (Index i = 0; i < count; ++i)
            out[i] = a[i] + 3 * b[i];
    };
    return {onHost("suri", 2, bySuri, check), onHost("OpenMP", 2, byOpenMp, check)};
}

std::vector<Variant> dotVariants() {
    auto const data = std::make_shared<Data>(Index{1} << 25);
    auto const check = [data](auto const& job) {
        job();
        auto const product = [](float a, float b) { return double{a} * b; };
        // Millions of terms in one float lose this much.
        return near(data->total,
                    std::inner_product(data->a.begin(), data->a.end(), data->b.begin(), 0.0, std::plus{}, product),
                    2e-2);
    };
    auto const bySuri = [data] {
        data->total = 0;
        queue().launch(suri::over(data->count / Dot::width), Dot{}, View{data->a}, View{data->b},
                       View{&data->total, 1});
    };
    auto const byOpenMp = [data, a = data->a.data(), b = data->b.data(), count = data->count] {
        float sum = 0;
#pragma omp parallel for simd reduction(+ : sum)
        for (Index i = 0; i < count; ++i)
            sum += a[i] * b[i];
        data->total = sum;
    };
    return {onHost("suri", 2, bySuri, check), onHost("OpenMP", 2, byOpenMp, check)};
}

std::vector<Variant> saxpyVariants() {
    auto const data = std::make_shared<Data>(Index{1} << 24);
    auto const check = [data](auto const& job) {
        std::ranges::fill(data->out, 1.0F);
        job();
        return std::ranges::equal(data->out, data->a, [](float y, float x) { return y == 1 + 2 * x; });
    };
    auto const bySuri = [data] {
        queue().launch(suri::WorkDiv{data->count / 256, 256}, Saxpy{}, 2.0F, View{data->a}, View{data->out});
    };
    auto const serially = [x = data->a.data(), y = data->out.data(), count = data->count] {
        for (Index i = 0; i < count; ++i)
            y[i] += 2 * x[i];
    };
    return {onHost("suri", 2, bySuri, check), onHost("serial loop", 2, serially, check)};
}

template <class Kernel>
std::vector<Variant> sumVariants() {
    auto const data = std::make_shared<Data>(Index{1} << 20);
    auto const check = [data](auto const& job) {
        job();
        return near(data->total, std::accumulate(data->a.begin(), data->a.end(), 0.0), 1e-4);
    };
    auto const bySuri = [data] {
        Index const blocks = data->count / 256;
        queue().launch(suri::WorkDiv{blocks, 256}, Kernel{}, View{data->a}, View{data->out});
        data->total = std::accumulate(data->out.begin(), data->out.begin() + blocks, 0.0F);
    };
    auto const serially = [data] { data->total = std::accumulate(data->a.begin(), data->a.end(), 0.0F); };
    return {onHost("suri", 1, bySuri, check), onHost("serial sum", 4, serially, check)};
}

std::vector<Variant> emptyVariants() {
    auto const mark = std::make_shared<int*>(nullptr);
    auto const check = [mark](auto const& job) {
        int marked = 0;
        *mark = &marked;
        job();
        *mark = nullptr;
        return marked == 1;
    };
    auto const bySuri = [mark] { queue().launch(suri::over(1 << 20), Empty{}, *mark); };
    auto const byOpenMp = [mark] {
        int* const target = *mark;
#pragma omp parallel
        if (target != nullptr) {
#pragma omp atomic write
            *target = 1;
        }
    };
    return {onHost("suri", 2000, bySuri, check), onHost("OpenMP", 2000, byOpenMp, check)};
}

void addRows() {
    addRow("CPU triad, over and each", speedAtLeast(0.95), triadVariants);
    addRow("CPU dot, over and each", speedAtLeast(0.95), dotVariants);
    addRow("CPU saxpy, 2^24 in blocks of 256", timeAtMost(2), saxpyVariants);
    addRow("CPU tree sum, 2^20 with 8 barriers", timeAtMost(60), sumVariants<TreeSum>);
    addRow("CPU block.reduce, 2^20", timeAtMost(15), sumVariants<CollectiveSum>);
    addRow("CPU empty launch", timeAtMost(1.5), emptyVariants);
}

Rows const added{addRows};

} // namespace
} // namespace bench
