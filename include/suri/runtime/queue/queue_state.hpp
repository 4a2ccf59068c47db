// What the handles of one queue share.
#pragma once

#include <suri/profile/markers.hpp>
#include <suri/runtime/queue/active_captures.hpp>
#include <suri/runtime/queue/launch_timer.hpp>
#include <suri/runtime/queue/recording.hpp>
#include <suri/runtime/queue/scratch_memory.hpp>
#include <suri/support/environment.hpp>

#include <optional>

namespace suri::detail {

class QueueState final : public DeviceResource {
public:
    /// Makes a stream, unless one is given.
    [[gnu::cold]] static Ref<QueueState> make(DeviceState& device, Handle const* adopted, bool blocking) {
        Report* const report = Report::get();
        Ref<QueueState> queue = open(device, adopted);
        queue->blocking_ = blocking;
        if (report != nullptr)
            queue->timer.emplace(*report, device, queue->stream->native);
        queue->observed = report != nullptr || Marker::anyoneListens();
        return queue;
    }

    /// A queue whose work goes into a graph.
    static Ref<QueueState> makeRecorder(QueueState const& origin) {
        Ref<QueueState> recorder = open(origin.device, nullptr);
        recorder->memoryStream = origin.stream;
        recorder->recording = Ref{new Recording};
        return recorder;
    }

    Ref<Stream> stream;
    Ref<Stream> memoryStream; ///< A recorder allocates at once, on the queue that it stands for.
    Ref<Recording> recording; ///< Null except in a recorder.
    ScratchMemory scratch;
    ActiveCaptures captures;
    std::optional<LaunchTimer> timer; ///< Under SURI_REPORT.
    bool observed = false;            ///< By the report or a profiler. A recorder is not.
    bool const logs = environmentFlag("SURI_LOG");

    /// Where this thread's work goes: here, or to a recorder.
    QueueState& current() {
        stream->noteThread();
        QueueState* const recorder = captures.recorder();
        return recorder != nullptr ? *recorder : *this;
    }

    void requireLive(char const* action) const {
        if (recording) [[unlikely]]
            refuse(ErrorKind::invalidArgument,
                   {"cannot ", action, " during a capture, which only records work for later."});
    }

    void requireFullCapture(char const* what, ErrorKind kind) const {
        if (recording && !device.properties.traits.fullCapture) [[unlikely]]
            refuse(kind, {"cannot capture ", what, " on ", device.properties.name,
                          ", since HIP cannot record one. Queue it between graphs."});
    }

    /// To be called before work on the memory is queued. The device must be current.
    void use(Allocation& allocation) {
        if (recording) [[unlikely]]
            recording->keepMemory(allocation);
        else
            allocation.useIn(*stream);
    }

    [[gnu::noinline]] void wait() {
        requireLive("wait");
        Problem const problem = waitForStream();
        retirePostponed();
        device.check(problem, "finish the work");
        stream->errors.rethrow();
    }

    /// To be called after queueing any work.
    void queued() {
        if (blocking_)
            wait();
    }

    /// The same for kernels, with the device current.
    void launched(std::string_view name) {
        if (waitsForLaunches_ && !recording) [[unlikely]]
            waitForLaunch(name);
        queued();
    }

    /// Keeps a kernel's fault for the next wait, where a GPU reports one, so that programs behave alike.
    [[gnu::cold]] void deferFault(Error const& fault) {
        stream->errors.addFault(std::make_exception_ptr(fault));
        scratch.discardTiles();
    }

private:
    using DeviceResource::DeviceResource;

    [[gnu::cold]] static Ref<QueueState> open(DeviceState& device, Handle const* adopted) {
        DeviceScope const scope{device};
        Ref queue{new QueueState{device}};
        queue->stream = Stream::open(device, adopted);
        queue->memoryStream = queue->stream;
        return queue;
    }

    Problem waitForStream() {
        DeviceScope const scope{device};
        return stream->wait();
    }

    [[gnu::cold]] void waitForLaunch(std::string_view name) {
        if (Problem const problem = stream->wait())
            throw within({name, " faulted on ", device.properties.name}, *problem);
        stream->errors.rethrow();
    }

    [[gnu::cold]] bool dispose() noexcept override {
        if (!stream)
            return true;
        scratch.clear();
        if (CleanUpScope const scope{device})
            device.api.waitForStream(stream->native);
        timer.reset();
        stream->close();
        retirePostponed();
        return true;
    }

    bool blocking_ = false;
    bool const waitsForLaunches_ = environmentFlag("SURI_SYNC");
};

} // namespace suri::detail
