// Names a thread that spins on a plain or volatile variable. It keeps its host thread, so whoever would end the wait
// may never run. It cannot be made to give way, since its loop over threads is one piece of compiled code; nor be
// stopped, since it may be waiting for the host.
//
// While a host thread runs kernels, a timer of its processor time samples its registers. Work changes several of them.
// A spin changes none, or one that counts its rounds.
#pragma once

#include <suri/api/cpu/worker.hpp>

#include <sys/syscall.h>
#include <ucontext.h>

#include <csignal>
#include <ctime>

namespace suri::detail {

class SpinWatch {
public:
    /// Call it on each thread before each launch. The timer stops by itself once it finds no kernel.
    static void watchThisThread() {
        if (SpinWatch& watch = ofThisThread(); watch.armedIn_ != ForkState::process()) [[unlikely]]
            watch.start();
    }

    SpinWatch(SpinWatch const&) = delete;
    SpinWatch& operator=(SpinWatch const&) = delete;

    ~SpinWatch() {
        if (madeIn_ == ForkState::process())
            timer_delete(timer_);
        armedIn_ = ForkState::process(); // The destructor of a global may still launch.
    }

private:
    // Programs ignore this signal by default, and debuggers pass it on in silence.
    static constexpr int sampleSignal = SIGURG;
    static constexpr long nanosecondsBetweenSamples = 200'000'000;
    static constexpr int samplesOfASpin = 8;
    static constexpr int mostWords = 128;

    SpinWatch() = default;

    static SpinWatch& ofThisThread() {
        thread_local SpinWatch watch;
        return watch;
    }

    static inline struct sigaction before{};
    static inline std::atomic<bool> installed{false};

    [[gnu::cold, gnu::noinline]] void start() {
        armedIn_ = ForkState::process();
        if (underSanitizer())
            return;
        if (!installed.exchange(true)) {
            struct sigaction action{};
            action.sa_sigaction = handle;
            action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
            sigaction(sampleSignal, &action, &before);
        }
        if (madeIn_ != ForkState::process()) {
            sigevent event{};
            event.sigev_notify = SIGEV_THREAD_ID;
            event.sigev_signo = sampleSignal;
            event.sigev_value.sival_ptr = &before;
            event._sigev_un._tid = static_cast<pid_t>(syscall(SYS_gettid));
            if (timer_create(CLOCK_THREAD_CPUTIME_ID, &event, &timer_) != 0)
                return;
            madeIn_ = ForkState::process();
        }
        arm();
    }

    void arm() {
        itimerspec const once{{}, {0, nanosecondsBetweenSamples}};
        timer_settime(timer_, 0, &once, nullptr);
    }

    static void handle(int number, siginfo_t* info, void* context) {
        if (info->si_code == SI_TIMER && info->si_value.sival_ptr == &before)
            ofThisThread().sample(static_cast<ucontext_t*>(context)->uc_mcontext);
        else if ((before.sa_flags & SA_SIGINFO) != 0)
            before.sa_sigaction(number, info, context);
        else if (before.sa_handler != SIG_DFL && before.sa_handler != SIG_IGN)
            before.sa_handler(number);
    }

    /// Without the program counter and the flags. Says whether it knows the processor.
    static bool readRegisters([[maybe_unused]] mcontext_t const& context, [[maybe_unused]] long* words) {
#if defined(__x86_64__)
        std::memcpy(words, context.gregs, 16 * sizeof(long));
        std::memcpy(words + 16, context.fpregs->_xmm, sizeof context.fpregs->_xmm);
        return true;
#elif defined(__aarch64__)
        std::memcpy(words, context.regs, sizeof context.regs);
        std::memcpy(words + 32, context.__reserved + 16, 64 * sizeof(long));
        return true;
#else
        return false;
#endif
    }

    void sample(mcontext_t const& context) {
        auto* const worker = static_cast<Worker*>(runningKernel);
        long words[mostWords] = {};
        if (worker == nullptr || !readRegisters(context, words)) {
            armedIn_ = 0;
            return;
        }
        Index const place = worker->place();
        samples_ = place == place_ ? samples_ + 1 : 0;
        place_ = place;
        int busyWords = 0;
        for (int i = 0; i < mostWords; ++i) {
            changes_[i] = samples_ == 0 ? 0 : changes_[i] + (words[i] != words_[i] ? 1 : 0);
            words_[i] = words[i];
            busyWords += changes_[i] == samples_ ? 1 : 0;
        }
        if (samples_ == samplesOfASpin && busyWords <= 1)
            worker->reportSpin();
        arm();
    }

    timer_t timer_{};
    pid_t madeIn_ = 0;
    pid_t volatile armedIn_ = 0;
    Index place_ = 0;
    int samples_ = 0; ///< In a row at `place_`.
    long words_[mostWords] = {};
    int changes_[mostWords] = {};
};

} // namespace suri::detail
