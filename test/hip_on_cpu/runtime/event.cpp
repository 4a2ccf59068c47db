#include "fail.hpp"
#include "runtime/handles.hpp"
#include "runtime/stream.hpp"

#include <chrono>

namespace hip_on_cpu {
namespace {

using Clock = std::chrono::steady_clock;

struct Record {
    std::shared_ptr<Stream> stream; ///< Null before the first.
    std::uint64_t position = 0;
    std::shared_ptr<Capture> capture;
    std::shared_ptr<Clock::time_point> time;

    bool isDone() const { return !stream || stream->hasReached(position); }
};

struct Event {
    int device = currentDevice;
    bool timed = false;
    std::mutex mutex;
    Record latest;
};

auto& events = *new Handles<hipEvent_t, Event>;

Record latestOf(hipEvent_t handle) {
    std::shared_ptr<Event> const event = events.at(handle);
    std::lock_guard const lock{event->mutex};
    // HIP's event keeps a bare pointer to its stream.
    if (event->latest.stream && event->latest.stream->destroyed)
        fail("an event is used after its stream was destroyed");
    return event->latest;
}

/// For the calls in which the host asks about an event.
Record askAbout(hipEvent_t handle) {
    Record record = latestOf(handle);
    require(!record.capture && !(record.stream && record.stream->capture()), hipErrorCapturedEvent);
    requireNoGlobalCapture();
    return record;
}

} // namespace
} // namespace hip_on_cpu

using namespace hip_on_cpu;

hipError_t hipEventCreateWithFlags(hipEvent_t* event, unsigned flags) {
    return call([&] {
        auto made = std::make_shared<Event>();
        made->timed = (flags & hipEventDisableTiming) == 0;
        *event = events.add(std::move(made));
    });
}

hipError_t hipEventCreate(hipEvent_t* event) {
    return hipEventCreateWithFlags(event, hipEventDefault);
}

hipError_t hipEventDestroy(hipEvent_t event) {
    return call([&] { events.remove(event); });
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream) {
    return call([&] {
        std::shared_ptr<Event> const recorded = events.at(event);
        Record record{Stream::of(stream), 0, Stream::of(stream)->capture(), std::make_shared<Clock::time_point>()};
        require(record.stream->device == recorded->device, hipErrorInvalidHandle);
        record.position = record.stream->submit([time = record.time] { *time = Clock::now(); });
        std::lock_guard const lock{recorded->mutex};
        recorded->latest = std::move(record);
    });
}

hipError_t hipEventQuery(hipEvent_t event) {
    return call([&] { require(askAbout(event).isDone(), hipErrorNotReady); });
}

hipError_t hipEventSynchronize(hipEvent_t event) {
    return call([&] {
        if (Record const record = askAbout(event); record.stream)
            record.stream->waitFor(record.position);
    });
}

hipError_t hipEventElapsedTime(float* ms, hipEvent_t start, hipEvent_t stop) {
    return call([&] {
        Record const first = latestOf(start);
        Record const last = latestOf(stop);
        require(events.at(start)->timed && events.at(stop)->timed && first.time && last.time, hipErrorInvalidHandle);
        require(first.isDone() && last.isDone(), hipErrorNotReady);
        *ms = std::chrono::duration<float, std::milli>{*last.time - *first.time}.count();
    });
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags) {
    return call([&] {
        require(flags == 0, hipErrorInvalidValue);
        std::shared_ptr<Stream> const waiter = Stream::of(stream);
        Record const record = latestOf(event);
        if (record.capture && !waiter->capture())
            waiter->join(record.capture);
        if (waiter->capture() && waiter->capture() != record.capture)
            waiter->requireNoCapture(hipErrorStreamCaptureIsolation);
        if (!record.capture && record.stream)
            waiter->submit([record] { record.stream->waitFor(record.position); });
    });
}
