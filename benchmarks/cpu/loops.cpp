// Plain kernels of several axes on the CPU, beside nested loops under OpenMP.
#include "cpu.hpp"
#include "extents.hpp"

#include <algorithm>

namespace bench {
namespace {

using suri::Index;
using suri::Vec;
using suri::View;

struct Scale {
    SURI_FN void operator()(Vec<2> at) const { out[at] = 2 * in[at]; }
    Vec<2> extent() const { return out.extent(); }

    static void byLoops(float const* from, float* to, Vec<2> n) {
        Index const ny = n[0];
        Index const nx = n[1];
#pragma omp parallel for
        for (Index y = 0; y < ny; ++y)
            for (Index x = 0; x < nx; ++x)
                to[y * nx + x] = 2 * from[y * nx + x];
    }

    View<float const, 2> in;
    View<float, 2> out;
};

struct FivePoint {
    SURI_FN void operator()(Vec<2> at) const {
        auto const [y, x] = at + 1;
        out(y, x) = in(y, x - 1) + in(y, x + 1) + in(y - 1, x) + in(y + 1, x) - 4 * in(y, x);
    }

    Vec<2> extent() const { return out.extent() - 2; }

    static void byLoops(float const* from, float* to, Vec<2> n) {
        Index const ny = n[0];
        Index const nx = n[1];
#pragma omp parallel for
        for (Index y = 1; y < ny - 1; ++y)
            for (Index i = y * nx + 1; i < (y + 1) * nx - 1; ++i)
                to[i] = from[i - 1] + from[i + 1] + from[i - nx] + from[i + nx] - 4 * from[i];
    }

    View<float const, 2> in;
    View<float, 2> out;
};

struct SevenPoint {
    SURI_FN void operator()(Vec<3> at) const {
        auto const [z, y, x] = at + 1;
        out(z, y, x) = in(z, y, x - 1) + in(z, y, x + 1) + in(z, y - 1, x) + in(z, y + 1, x) + in(z - 1, y, x) +
                       in(z + 1, y, x) - 4 * in(z, y, x);
    }

    Vec<3> extent() const { return out.extent() - 2; }

    static void byLoops(float const* from, float* to, Vec<3> n) {
        Index const nz = n[0];
        Index const ny = n[1];
        Index const nx = n[2];
#pragma omp parallel for
        for (Index z = 1; z < nz - 1; ++z)
            for (Index y = 1; y < ny - 1; ++y)
                for (Index x = 1; x < nx - 1; ++x) {
                    Index const i = (z * ny + y) * nx + x;
                    to[i] = from[i - 1] + from[i + 1] + from[i - nx] + from[i + nx] + from[i - nx * ny] +
                            from[i + nx * ny] - 4 * from[i];
                }
    }

    View<float const, 3> in;
    View<float, 3> out;
};

struct Each {
    template <int N, class Job>
    SURI_FN void operator()(auto const& acc, Vec<N> extent, Job job) const {
        for (auto at : acc.grid.each(extent))
            job(at);
    }
};

template <class Job, bool byForEach>
std::vector<Variant> loopVariants(Index items) {
    auto const extent = raggedExtent<decltype(Job::out)::rank>(items);
    auto const count = static_cast<std::size_t>(extent.product());
    struct Data {
        std::vector<float> in;
        std::vector<float> out;
        std::vector<float> expected;
    };
    auto const data = std::make_shared<Data>(Data{randomValues<float>(count, 1), std::vector<float>(count), {}});
    Job const job{View{data->in.data(), extent}, View{data->out.data(), extent}};
    for (Index i = 0; i < job.extent().product(); ++i)
        job(indexOfItem(i, job.extent()));
    data->expected = data->out;

    auto const check = [data](auto const& run) {
        std::ranges::fill(data->out, 0.0F);
        run();
        return data->out == data->expected;
    };
    auto const bySuri = [job] {
        if constexpr (byForEach)
            queue().forEach(job.extent(), job);
        else
            queue().launch(suri::over(job.extent()), Each{}, job.extent(), job);
    };
    auto const byOpenMp = [job, extent] { Job::byLoops(job.in.data(), job.out.data(), extent); };
    int const repeats = static_cast<int>(suri::max(20'000'000 / items, 1));
    return {onHost("suri", repeats, bySuri, check), onHost("OpenMP", repeats, byOpenMp, check)};
}

template <class Job>
void addJob(std::string const& name) {
    for (Index const items : {300'000, 20'000'000}) {
        std::string const row = "CPU " + name + ", " + roughly(items);
        addRow(row + ", each", speedAtLeast(0.9), [items] { return loopVariants<Job, false>(items); });
        addRow(row + ", forEach", speedAtLeast(0.9), [items] { return loopVariants<Job, true>(items); });
    }
}

void addRows() {
    addJob<Scale>("2-D scale");
    addJob<FivePoint>("5-point stencil");
    addJob<SevenPoint>("7-point stencil");
}

Rows const added{addRows};

} // namespace
} // namespace bench
