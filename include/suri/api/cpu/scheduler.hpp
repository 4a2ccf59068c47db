// What a kernel's code sees of the worker that runs it. The rest is compiled once, with the runtime.
#pragma once

#include <suri/api/cpu/cpu_kernel.hpp>
#include <suri/plan/launch_config.hpp>

namespace suri::detail {

/// The part of a launch that its threads read.
struct CpuGrid {
    LaunchConfig const config;
    void** const parameters;
    Index const blocks;
    int const threads;
    int const warpWidth;
    bool const contiguous; ///< Whether `each` gives a thread one run of indices, rather than a GPU's.
};

class Scheduler : public RunningKernel {
public:
    CpuGrid const& grid() const { return grid_; }
    Fiber& fiber() const { return *current_; }

    /// Waits until the whole group has arrived, and its values have been combined.
    template <Level level>
    SURI_DETAIL_INLINE void meet(Arrival& arrival) {
        if (sanitized_) [[unlikely]]
            meetSanitized(level, arrival);
        else if constexpr (level == Level::warp)
            switchTo(arriveInWarp(arrival));
        else if constexpr (level == Level::block)
            switchTo(arriveInBlock(arrival));
        else
            switchTo(arriveInGrid(arrival));
    }

    /// The same for some lanes of a warp.
    virtual void meetInPart(PartArrival& arrival) = 0;

    /// The block's memory for an algorithm. It may move when more is needed.
    virtual void* workspace(SharedArea::Need need) = 0;

    /// Ends the calling fiber's threads, and returns when it has been given others.
    SURI_DETAIL_INLINE void finishThreads() {
        if (sanitized_) [[unlikely]]
            finishSanitized();
        else
            switchTo(finish());
    }

protected:
    Scheduler(CpuGrid const& grid, Fiber* first) : current_{first}, grid_{grid} {}
    ~Scheduler() = default;

    /// Inlined into the kernel, since the processor mispredicts every return that follows a switch.
    SURI_DETAIL_INLINE void switchTo(Fiber* next) {
        Fiber* self = current_;
        if (next == self)
            return;
        current_ = next;
        auto const from = boost::context::detail::jump_fcontext(next->context, self);
        static_cast<Fiber*>(from.data)->context = from.fctx;
    }

    Fiber* current_;
    bool const sanitized_ = underSanitizer();

private:
    // These give the fiber to go on with.
    virtual Fiber* arriveInWarp(Arrival& arrival) = 0;
    virtual Fiber* arriveInBlock(Arrival& arrival) = 0;
    virtual Fiber* arriveInGrid(Arrival& arrival) = 0;
    virtual Fiber* finish() = 0;

    // These also switch to it, and tell the sanitizer.
    virtual void meetSanitized(Level level, Arrival& arrival) = 0;
    virtual void finishSanitized() = 0;

    CpuGrid const& grid_;
};

} // namespace suri::detail
