#pragma once

#include <suri/core/macros.hpp>

#include <unistd.h>

#include <atomic>

namespace suri::detail {

/// Lets any number of threads in, until `lock` stops new ones and waits for the rest to leave. It is a shared mutex
/// that a stream of readers cannot keep from a writer, and whose readers pay two atomics. None may enter twice.
class Gate {
public:
    /// Keeps its thread inside for as long as it lives.
    class Pass {
    public:
        explicit Pass(Gate& gate) : gate_{gate} { gate.enter(); }
        Pass(Pass const&) = delete;
        Pass& operator=(Pass const&) = delete;
        ~Pass() { gate_.leave(); }

    private:
        Gate& gate_;
    };

    constexpr Gate() = default;

    void enter() {
        while (state_.fetch_add(1, entering) < 0) [[unlikely]] {
            state_.fetch_sub(1, leaving);
            while (state_.load(std::memory_order_relaxed) < 0)
                nap();
        }
    }

    void leave() { state_.fetch_sub(1, leaving); }

    [[gnu::cold]] void lock() {
        while (state_.fetch_or(closed) < 0)
            nap();
        while (state_ != closed)
            nap();
    }

    void unlock() { state_.fetch_and(~closed); }

    /// For the child of a fork, which has none of the threads that were waiting.
    void reset() { state_ = 0; }

private:
    static constexpr int closed = -0x7fff'ffff - 1;

    // To ThreadSanitizer, threads that merely pass the same gate must stay unordered.
#if defined(SURI_DETAIL_TSAN)
    static constexpr std::memory_order entering = std::memory_order_relaxed;
    static constexpr std::memory_order leaving = std::memory_order_relaxed;
#else
    static constexpr std::memory_order entering = std::memory_order_acquire;
    static constexpr std::memory_order leaving = std::memory_order_release;
#endif

    static void nap() { usleep(20); }

    std::atomic<int> state_{0};
};

} // namespace suri::detail
