// Under ThreadSanitizer a simulated GPU's stream has a host thread of its own. The caller still waits for each command,
// but the sanitizer is not told. So it takes the work to be under way until a wait or an event, as it is on a GPU.
#pragma once

#include <suri/api/cpu/sanitizers.hpp>
#include <suri/support/problem.hpp>

#include <pthread.h>
#include <semaphore.h>

#include <atomic>
#include <utility>

namespace suri::detail {

class StreamThread {
public:
    /// It must own all that it reads, since the caller's stack will change unordered with it.
    struct Job {
        virtual ~Job() = default;
        virtual Problem run() = 0;
    };

    [[gnu::cold]] StreamThread() {
        sem_init(&posted_, 0, 0);
        sem_init(&ended_, 0, 0);
        auto const serve = [](void* self) -> void* { return static_cast<StreamThread*>(self)->serve(); };
        if (pthread_create(&thread_, nullptr, serve, this) != 0)
            refuse(ErrorKind::outOfMemory, {"the system allows no thread for another queue."});
    }

    StreamThread(StreamThread const&) = delete;
    StreamThread& operator=(StreamThread const&) = delete;

    [[gnu::cold]] ~StreamThread() {
        sem_post(&posted_);
        pthread_join(thread_, nullptr);
    }

    /// Takes over `job`, which comes from `new`. One caller at a time.
    [[gnu::cold]] Problem run(Job* job) {
        job_.store(job, std::memory_order_relaxed);
        sem_post(&posted_);
        weak::ignoreSyncBegin(__FILE__, __LINE__);
        take(ended_);
        weak::ignoreSyncEnd(__FILE__, __LINE__);
        if (!failed_.exchange(false, std::memory_order_relaxed))
            return {};
        join();
        return std::exchange(problem_, {});
    }

    /// Orders the work so far before what the calling thread does next.
    void join() { tsanAcquire(&workToken_); }

    /// Orders the stream's later work after a release of `token`.
    [[gnu::cold]] void acquire(void* token) { run(new Annotation{tsanAcquire, token}); }

    /// Orders the work so far before whatever acquires `token`.
    [[gnu::cold]] void release(void* token) { run(new Annotation{tsanRelease, token}); }

    void* token() { return &workToken_; }

private:
    struct Annotation final : Job {
        Annotation(void (*given)(void*), void* address) : annotate{given}, token{address} {}

        Problem run() override {
            annotate(token);
            return {};
        }

        void (*annotate)(void*);
        void* token;
    };

    static void take(sem_t& semaphore) {
        while (sem_wait(&semaphore) != 0) {
        }
    }

    [[gnu::cold]] void* serve() {
        while (true) {
            take(posted_);
            Job* const job = job_.exchange(nullptr, std::memory_order_relaxed);
            if (job == nullptr)
                return nullptr;
            if (Problem const problem = job->run()) {
                problem_ = problem;
                failed_.store(true, std::memory_order_relaxed);
            }
            delete job;
            tsanRelease(&workToken_);
            sem_post(&ended_);
        }
    }

    pthread_t thread_{};
    sem_t posted_{};
    sem_t ended_{};
    std::atomic<Job*> job_{nullptr};
    std::atomic<bool> failed_{false};
    Problem problem_;
    char workToken_ = 0;
};

} // namespace suri::detail
