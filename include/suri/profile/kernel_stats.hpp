// How often and how long each kernel of a report ran.
#pragma once

#include <suri/profile/report_json.hpp>
#include <suri/support/mutex.hpp>

#include <atomic>
#include <list>

namespace suri::detail {

/// The totals of one kernel on one device, or of all graphs.
struct KernelStats {
    Json totals() const { return totalsJson(launches, Json::decimal(nanoseconds, 9)); }

    int index = 0; ///< Among the report's kernels.
    Json label;
    Json row;
    std::atomic<Index> launches{0};
    std::atomic<Index> nanoseconds{0};
};

class KernelStatsTable {
public:
    /// Of the kernel on the device with that place in the report. They last as long as the table.
    [[gnu::cold]] KernelStats& statsOf(KernelRow const& kernel, int device) {
        Json const label = labelJson(kernel).add("device", device);
        Json const row = rowJson(kernel).add("device", device);
        std::lock_guard const lock{mutex_};
        // Two kernels may have one label, as lambdas do. One that can no longer be asked is not a further one.
        for (KernelStats& known : kernels_)
            if (known.label.text() == label.text() && (known.row.text() == row.text() || !kernel.staticSharedBytes))
                return known;
        KernelStats& added = kernels_.emplace_back();
        added.index = static_cast<int>(kernels_.size()) - 1;
        added.label = label;
        added.row = row;
        return added;
    }

    [[gnu::cold]] void writeTo(ReportParts& report) {
        std::lock_guard const lock{mutex_};
        Index launches = 0;
        report.kernels = Json::array();
        for (KernelStats const& kernel : kernels_) {
            report.kernels.push(Json{kernel.row}.merge(kernel.totals()));
            launches += kernel.launches;
        }
        report.launches = launches;
        report.graphs = graphs.totals();
    }

    KernelStats graphs;

private:
    Mutex mutex_;
    std::list<KernelStats> kernels_;
};

} // namespace suri::detail
