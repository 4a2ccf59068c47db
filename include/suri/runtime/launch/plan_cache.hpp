// Most launches repeat an earlier one, or differ from it only in their number of items. Planning those again would take
// a tenth of a microsecond.
#pragma once

#include <suri/plan/launch_plan.hpp>

namespace suri::detail {

/// A thread's latest valid plan for each of a few kernels. They have no dynamic shared arrays, so nothing but the
/// division can change their plans.
class PlanCache {
public:
    /// `serial` stands for the kernel and its device.
    static LaunchPlan plan(Index serial, KernelInfo const& kernel, Division const& division) {
        if (division.extent.rank > 3)
            return planLaunch(kernel, division);
        // The block for a plain `over` on one axis is the same for any number of items, and fewer blocks are valid if
        // more are. So one plan, for the most items, serves all.
        bool const anyCount = division.kind == Division::Kind::over && division.extent.rank == 1 && kernel.rank == 1 &&
                              division.extent[0] > 0 && !kernel.threadPerItem;
        Division const asked = anyCount ? Division{division.kind, {&maxIndex, 1}, division.grain} : division;

        static thread_local Entry entries[entryCount];
        Entry& entry = entries[static_cast<unsigned long>(serial) % entryCount];
        Key const key{serial, asked.kind, asked.extent.rank, onThreeAxes(asked.extent, 3), onThreeAxes(asked.grain, 3)};
        if (entry.key != key) [[unlikely]] {
            LaunchPlan const fresh = planLaunch(kernel, asked);
            if (fresh.problem)
                return planLaunch(kernel, division);
            entry = {key, fresh.config, fresh.request};
        }
        LaunchPlan plan{entry.config, entry.request, {}};
        if (anyCount) {
            plan.config.blocks[2] =
                suri::min(plan.config.blocks[2], ceilDiv(division.extent[0], plan.config.threads[2]));
            plan.request.extent[2] = division.extent[0];
        }
        return plan;
    }

private:
    static constexpr unsigned long entryCount = 32;

    struct Key {
        friend bool operator==(Key const&, Key const&) = default;

        Index serial = 0; ///< No kernel has 0.
        Division::Kind kind{};
        int rank = 0;
        Vec<3> extent;
        Vec<3> grain;
    };

    struct Entry {
        Key key;
        LaunchConfig config;
        LaunchRequest request;
    };
};

} // namespace suri::detail
