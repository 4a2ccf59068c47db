#pragma once

#include <suri/profile/markers.hpp>
#include <suri/profile/range.hpp>
#include <suri/profile/report.hpp>
#include <suri/support/linkage.hpp>

namespace suri::detail {

struct OpenRange {
    OpenRange(std::string_view name, Report* report) : marker{name} {
        if (report == nullptr || !report->timeline.admitsRange())
            return;
        thread_local Track own;
        if (own.tid == 0)
            own = report->timeline.addTrack(Timeline::hostPid, "ranges");
        timeline = &report->timeline;
        track = own;
        event = Json::object({{"cat", "range"}, {"name", name}});
        start = timeline->now();
    }

    Marker const marker;
    Timeline* timeline = nullptr; ///< Null if it has no place in a report.
    Track track;
    Json event;
    Index start = 0;
};

SURI_DETAIL_RUNTIME OpenRange* openRange(std::string_view name) {
    Report* const report = Report::get();
    return report != nullptr || Marker::anyoneListens() ? new OpenRange{name, report} : nullptr;
}

SURI_DETAIL_RUNTIME void closeRange(OpenRange* range) noexcept {
    if (Timeline* const timeline = range->timeline)
        timeline->addSpan(range->event, range->track, range->start, timeline->now() - range->start);
    delete range;
}

} // namespace suri::detail
