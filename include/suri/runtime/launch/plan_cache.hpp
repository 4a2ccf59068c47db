// Most launches repeat an earlier one, or differ from it only in their number of items. Planning those again would take
// a tenth of a microsecond.
#pragma once

#include <suri/plan/launch_plan.hpp>

namespace suri::detail {

/// A thread's latest valid plan for each of a few kernels. They have no dynamic shared arrays, so nothing but the
/// division can change their plans.
class PlanCache {
public:
    /// As `planLaunch`. `serial` stands for the kernel and its device.
    static Problem plan(Index serial, KernelInfo const& kernel, Division const& division, LaunchConfig& config) {
        // The block for a plain `over` on one axis is the same for any number of items, and fewer blocks are valid if
        // more are. So one plan, for the most items, serves all that are too few for runs.
        Index const items = division.extent[2];
        Index const most = Index{kernel.device.maxThreadsPerMultiprocessor} * kernel.device.multiprocessors;
        bool const anyCount = division.kind == Division::Kind::over && division.rank == 1 && kernel.rank == 1 &&
                              items > 0 && items <= most && !kernel.needsThreadPerItem() &&
                              division.tuning == TuningStage::none;
        Division asked = division;
        asked.extent[2] = anyCount ? most : items;

        static thread_local Entry entries[entryCount];
        Entry& entry = entries[static_cast<unsigned long>(serial) % entryCount];
        if (entry.serial == serial && alike(entry.division, asked)) {
            config = entry.config;
        } else if (!planLaunch(kernel, asked, config)) {
            entry = {serial, asked, config};
        } else {
            return planLaunch(kernel, division, config);
        }
        if (anyCount)
            config.blocks[2] = suri::min(config.blocks[2], ceilDiv(items, config.threads[2]));
        return {};
    }

private:
    static constexpr unsigned long entryCount = 32;

    struct Entry {
        Index serial = 0; ///< No kernel has 0.
        Division division{};
        LaunchConfig config;
    };

    static bool alike(Division const& a, Division const& b) {
        return a.kind == b.kind && a.rank == b.rank && a.extent == b.extent && a.grain == b.grain &&
               a.choice == b.choice && a.threadsPerItem == b.threadsPerItem;
    }
};

} // namespace suri::detail
