// How often and how long each kernel of a report ran.
#pragma once

#include <suri/profile/launch_record.hpp>
#include <suri/profile/report_json.hpp>

#include <list>
#include <utility>

namespace suri::detail {

/// The launches of one kernel on one device, or the replays of all graphs. However full the timeline is, it gets the
/// first and the slowest of them.
class KernelStats {
public:
    static constexpr int ofGraphs = -1;

    /// `index` is that of the kernel's row.
    KernelStats(Timeline& timeline, std::string_view called, int index)
        : name{called}, timeline_{timeline}, index_{index} {}

    std::string const name;
    std::atomic<bool> capturedByOthers{false}; ///< Into a graph that Suri does not replay.

    /// Whether the timeline is to have the launch that is being queued.
    bool admitsLaunch() {
        bool const isFirst = !anyQueued_.exchange(true);
        return timeline_.admitsLaunch() || isFirst;
    }

    [[gnu::cold]] void add(LaunchSpan const& span) {
        std::lock_guard const lock{mutex_};
        ++launches_;
        if (span.listed)
            list(span);
        if (!span.nanoseconds)
            return;
        ++timedLaunches_;
        nanoseconds_ += *span.nanoseconds;
        nanosecondsInGraphs_ += span.launch.inGraph ? *span.nanoseconds : 0;
        if (!slowest_ || span.nanoseconds > slowest_->nanoseconds)
            slowest_ = span;
    }

    struct Totals {
        Json members;
        Index launches;
        Index nanosecondsInGraphs;
    };

    /// For the end of the run, when it is known which launch was the slowest.
    [[gnu::cold]] Totals finish() {
        std::lock_guard const lock{mutex_};
        if (slowest_ && !std::exchange(slowest_->listed, true))
            list(*slowest_);
        return {totalsJson(launches_, timedLaunches_, Json::decimal(nanoseconds_, 9)), launches_, nanosecondsInGraphs_};
    }

private:
    [[gnu::cold]] void list(LaunchSpan const& span) const {
        Json event = Json::object({{"cat", index_ == ofGraphs ? "graph" : "kernel"}, {"name", name}});
        if (index_ != ofGraphs)
            event.add("args", argumentsJson(span.launch, index_));
        timeline_.addSpan(event, span.track, span.start, span.nanoseconds);
    }

    Timeline& timeline_;
    int const index_;
    std::atomic<bool> anyQueued_{false};
    Mutex mutex_; ///< For the rest.
    Index launches_ = 0;
    Index timedLaunches_ = 0;
    Index nanoseconds_ = 0;
    Index nanosecondsInGraphs_ = 0;
    std::optional<LaunchSpan> slowest_;
};

class KernelStatsTable {
public:
    explicit KernelStatsTable(Timeline& timeline)
        : graphs{timeline, "graph", KernelStats::ofGraphs}, timeline_{timeline} {}

    /// Of the kernel on the device with that place in the report. They last as long as the table.
    [[gnu::cold]] KernelStats& statsOf(KernelRow const& kernel, int device) {
        Json const label = labelJson(kernel).add("device", device);
        Json const row = rowJson(kernel).add("device", device);
        std::lock_guard const lock{mutex_};
        // A kernel's instances for each rank have one label. One that can no longer be asked is not a further one.
        for (Entry& known : kernels_)
            if (known.label.text() == label.text() && (known.row.text() == row.text() || !kernel.staticSharedBytes))
                return known.stats;
        return kernels_.emplace_back(label, row, timeline_, kernel.name, static_cast<int>(kernels_.size())).stats;
    }

    /// It completes the timeline too.
    [[gnu::cold]] void writeTo(ReportParts& report) {
        std::lock_guard const lock{mutex_};
        Index launches = 0;
        Index nanosecondsInGraphs = 0;
        report.kernels = Json::array();
        for (Entry& kernel : kernels_) {
            KernelStats::Totals const totals = kernel.stats.finish();
            report.kernels.push(Json{kernel.row}.merge(totals.members));
            launches += totals.launches;
            nanosecondsInGraphs += totals.nanosecondsInGraphs;
            if (kernel.stats.capturedByOthers)
                report.warnings.push(join({"Other code captured ", kernel.stats.name,
                                           " into a graph. Suri cannot see its replays, so they are not counted."}));
        }
        report.launches = launches;
        report.graphs = graphs.finish().members.add("kernelSeconds", Json::decimal(nanosecondsInGraphs, 9));
    }

    KernelStats graphs;

private:
    struct Entry {
        Entry(Json const& identity, Json const& figures, Timeline& timeline, std::string_view name, int index)
            : label{identity}, row{figures}, stats{timeline, name, index} {}

        Json label;
        Json row;
        KernelStats stats;
    };

    Timeline& timeline_;
    Mutex mutex_;
    std::list<Entry> kernels_;
};

} // namespace suri::detail
