#pragma once

#include <exception>
#include <mutex>
#include <utility>

namespace suri::detail {

/// The errors of a stream's work that had nobody to throw to, until the next wait.
class PendingErrors {
public:
    /// Only the first is kept.
    void add(std::exception_ptr const& error) {
        std::lock_guard const lock{mutex_};
        if (!error_)
            error_ = error;
    }

    /// The same for a kernel's fault, which events report too.
    void addFault(std::exception_ptr const& fault) {
        add(fault);
        std::lock_guard const lock{mutex_};
        if (!fault_)
            fault_ = fault;
    }

    std::exception_ptr fault() {
        std::lock_guard const lock{mutex_};
        return fault_;
    }

    [[gnu::noinline]] void rethrow() {
        std::lock_guard const lock{mutex_};
        fault_ = nullptr;
        if (error_)
            std::rethrow_exception(std::exchange(error_, nullptr));
    }

private:
    std::mutex mutex_;
    std::exception_ptr error_;
    std::exception_ptr fault_;
};

} // namespace suri::detail
