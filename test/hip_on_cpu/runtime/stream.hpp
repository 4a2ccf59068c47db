#pragma once

#include "runtime/runtime.hpp"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

namespace hip_on_cpu {

using Work = std::function<void()>;

/// The work of a capture's streams in the order of the calls, which respects every dependency.
struct Capture {
    unsigned long long id = 0;
    hipStreamCaptureMode mode = hipStreamCaptureModeGlobal;
    std::mutex mutex;
    std::vector<Work> work;
    std::atomic<hipStreamCaptureStatus> status{hipStreamCaptureStatusActive};
};

/// A thread that does work in order.
class Stream : public std::enable_shared_from_this<Stream> {
public:
    /// The null handle is the current device's default stream.
    static std::shared_ptr<Stream> of(hipStream_t handle);
    static std::shared_ptr<Stream> start(int device, bool blocking);

    Stream(int onDevice, bool isBlocking) : device{onDevice}, blocking{isBlocking} {}

    int const device;
    bool const blocking; ///< Whether it takes turns with the default stream.
    std::atomic<bool> destroyed{false};

    /// Queues or captures work. Gives the position after it.
    std::uint64_t submit(Work work);

    bool hasReached(std::uint64_t position) const { return done_ >= position; }
    void waitFor(std::uint64_t position);
    void finish() { waitFor(submitted_); }

    /// Its work so far is still done.
    void destroy();

    /// Null unless it is in a capture.
    std::shared_ptr<Capture> capture();
    void join(std::shared_ptr<Capture> capture);

    /// For a call that cannot be captured, and spoils the capture.
    void requireNoCapture(hipError_t otherwise = hipErrorStreamCaptureUnsupported);

private:
    std::uint64_t enqueue(Work work);
    void serve();

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Work> work_;
    std::atomic<std::uint64_t> submitted_{0};
    std::atomic<std::uint64_t> done_{0};
    std::shared_ptr<Capture> capture_;
};

std::vector<std::shared_ptr<Stream>> streamsOf(int device);

/// For a call that allocates, frees or waits. It spoils the captures in the global mode, unless this thread's is
/// relaxed.
void requireNoGlobalCapture();

} // namespace hip_on_cpu
