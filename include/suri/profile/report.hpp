// The record of a run that SURI_REPORT asks for. It gathers what is pending when the process ends, and writes the file.
#pragma once

#include <suri/profile/kernel_registry.hpp>
#include <suri/profile/kernel_stats.hpp>
#include <suri/profile/report_file.hpp>
#include <suri/profile/timeline.hpp>
#include <suri/support/mutex.hpp>

namespace suri::detail {

/// Flushes a queue's pending timings at exit.
struct FlushHook {
    void (*flush)(FlushHook&);
    int device; ///< Its place in the report.
};

class Report {
public:
    /// Null without SURI_REPORT. It lives to the end of the process. Throws if the file cannot be written.
    static Report* get() {
        // A static's own guard would be a lock around the loader's.
        static std::atomic<bool> asked{false};
        if (!asked) [[unlikely]] {
            start();
            asked = true;
        }
        return ifStarted();
    }

    /// The same, but it starts none.
    static Report* ifStarted() { return singleton<Instance>().report; }

    Timeline timeline;
    KernelStatsTable kernels{timeline};

    /// Gives the device's place in the report. Its context must be open.
    [[gnu::cold]] int addDevice(DeviceState& state, char const* api, int index, DeviceProperties const& properties) {
        keepRuntimeLoaded();
        Json const description = deviceJson(api, index, properties);
        std::lock_guard const lock{mutex_};
        for (ReportedDevice const& known : devices_)
            if (known.description.text() == description.text())
                return known.place;
        auto const place = static_cast<int>(devices_.size());
        devices_.push_back({description, &state, place});
        timeline.nameProcess(place + 1, join({properties.name, " (", api, ":", index, ")"}));
        // Handlers run in reverse, so this one comes while the vendor's runtime is still there.
        atExit([](int, void* device) { ifStarted()->flush(*static_cast<ReportedDevice*>(device)); }, &devices_.back());
        return place;
    }

    void addHook(FlushHook& hook) {
        std::lock_guard const lock{mutex_};
        hooks_.push_back(&hook);
    }

    void removeHook(FlushHook& hook) {
        std::lock_guard const lock{mutex_};
        hooks_.remove(&hook);
    }

    /// Keeps the rows of a kernel that goes before the end, with its library or its run-time program.
    [[gnu::cold]] void keep(RegisteredKernel const& entry) {
        if (isForkedChild())
            return;
        std::lock_guard const lock{mutex_};
        for (ReportedDevice const& device : devices_) {
            std::list<KernelRow> rows;
            if (!device.flushed)
                entry.describe(entry.kernel, *device.state, rows);
            addRows(rows, device);
        }
    }

private:
    struct Instance {
        Mutex mutex;
        std::atomic<Report*> report{nullptr};
    };

    struct ReportedDevice {
        Json description;
        DeviceState* state;
        int place;
        bool flushed = false;
    };

    explicit Report(std::string_view path) : file_{path, unfinishedReport()} {}

    /// It stays if the run ends without its exit handlers.
    [[gnu::cold]] static std::string unfinishedReport() {
        ReportParts parts;
        parts.program = program_invocation_short_name;
        parts.complete = false;
        parts.warnings.push("The report is incomplete, and lists nothing: the program is still running, or it ended "
                            "by a signal, an uncaught exception or _exit.");
        parts.launches = 0;
        parts.graphs = totalsJson(0, 0, 0).add("kernelSeconds", 0);
        parts.kernels = Json::array();
        return reportJson(parts).text() + "\n";
    }

    [[gnu::cold]] static void start() {
        char const* const path = std::getenv("SURI_REPORT"); // NOLINT(concurrency-mt-unsafe): Suri never sets one.
        if (path == nullptr || *path == '\0')
            return;
        keepRuntimeLoaded();
        auto& instance = singleton<Instance>();
        std::lock_guard const lock{instance.mutex};
        if (instance.report != nullptr)
            return;
        instance.report = new Report{path};
        atExit([](int, void* report) { static_cast<Report*>(report)->write(); }, instance.report);
    }

    /// A child has the exit handlers too, and must leave the report alone.
    bool isForkedChild() const { return getpid() != pid_; }

    void addRows(std::list<KernelRow> const& rows, ReportedDevice const& device) {
        for (KernelRow const& row : rows)
            kernels.statsOf(row, device.place);
    }

    /// Takes the device's pending timings, and the rows of the kernels that never ran on it.
    [[gnu::cold]] void flush(ReportedDevice& device) {
        if (isForkedChild())
            return;
        std::lock_guard const lock{mutex_};
        device.flushed = true;
        for (FlushHook* const hook : hooks_)
            if (hook->device == device.place)
                hook->flush(*hook);
        addRows(KernelRegistry::get().rowsFor(*device.state), device);
    }

    [[gnu::cold]] void write() {
        if (isForkedChild())
            return;
        ReportParts parts;
        parts.program = program_invocation_short_name;
        kernels.writeTo(parts);
        parts.events = timeline.events();
        std::lock_guard const lock{mutex_};
        for (ReportedDevice const& device : devices_)
            parts.devices.push(device.description);
        try {
            file_.write(reportJson(parts).text() + "\n");
        } catch (Error const& error) {
            std::fprintf(stderr, "suri: %s\n", error.what());
        }
    }

    ReportFile const file_;
    int const pid_ = getpid();
    Mutex mutex_; ///< For the rest.
    std::list<ReportedDevice> devices_;
    std::list<FlushHook*> hooks_;
};

/// Takes a kernel out of the registry, and leaves its rows in the report.
inline void unregisterKernel(RegisteredKernel const& entry) {
    if (Report* const report = Report::ifStarted())
        report->keep(entry);
    KernelRegistry::get().remove(entry.kernel);
}

} // namespace suri::detail
