#pragma once

#include <atomic>
#include <list>
#include <pthread.h>
#include <suri/support/mutex.hpp>

namespace suri::detail {

class QueueState;

/// The threads that are capturing a queue. The work of each goes to a second queue, its recorder. So other threads go
/// on using the first, and each graph has scratch memory of its own.
class ActiveCaptures {
public:
    void begin(QueueState& recorder) {
        std::lock_guard const lock{mutex_};
        captures_.push_back({pthread_self(), &recorder});
        any_ = true;
    }

    void end(QueueState const& recorder) {
        std::lock_guard const lock{mutex_};
        captures_.remove_if([&recorder](Capture const& capture) { return capture.recorder == &recorder; });
        any_ = !captures_.empty();
    }

    /// Null unless the calling thread is capturing.
    QueueState* recorder() { return any_.load(std::memory_order_relaxed) ? findRecorder() : nullptr; }

private:
    struct Capture {
        pthread_t thread;
        QueueState* recorder;
    };

    [[gnu::noinline]] QueueState* findRecorder() {
        std::lock_guard const lock{mutex_};
        for (Capture const& capture : captures_)
            if (pthread_equal(capture.thread, pthread_self()) != 0)
                return capture.recorder;
        return nullptr;
    }

    std::atomic<bool> any_{false};
    Mutex mutex_;
    std::list<Capture> captures_;
};

} // namespace suri::detail
