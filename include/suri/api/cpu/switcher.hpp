// Switches between the fibers of one worker, and keeps the sanitizers informed.
//
// To ThreadSanitizer each fiber is a thread, and a switch orders nothing. The scheduler's own state is shared by all
// of them, so whatever writes it runs between `enterScheduler` and the next switch, unobserved.
#pragma once

#include <suri/api/cpu/fiber_cache.hpp>
#include <suri/api/cpu/scheduler.hpp>

#include <utility>

namespace suri::detail {

/// Each switch reloads the floating-point status, which stalls the processor whenever that changes a bit. With every
/// sticky flag raised in every fiber from the start, it never does. A GPU's kernel has no such flags to read.
inline void raiseStickyFlags() {
#if defined(__x86_64__)
    unsigned status = 0;
    asm volatile("stmxcsr %0" : "=m"(status));
    status |= 0x3fU;
    asm volatile("ldmxcsr %0" : : "m"(status));
#endif
}

class Switcher : public Scheduler {
protected:
    using Transfer = boost::context::detail::transfer_t;

    Switcher(CpuGrid const& grid, FiberCache& fibers) : Scheduler{grid, &home_}, cache_{fibers} {
        if (underTsan())
            home_.tsanState = weak::currentFiber();
    }

    ~Switcher() = default;

    /// The worker's own stack. Going there ends its part in the launch.
    Fiber* home() { return &home_; }

    /// A fiber that starts in `entry`, which must call `resumed` first.
    Fiber* launchFiber(void (*entry)(Transfer)) {
        Fiber* fiber = cache_.take();
        fiber->nextInUse = inUse_;
        inUse_ = fiber;
        std::size_t const bytes = fiber->stackBytes - static_cast<std::size_t>(fiber->stagger);
        char* top = static_cast<char*>(const_cast<void*>(fiber->stackBottom)) + bytes;
        fiber->context = boost::context::detail::make_fcontext(top, bytes, entry);
        if (underTsan() && fiber->tsanState == nullptr)
            fiber->tsanState = weak::createFiber(0);
        return fiber;
    }

    /// Takes back all fibers, wherever they stand: nothing on their stacks needs unwinding. Call it at home.
    void collectFibers() {
        if (!sanitized_)
            return giveFibersBack();
        if (underTsan())
            joinFibers();
        enterScheduler();
        if (underAsan())
            forgetFrames();
        giveFibersBack();
        leaveSchedulerFor(&home_);
    }

    SURI_DETAIL_UNOBSERVED void enterScheduler() {
        if (!underTsan() || inScheduler_)
            return;
        if (current_ == &home_)
            tsanRelease(&startToken_);
        inScheduler_ = true;
        weak::ignoreWritesBegin(__FILE__, __LINE__);
        weak::ignoreSyncBegin(__FILE__, __LINE__);
    }

    /// `switchTo`, with or without a sanitizer.
    [[gnu::noinline]] SURI_DETAIL_UNOBSERVED void leaveSchedulerFor(Fiber* next) {
        if (inScheduler_) {
            inScheduler_ = false;
            weak::ignoreSyncEnd(__FILE__, __LINE__);
            weak::ignoreWritesEnd(__FILE__, __LINE__);
        }
        Fiber* self = current_;
        if (next == self)
            return;
        current_ = next;
        if (underAsan())
            weak::startSwitch(&self->asanState, next->stackBottom, next->stackBytes);
        if (underTsan())
            weak::switchToFiber(next->tsanState, withoutSynchronizing);
        resumed(boost::context::detail::jump_fcontext(next->context, self));
    }

    SURI_DETAIL_UNOBSERVED void resumed(Transfer from) {
        auto* previous = static_cast<Fiber*>(from.data);
        previous->context = from.fctx;
        if (underAsan())
            weak::finishSwitch(current_->asanState, &previous->stackBottom, &previous->stackBytes);
        if (underTsan())
            weak::acquire(&startToken_);
    }

private:
    static constexpr unsigned withoutSynchronizing = 1;

    void giveFibersBack() {
        FiberList used;
        int count = 0;
        for (Fiber* fiber = inUse_; fiber != nullptr; fiber = fiber->nextInUse, ++count)
            used.push(fiber);
        cache_.giveBack(used, count);
    }

    /// Orders the work of all fibers before what follows. Rewinding their calls lets the next launch use them again:
    /// a new one costs g++'s ThreadSanitizer about a millisecond.
    [[gnu::cold, gnu::noinline]] SURI_DETAIL_UNOBSERVED void joinFibers() {
        bool const rewinds = tsanCanRewind();
        for (Fiber const* fiber = inUse_; fiber != nullptr; fiber = fiber->nextInUse) {
            weak::switchToFiber(fiber->tsanState, withoutSynchronizing);
            weak::release(&endToken_);
            for (std::size_t depth = rewinds ? weak::callDepth() : 0; depth > 0; --depth)
                weak::leaveCall();
            weak::switchToFiber(home_.tsanState, withoutSynchronizing);
        }
        weak::acquire(&endToken_);
    }

    /// Clears the guards of the frames that the fibers were left in. AddressSanitizer frees a fiber's stack for
    /// returned frames only when told that the fiber leaves for good, so this tells it of a visit to each, and stays at
    /// home.
    [[gnu::cold, gnu::noinline]] void forgetFrames() {
        for (Fiber* fiber = inUse_; fiber != nullptr; fiber = fiber->nextInUse) {
            char const* const top = static_cast<char const*>(fiber->stackBottom) + fiber->stackBytes;
            weak::unpoison(fiber->context, static_cast<std::size_t>(top - static_cast<char const*>(fiber->context)));
            if (fiber->asanState == nullptr)
                continue;
            weak::startSwitch(&home_.asanState, home_.stackBottom, home_.stackBytes);
            weak::finishSwitch(std::exchange(fiber->asanState, nullptr), nullptr, nullptr);
            weak::startSwitch(nullptr, home_.stackBottom, home_.stackBytes);
            weak::finishSwitch(home_.asanState, nullptr, nullptr);
        }
    }

    bool inScheduler_ = false;
    char startToken_ = 0;
    char endToken_ = 0;
    Fiber* inUse_ = nullptr;
    FiberCache& cache_;
    Fiber home_;
};

} // namespace suri::detail
