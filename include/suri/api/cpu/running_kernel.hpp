// How free functions, which get no accessor, reach the scheduler of the kernel that called them. It is an interface
// so that a program without the CPU back end has nothing of that to link.
#pragma once

#include <suri/core/assert.hpp>
#include <suri/support/format.hpp>

namespace suri::detail {

class RunningKernel {
public:
    RunningKernel(RunningKernel const&) = delete;
    RunningKernel& operator=(RunningKernel const&) = delete;

    /// Ends the launch with a kernelFault that names the calling thread. It does not return.
    virtual void fault(FormatArgs what, SourceLine where) = 0;

    /// Notes that the calling thread saw `seen` at `address`, and lets others run if it seems to be waiting.
    __attribute__((no_sanitize("thread"))) void poll(void const* address, unsigned long long seen) {
        patience_ -= address == lastAddress_ && seen == lastSeen_ ? repeatCost : 1;
        lastAddress_ = address;
        lastSeen_ = seen;
        if (patience_ <= 0) {
            patience_ = fullPatience;
            yield();
        }
    }

protected:
    RunningKernel() = default;
    ~RunningKernel() = default;

private:
    // A thread that reads one unchanged value gives way after 8 reads. One that goes round several flags gives way
    // too, but so seldom that a kernel which only uses many atomics does not notice.
    static constexpr int fullPatience = 8192;
    static constexpr int repeatCost = fullPatience / 8;

    virtual void yield() = 0;

    int patience_ = fullPatience;
    void const* lastAddress_ = nullptr;
    unsigned long long lastSeen_ = 0;
};

/// Null outside a kernel.
[[gnu::visibility("default")]] inline thread_local RunningKernel* runningKernel = nullptr;

inline void setRunningKernel(RunningKernel* kernel) {
    runningKernel = kernel;
}

} // namespace suri::detail
