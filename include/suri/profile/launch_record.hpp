// What the report knows of one launch, and its event in the timeline.
#pragma once

#include <suri/plan/launch_config.hpp>
#include <suri/profile/timeline.hpp>

namespace suri::detail {

class KernelStats;

/// A kernel's launch, or a graph's replay, of which only `stats` is set.
struct LaunchRecord {
    KernelStats* stats = nullptr;
    LaunchConfig config{};
    int rank = 0;
    std::optional<int> blocksPerMultiprocessor{}; ///< Empty where the occupancy is unknown.
    double occupancy = 0;
    bool cooperative = false;
    bool tuned = false;
    bool inGraph = false;
};

/// A launch in its queue's track. It has no duration if it has not ended, or if its API could not tell.
struct LaunchSpan {
    LaunchRecord launch;
    bool listed = false; ///< Whether the timeline has room for it.
    Track track{};
    Index start = 0;
    std::optional<Index> nanoseconds{};
};

/// `kernel` is the index of its row.
[[gnu::cold]] inline Json argumentsJson(LaunchRecord const& launch, int kernel) {
    Json const occupancy = Json::decimal(static_cast<Index>(__builtin_rint(launch.occupancy * 1e6)), 6);
    return Json::object({{"kernel", kernel},
                         {"blocks", Json::axes(launch.config.blocks, launch.rank)},
                         {"threads", Json::axes(launch.config.threads, launch.rank)},
                         {"dynamicSharedBytes", launch.config.dynamicSharedBytes},
                         {"blocksPerMultiprocessor", launch.blocksPerMultiprocessor},
                         {"occupancy", launch.blocksPerMultiprocessor ? occupancy : Json{}},
                         {"cooperative", launch.cooperative},
                         {"tuned", launch.tuned},
                         {"inGraph", launch.inGraph}});
}

} // namespace suri::detail
