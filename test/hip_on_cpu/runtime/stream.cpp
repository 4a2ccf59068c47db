#include "runtime/stream.hpp"

#include "runtime/handles.hpp"

#include <array>
#include <thread>
#include <utility>

namespace hip_on_cpu {
namespace {

/// A submission waits while there is no room, as on a GPU.
constexpr std::uint64_t queueLength = 4096;

auto& streams = *new Handles<hipStream_t, Stream>;

std::shared_ptr<Stream> defaultStream(int device) {
    static std::array const handles{streams.add(Stream::start(0, false)), streams.add(Stream::start(1, false))};
    return streams.at(handles.at(device));
}

} // namespace

std::shared_ptr<Stream> Stream::of(hipStream_t handle) {
    return handle == nullptr ? defaultStream(currentDevice) : streams.at(handle);
}

std::shared_ptr<Stream> Stream::start(int device, bool blocking) {
    auto stream = std::make_shared<Stream>(device, blocking);
    std::thread{&Stream::serve, stream}.detach();
    return stream;
}

std::uint64_t Stream::submit(Work work) {
    if (std::shared_ptr<Capture> const recording = capture()) {
        require(recording->status == hipStreamCaptureStatusActive, hipErrorStreamCaptureInvalidated);
        std::lock_guard const lock{recording->mutex};
        recording->work.push_back(std::move(work));
        return 0;
    }
    auto const follow = [this](std::shared_ptr<Stream> const& other) {
        enqueue([other, end = other->submitted_.load()] { other->waitFor(end); });
    };
    if (blocking)
        follow(defaultStream(device));
    if (this == defaultStream(device).get())
        for (std::shared_ptr<Stream> const& other : streamsOf(device))
            if (other->blocking)
                follow(other);
    return enqueue(std::move(work));
}

std::uint64_t Stream::enqueue(Work work) {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [this] { return work_.size() < queueLength; });
    work_.push_back(std::move(work));
    changed_.notify_all();
    return ++submitted_;
}

void Stream::waitFor(std::uint64_t position) {
    std::unique_lock lock{mutex_};
    changed_.wait(lock, [&] { return hasReached(position); });
}

void Stream::destroy() {
    std::lock_guard const lock{mutex_};
    destroyed = true;
    changed_.notify_all();
}

void Stream::serve() {
    std::unique_lock lock{mutex_};
    while (true) {
        changed_.wait(lock, [this] { return destroyed || !work_.empty(); });
        if (work_.empty())
            return;
        Work work = std::move(work_.front());
        work_.pop_front();
        lock.unlock();
        std::exchange(work, nullptr)();
        lock.lock();
        ++done_;
        changed_.notify_all();
    }
}

std::shared_ptr<Capture> Stream::capture() {
    std::lock_guard const lock{mutex_};
    return capture_ && capture_->status != hipStreamCaptureStatusNone ? capture_ : nullptr;
}

void Stream::join(std::shared_ptr<Capture> capture) {
    std::lock_guard const lock{mutex_};
    capture_ = std::move(capture);
}

void Stream::requireNoCapture(hipError_t otherwise) {
    if (std::shared_ptr<Capture> const recording = capture()) {
        recording->status = hipStreamCaptureStatusInvalidated;
        throw Refusal{otherwise};
    }
}

std::vector<std::shared_ptr<Stream>> streamsOf(int device) {
    std::vector<std::shared_ptr<Stream>> result;
    for (auto const& [handle, stream] : streams.all())
        if (stream->device == device)
            result.push_back(stream);
    return result;
}

} // namespace hip_on_cpu

using namespace hip_on_cpu;

hipError_t hipStreamCreateWithFlags(hipStream_t* stream, unsigned flags) {
    return call([&] { *stream = streams.add(Stream::start(currentDevice, flags != hipStreamNonBlocking)); });
}

hipError_t hipStreamCreate(hipStream_t* stream) {
    return hipStreamCreateWithFlags(stream, hipStreamDefault);
}

hipError_t hipStreamDestroy(hipStream_t stream) {
    return call([&] {
        streams.at(stream)->finish();
        streams.remove(stream)->destroy();
    });
}

hipError_t hipStreamSynchronize(hipStream_t stream) {
    return call([&] {
        std::shared_ptr<Stream> const waited = Stream::of(stream);
        waited->requireNoCapture();
        requireNoGlobalCapture();
        waited->waitFor(waited->submit([] {}));
    });
}

hipError_t hipDeviceSynchronize() {
    return call([] {
        for (std::shared_ptr<Stream> const& stream : streamsOf(currentDevice)) {
            stream->requireNoCapture();
            stream->finish();
        }
    });
}

hipError_t hipStreamAddCallback(hipStream_t stream, hipStreamCallback_t callback, void* userData, unsigned flags) {
    return call([&] {
        require(flags == 0, hipErrorInvalidValue);
        Stream::of(stream)->requireNoCapture();
        Stream::of(stream)->submit([=] { callback(stream, hipSuccess, userData); });
    });
}
