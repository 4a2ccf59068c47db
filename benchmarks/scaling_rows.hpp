// Bookkeeping that must be linear: each row gives the host's time for one of many over that for one of a tenth as many.
#pragma once

#include "harness.hpp"

#include <suri/runtime/common.hpp>

#include <algorithm>

namespace bench {

struct IncrementFirst {
    SURI_FN void operator()(auto const&, suri::View<int> values) const { ++values[0]; }
};

/// Captures a launch on each of `count` new buffers, replays that and drops it all.
template <class TApi>
Variant capturing(std::string name, suri::Queue<TApi> const& queue, int count) {
    auto const job = [queue, count](bool checks) {
        std::vector<suri::Buffer<TApi, int>> buffers;
        auto const graph = queue.capture([&] {
            for (int i = 0; i < count; ++i) {
                auto& buffer = buffers.emplace_back(suri::alloc<int>(queue, 1));
                queue.launch(suri::WorkDiv{1, 1}, IncrementFirst{}, buffer);
            }
        });
        if (checks)
            for (auto& buffer : buffers)
                queue.fill(buffer, 4);
        queue.launch(graph);
        queue.wait();
        return !checks || std::ranges::all_of(buffers, [&](auto& buffer) { return queue.download(buffer)[0] == 5; });
    };
    return {std::move(name), [job, count] { return hostSeconds(1, [&job] { job(false); }) / count; },
            [job] { return job(true); }};
}

/// Launches on one buffer from each of `count` queues, which all live until the end.
template <class TApi>
Variant sharing(std::string name, suri::Queue<TApi> const& owner, int count) {
    auto const job = [owner, count] {
        auto counts = owner.upload(std::vector<int>(static_cast<std::size_t>(count)));
        std::vector<suri::Queue<TApi>> queues;
        for (int i = 0; i < count; ++i)
            queues.emplace_back(owner.device()).launch(suri::WorkDiv{1, 1}, IncrementFirst{}, counts.subview(i, 1));
        queues.clear();
        return std::ranges::count(owner.download(counts), 1) == count;
    };
    return {std::move(name), [job, count] { return hostSeconds(1, job) / count; }, job};
}

} // namespace bench
