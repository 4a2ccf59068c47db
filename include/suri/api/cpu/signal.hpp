#pragma once

#include <atomic>
#include <mutex>
#include <pthread.h>
#include <sched.h>

namespace suri::detail {

/// Lets threads wait for a condition on sequentially consistent atomics: spinning at first, then asleep.
class Signal {
public:
    template <class Condition>
    void waitUntil(Condition const& condition) {
        for (int spin = 1; spin <= spins; ++spin) {
            if (condition())
                return;
            relax();
            // With more threads than cores, the one that is waited for may need this core.
            if (spin % 512 == 0)
                sched_yield();
        }
        std::lock_guard const lock{mutex_};
        sleepers_.fetch_add(1);
        while (!condition())
            pthread_cond_wait(&condition_, mutex_.native_handle());
        sleepers_.fetch_add(-1);
    }

    /// To be called after a change that may have made a condition true.
    void notify() {
        if (sleepers_ == 0)
            return;
        std::lock_guard const lock{mutex_};
        wakeUps_.fetch_add(1);
        pthread_cond_broadcast(&condition_);
    }

    /// How often `notify` has found a thread asleep.
    unsigned wakeUps() const { return wakeUps_; }

private:
    /// Some 100 to 300 microseconds: a few times what a wake-up costs.
    static constexpr int spins = 8192;

    static void relax() {
#if defined(__x86_64__)
        asm volatile("pause");
#elif defined(__aarch64__)
        asm volatile("isb");
#endif
    }

    std::atomic<int> sleepers_{0};
    std::atomic<unsigned> wakeUps_{0};
    std::mutex mutex_;
    pthread_cond_t condition_ = PTHREAD_COND_INITIALIZER; ///< <condition_variable> would bring in all of <memory>.
};

} // namespace suri::detail
