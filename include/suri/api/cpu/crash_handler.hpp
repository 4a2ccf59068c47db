// Turns a stack overflow, a bad address or a division by zero in a kernel into a kernelFault. Signals from anywhere
// else go to whoever handled them before. A sanitizer's own report says more, so under one no handler is installed.
#pragma once

#include <suri/api/cpu/worker.hpp>

#include <csignal>
#include <utility>
#include <vector>

namespace suri::detail {

class CrashHandler {
public:
    /// Call it on each thread before it runs kernels.
    static void guardThisThread() {
        thread_local bool guarded = false;
        if (std::exchange(guarded, true))
            return;
        if (!installed.exchange(true, std::memory_order_relaxed))
            install();
        if (!underSanitizer()) [[maybe_unused]]
            thread_local SignalStack const stack;
    }

private:
    /// The handler of an overflow cannot run on the stack that overflowed.
    class SignalStack {
    public:
        SignalStack() {
            stack_t stack{};
            if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0)
                return;
            memory_ = std::vector<void*>(bytes / sizeof(void*));
            stack = {};
            stack.ss_sp = memory_.data();
            stack.ss_size = bytes;
            sigaltstack(&stack, nullptr);
        }

        SignalStack(SignalStack const&) = delete;
        SignalStack& operator=(SignalStack const&) = delete;

        ~SignalStack() {
            stack_t stack{};
            if (!memory_.empty() && sigaltstack(nullptr, &stack) == 0 && stack.ss_sp == memory_.data()) {
                stack.ss_flags = SS_DISABLE;
                sigaltstack(&stack, nullptr);
            }
        }

    private:
        static constexpr std::size_t bytes = std::size_t{64} * 1024;

        std::vector<void*> memory_;
    };

    static inline struct sigaction beforeSegv{};
    static inline struct sigaction beforeFpe{};

    static inline std::atomic<bool> installed{false};

    static void install() {
        atExit(explainExit, nullptr);
        if (underSanitizer())
            return;
        struct sigaction action{};
        action.sa_sigaction = handle;
        // The handler leaves by a switch, which would not unblock the signal.
        action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
        sigaction(SIGSEGV, &action, &beforeSegv);
        sigaction(SIGFPE, &action, &beforeFpe);
    }

    static void explainExit(int status, void*) {
        if (runningKernel != nullptr && status != 0)
            static_cast<Worker*>(runningKernel)->reportExit(status);
    }

    static void handle(int number, siginfo_t* info, void* context) {
        bool const byInstruction = info->si_code > 0;
        // A floating-point trap is one that the user has turned on, to stop there.
        if (byInstruction && runningKernel != nullptr && (number == SIGSEGV || info->si_code == FPE_INTDIV))
            static_cast<Worker*>(runningKernel)->crash(info->si_addr, number == SIGFPE);

        struct sigaction const& previous = number == SIGSEGV ? beforeSegv : beforeFpe;
        if ((previous.sa_flags & SA_SIGINFO) != 0) {
            previous.sa_sigaction(number, info, context);
        } else if (previous.sa_handler != SIG_DFL && previous.sa_handler != SIG_IGN) {
            previous.sa_handler(number);
        } else {
            // On return the instruction is tried again, and ends the process as if Suri had never been here.
            sigaction(number, &previous, nullptr);
            if (!byInstruction)
                raise(number);
        }
    }
};

} // namespace suri::detail
