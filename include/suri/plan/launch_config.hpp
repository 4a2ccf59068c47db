#pragma once

#include <suri/core/vec.hpp>

namespace suri::detail {

/// What stands between `<<<` and `>>>`. A launch of lower rank has 1 on its slowest axes.
struct LaunchConfig {
    Vec<3> blocks;
    Vec<3> threads;
    Index dynamicSharedBytes = 0;
    bool oneCluster = false; ///< Whether the blocks of a cooperative grid form a cluster.
};

} // namespace suri::detail
