// Mutexes that the child of a fork can take, although another thread of its parent held them.
#pragma once

#include <suri/support/gate.hpp>

#include <pthread.h>

#include <mutex>
#include <new>

namespace suri::detail {

/// Each executable and library has its own, since its handlers go when it is unloaded.
struct [[gnu::visibility("hidden")]] ForkState {
    static inline constinit Gate gate;
    static inline constinit thread_local int mutexesHeld = 0;
    static inline constinit std::atomic<pid_t> knownProcess{0};

    /// `getpid`, without a system call.
    static pid_t process() {
        if (knownProcess.load(std::memory_order_relaxed) == 0) [[unlikely]]
            knownProcess.store(getpid(), std::memory_order_relaxed);
        return knownProcess.load(std::memory_order_relaxed);
    }

    static void beforeFork() { gate.lock(); }
    static void inParent() { gate.unlock(); }

    static void inChild() {
        gate.reset();
        knownProcess = 0;
    }

    static inline int const registered = pthread_atfork(beforeFork, inParent, inChild);
};

/// A fork waits until no thread holds any of these, so the child finds their data whole. Never hold one while a user's
/// code runs.
class Mutex {
public:
    [[gnu::noinline]] void lock() {
        if (ForkState::mutexesHeld++ == 0)
            ForkState::gate.enter();
        mutex_.lock();
    }

    [[gnu::noinline]] void unlock() {
        mutex_.unlock();
        if (--ForkState::mutexesHeld == 0)
            ForkState::gate.leave();
    }

private:
    std::mutex mutex_;
};

/// One that may be held while a kernel runs. A fork does not wait for it, and the child gets it unlocked.
class LongMutex {
public:
    [[gnu::noinline]] void lock() {
        if (process_ != ForkState::process()) [[unlikely]]
            renew();
        mutex_.lock();
    }

    void unlock() { mutex_.unlock(); }

private:
    [[gnu::cold]] void renew() {
        std::lock_guard const lock{renewing_};
        if (process_ != ForkState::process())
            new (&mutex_) std::mutex;
        process_ = ForkState::process();
    }

    std::mutex mutex_;
    std::atomic<pid_t> process_{ForkState::process()};
    Mutex renewing_;
};

} // namespace suri::detail
