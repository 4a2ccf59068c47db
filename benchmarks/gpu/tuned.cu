// `over(extent).tuned()` after 100 launches, beside a sweep of the divisions that a user can ask for.
#include "plain_grids.hpp"
#include "plain_triad.hpp"

#include <algorithm>

namespace bench::plain {
namespace {

/// Each way to launch the job: `over`, with several items a thread, and a WorkDiv for each block of 64 to 1024 threads.
template <class Job>
std::vector<std::function<void()>> sweepOf(Job const& job) {
    Vec const extent{job.extent()};
    constexpr int rank = decltype(extent)::rank;
    std::vector<std::function<void()>> launches;
    auto const add = [&](auto division) {
        if (!suri::plan(queue().device(), division, Each{}, job.extent(), job).problem)
            launches.emplace_back([division, job] { queue().launch(division, Each{}, job.extent(), job); });
    };
    add(suri::over(extent));
    for (Index const length : {1, 2, 4, 8, 16, 32}) {
        auto items = Vec<rank>::all(1);
        items[0] = length;
        add(suri::over(extent).perThread(items));
        for (Index count = 64; count <= 1024; count *= 2)
            for (Index row = rank == 1 ? count : 32; row <= count; row *= 2) {
                auto threads = Vec<rank>::all(1);
                threads[suri::max(rank - 2, 0)] = count / row;
                threads[rank - 1] = row;
                add(suri::WorkDiv{suri::ceilDiv(extent, threads * items), threads});
            }
    }
    return launches;
}

template <class Job>
void addTuned(std::string const& name) {
    for (Index const items : sized<std::vector<Index>>({2'000'000, 50'000'000}, {3'000}))
        addRow("tuned(), " + name + ", " + roughly(items), speedAtLeast(0.97), [items] {
            Case<Job> const row{items};
            auto const tuned = [job = row.job] {
                queue().launch(suri::over(job.extent()).tuned(), Each{}, job.extent(), job);
            };
            for (int launch = 0; launch < 100; ++launch)
                tuned();
            queue().wait();

            std::vector<std::function<void()>> const sweep = sweepOf(row.job);
            std::vector<double> seconds;
            for (auto const& launch : sweep)
                seconds.push_back(graphTimer(row.repeats, launch)());
            auto const best = static_cast<std::size_t>(std::ranges::min_element(seconds) - seconds.begin());
            return std::vector{row.inGraph("suri", tuned),
                               row.inGraph("best of " + std::to_string(sweep.size()), sweep[best])};
        });
}

void addRows() {
    addTuned<Triad>("triad");
    addTuned<FivePoint>("5-point stencil");
    addTuned<SevenPoint<float>>("7-point stencil");
}

Rows const added{addRows};

} // namespace
} // namespace bench::plain
