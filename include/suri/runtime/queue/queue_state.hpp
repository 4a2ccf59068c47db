// What the handles of one queue share.
#pragma once

#include <suri/profile/markers.hpp>
#include <suri/runtime/queue/active_captures.hpp>
#include <suri/runtime/queue/foreign_capture.hpp>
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
        DeviceScope const scope{device};
        Ref<QueueState> queue = open(device, adopted);
        if (adopted != nullptr)
            queue->stream->expose();
        queue->memoryStream = queue->stream.get();
        queue->blocking_ = blocking;
        if (report != nullptr)
            queue->timer.emplace(*report, device, queue->stream->native);
        queue->observed = report != nullptr || Marker::anyoneListens();
        return queue;
    }

    /// A queue whose work goes into a graph: on `captured`, or else on a new stream. The device must be current.
    [[gnu::cold]] static Ref<QueueState> makeRecorder(DeviceState& device, Handle const* captured) {
        Ref<QueueState> recorder = open(device, captured);
        recorder->recording = Ref{new Recording};
        recorder->observed = Report::ifStarted() != nullptr;
        return recorder;
    }

    Ref<Stream> stream;
    /// In whose order it allocates. A recorder's is that of the queue that it stands for, or null if other code is
    /// capturing that stream.
    Stream* memoryStream = nullptr;
    Ref<Recording> recording; ///< Null except in a recorder.
    ScratchMemory scratch;
    ActiveCaptures captures;
    std::optional<LaunchTimer> timer; ///< Under SURI_REPORT.
    bool observed = false;            ///< By the report or a profiler; a recorder only by the report.
    bool const logs = environmentFlag("SURI_LOG");

    /// Where this thread's work goes: here, or to a recorder. The device must be current.
    QueueState& target() {
        stream->noteThread();
        if (QueueState* const recorder = captures.recorder()) [[unlikely]]
            return *recorder;
        Index const capture = stream->foreignCapture();
        return capture == 0 && foreignCapture_.load(std::memory_order_relaxed) == 0 ? *this : targetUnder(capture);
    }

    /// Whether it records for other code's capture.
    bool isForeignRecorder() const { return memoryStream == nullptr; }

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
        if (!recording) [[likely]]
            allocation.useIn(*stream);
        else if (recording->keepMemory(allocation) && isForeignRecorder())
            allocation.waitUntilReadyFor(stream->native); // Suri does not see the replays.
    }

    /// The device must be current.
    [[gnu::noinline]] void wait() {
        requireLive("wait");
        Dependencies const ended = stream->errors.soFar();
        Problem const problem = stream->wait();
        retirePostponed();
        device.check(problem, "finish the work");
        stream->errors.throwFirst(ended);
    }

    /// To be called after queueing any work.
    void queued() {
        stream->noteWork();
        if (blocking_) [[unlikely]]
            waitInScope();
    }

    /// The same for kernels.
    void launched(std::string_view name) {
        if (waitsForLaunches_ && !recording) [[unlikely]]
            waitForLaunch(name);
        queued();
    }

    /// Keeps a kernel's fault for the next wait, where a GPU reports one, so that programs behave alike.
    [[gnu::cold]] void deferFault(Error const& fault) {
        ErrorSource& errors = *stream->errors.own;
        errors.fail(std::make_exception_ptr(fault), errors.addWork(), true);
        scratch.discardTiles();
    }

private:
    using DeviceResource::DeviceResource;

    [[gnu::cold]] static Ref<QueueState> open(DeviceState& device, Handle const* adopted) {
        Ref queue{new QueueState{device}};
        queue->stream = Stream::open(device, adopted);
        return queue;
    }

    /// Each capture by other code gets a recorder, whose recording its graph keeps.
    [[gnu::cold, gnu::noinline]] QueueState& targetUnder(Index capture) {
        DeviceScope const scope{device};
        Ref<QueueState> next; // Afterwards the last one, which is released once the lock is.
        std::lock_guard const lock{foreignMutex_};
        if (capture != foreignCapture_) {
            if (capture != 0) {
                next = makeRecorder(device, &stream->native);
                next->recording->sendErrorsTo(stream->errors.own);
                device.check(ForeignCapture::keep(*stream, *next->recording), "join the stream's capture");
            }
            std::swap(foreignRecorder_, next);
            foreignCapture_ = capture;
        }
        return capture != 0 ? *foreignRecorder_ : *this;
    }

    [[gnu::noinline]] void waitInScope() {
        DeviceScope const scope{device};
        wait();
    }

    [[gnu::cold]] void waitForLaunch(std::string_view name) {
        DeviceScope const scope{device};
        Dependencies const ended = stream->errors.soFar();
        if (Problem const problem = stream->wait()) {
            device.faultIsKnown = true;
            throw within({name, " faulted on ", device.properties.name}, *problem);
        }
        stream->errors.throwFirst(ended);
    }

    [[gnu::cold]] bool dispose() noexcept override {
        if (!stream || recording)
            return true;
        bool const captured = stream->isHiddenByCapture();
        if (captured && !stream->isAdopted())
            return false;
        scratch.clear();
        if (!endStream(captured)) {
            timer.reset(); // Its events need the stream.
            stream->close();
        }
        stream->errors.own->orphan();
        if (!captured)
            retirePostponed();
        return true;
    }

    /// Waits for the work, unless the stream is adopted and its work involves nothing of Suri's. Says whether the
    /// stream will close by itself.
    bool endStream(bool captured) noexcept try {
        CleanUpScope const scope{device};
        bool const needed = stream->hasWork() && (stream->references() > 1 || timer);
        if (!scope || captured) {
            bool const losesEvents = scope && stream->events && EventHandover::lose(*stream->events);
            if (scope && (needed || losesEvents))
                ForeignCapture::closeAfterGraph(*stream);
        } else if (stream->isAdopted() && !needed) {
            timer.reset();
            stream->outliveOwner();
            return true;
        } else {
            finishWork();
        }
        return false;
    } catch (...) {
        if (CleanUpScope const scope{device}; scope && !captured)
            device.api.waitForStream(stream->native);
        return false;
    }

    void finishWork() {
        ErrorSource& errors = *stream->errors.own;
        if (Problem const problem = device.api.waitForStream(stream->native); isKernelFault(problem))
            errors.fail(std::make_exception_ptr(*problem), errors.addWork(), true);
        errors.settle(errors.workSoFar().upTo);
    }

    bool blocking_ = false;
    bool const waitsForLaunches_ = environmentFlag("SURI_SYNC");
    Mutex foreignMutex_;
    std::atomic<Index> foreignCapture_{0}; ///< That of `foreignRecorder_`.
    Ref<QueueState> foreignRecorder_;
};

} // namespace suri::detail
