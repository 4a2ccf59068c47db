// The host threads that help a launch. The launching thread always works too, and takes only helpers that are idle
// at that moment, so launches from several threads never wait for one another.
#pragma once

#include <suri/api/cpu/crash_handler.hpp>
#include <suri/api/cpu/spin_watch.hpp>
#include <suri/support/mutex.hpp>

#include <atomic>
#include <cstdint>
#include <pthread.h>

namespace suri::detail {

class ThreadPool {
public:
    /// It is never destroyed, since a launch may come from the destructor of a global.
    static ThreadPool& get() { return singleton<ThreadPool>(); }

    /// The launching thread and the helpers: SURI_THREADS, or else the cores that the process may use.
    int size() const { return size_; }

    /// Runs `launch` on the calling thread and up to `workers - 1` helpers.
    void run(CpuLaunch& launch, int workers, WorkerCache& cache) {
        auto const posted = reinterpret_cast<std::uintptr_t>(&launch);
        int const available = workers > 1 ? startHelpers() : 0;
        // Each mailbox is in another core's cache, and these misses can overlap.
        for (int i = 0; i < suri::min(available, workers - 1); ++i)
            __builtin_prefetch(&helpers_[i], 1);
        int hired = 0;
        int asked = 0;
        for (; asked < available && hired < workers - 1; ++asked)
            hired += helpers_[asked].offer(posted) ? 1 : 0;
        if (launch.cooperative())
            launch.start(hired + 1);

        work(launch, cache);
        for (int i = 0; i < asked; ++i)
            __builtin_prefetch(&helpers_[i]);
        for (int i = 0; i < asked; ++i)
            helpers_[i].dismiss(posted, !launch.cooperative());
    }

private:
    static void work(CpuLaunch& launch, WorkerCache& cache) {
        CrashHandler::guardThisThread();
        SpinWatch::watchThisThread();
        Worker{launch, cache}.run();
    }

    class alignas(128) Helper {
    public:
        int workerIndex = 0;

        bool offer(std::uintptr_t launch) {
            std::uintptr_t expected = idle;
            if (!mailbox_.compare_exchange_strong(expected, launch))
                return false;
            signal_.notify();
            return true;
        }

        /// Returns once this helper is done with `launch`. One that has not begun need not, if the launch is
        /// `optional`.
        void dismiss(std::uintptr_t launch, bool optional) {
            std::uintptr_t expected = launch;
            if (!optional || mailbox_ != launch || !mailbox_.compare_exchange_strong(expected, idle))
                signal_.waitUntil([this, launch] { return (mailbox_ & ~begun) != launch; });
        }

        [[noreturn]] void serve() {
            WorkerCache cache;
            cache.workerIndex = workerIndex;
            while (true) {
                // An offer that was withdrawn ends the wait too, so that the next one finds this thread awake.
                signal_.waitUntil(
                    [this, seen = signal_.wakeUps()] { return mailbox_ != idle || signal_.wakeUps() != seen; });
                std::uintptr_t launch = mailbox_;
                if (launch == idle || !mailbox_.compare_exchange_strong(launch, launch | begun))
                    continue;
                auto& taken = *reinterpret_cast<CpuLaunch*>(launch); // NOLINT(performance-no-int-to-ptr)
                fesetmode(&taken.floatingPointMode);
                work(taken, cache);
                mailbox_ = idle;
                signal_.notify();
            }
        }

    private:
        static constexpr std::uintptr_t idle = 0;
        static constexpr std::uintptr_t begun = 1;

        /// `idle`, or the address of a launch, with `begun` added once the helper has taken it up.
        std::atomic<std::uintptr_t> mailbox_{idle};
        Signal signal_;
    };

    static int usableCores() {
        cpu_set_t cores;
        if (sched_getaffinity(0, sizeof cores, &cores) == 0)
            return CPU_COUNT(&cores);
        return static_cast<int>(suri::max(sysconf(_SC_NPROCESSORS_ONLN), 1));
    }

    /// Returns how many there are: fewer than asked for, if the system allows no more threads.
    int startHelpers() {
        // The child of a fork has none of the threads, and starts its own.
        if (startedIn_ == ForkState::process())
            return started_;
        std::lock_guard const lock{mutex_};
        if (startedIn_ == ForkState::process())
            return started_;
        helpers_ = new Helper[static_cast<std::size_t>(size_ - 1)];
        for (int i = 0; i < size_ - 1; ++i)
            helpers_[i].workerIndex = i + 1;
        auto const serve = [](void* helper) -> void* { static_cast<Helper*>(helper)->serve(); };
        int count = 0;
        for (pthread_t thread{}; count < size_ - 1 && pthread_create(&thread, nullptr, serve, helpers_ + count) == 0;
             ++count)
            pthread_detach(thread);
        started_ = count;
        startedIn_ = ForkState::process();
        return count;
    }

    int const size_ = static_cast<int>(environmentNumber("SURI_THREADS", {1, 4096}, usableCores()));
    Helper* helpers_ = nullptr;
    int started_ = 0;
    std::atomic<pid_t> startedIn_{0};
    Mutex mutex_;
};

} // namespace suri::detail
