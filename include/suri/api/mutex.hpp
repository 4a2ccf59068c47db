// Locks on POSIX threads. <mutex> and <condition_variable> would add more to each file's nvcc time than all of Suri.
#pragma once

#include <pthread.h>

namespace suri::detail {

class Mutex {
public:
    constexpr Mutex() = default;
    Mutex(Mutex const&) = delete;
    Mutex& operator=(Mutex const&) = delete;

    void lock() { pthread_mutex_lock(&mutex_); }
    void unlock() { pthread_mutex_unlock(&mutex_); }
    pthread_mutex_t* native() { return &mutex_; }

private:
    pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
};

class Lock {
public:
    /// Holds `mutex` for its lifetime, if `needed`.
    explicit Lock(Mutex& mutex, bool needed = true) : mutex_{needed ? &mutex : nullptr} {
        if (mutex_ != nullptr)
            mutex_->lock();
    }

    Lock(Lock const&) = delete;
    Lock& operator=(Lock const&) = delete;

    ~Lock() {
        if (mutex_ != nullptr)
            mutex_->unlock();
    }

private:
    Mutex* mutex_;
};

} // namespace suri::detail
