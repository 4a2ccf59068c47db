// A queue's stream. Buffers keep this part of a queue alive, so that they can learn that the queue has gone.
#pragma once

#include <suri/runtime/event.hpp>

#include <exception>

namespace suri::detail {

template <class TApi>
class Stream final : public Releasable {
public:
    Stream(DeviceState<TApi>& owner, typename TApi::Stream stream) : device{owner}, native{stream} {}

    DeviceState<TApi>& device;
    typename TApi::Stream native;

    /// To be called before this thread queues work or waits.
    void noteThread() {
        if constexpr (WaitingByEvent<TApi>)
            if (pthread_equal(maker_, pthread_self()) == 0 && !shared_.loadRelaxed()) [[unlikely]]
                shared_.storeRelaxed(true);
    }

    /// Waits for the work so far. The device must be current.
    typename TApi::Status wait() {
        if constexpr (WaitingByEvent<TApi>)
            if (shared_.loadRelaxed() && TApi::waitsByEvent())
                return waitByEvent();
        return TApi::waitForStream(native);
    }

    /// Runs `action` unless the queue has gone, and with it all its work. Says whether it ran.
    bool ifOpen(Callback<void> action) {
        Lock const lock{openMutex_};
        if (open_)
            action();
        return open_;
    }

    bool isOpen() const { return open_; }

    void close() {
        Lock const lock{openMutex_};
        open_ = false;
    }

    /// Keeps the first error of work that has nobody to throw to, for the next wait.
    void keepError(std::exception_ptr const& error) {
        Lock const lock{errorMutex_};
        if (!error_)
            error_ = error;
    }

    /// The same for a kernel's fault, which events report too.
    void keepFault(std::exception_ptr const& fault) {
        keepError(fault);
        Lock const lock{errorMutex_};
        if (!fault_)
            fault_ = fault;
    }

    std::exception_ptr keptFault() {
        Lock const lock{errorMutex_};
        return fault_;
    }

    void throwKeptError() {
        std::exception_ptr error;
        {
            Lock const lock{errorMutex_};
            error.swap(error_);
            fault_ = nullptr;
        }
        if (error)
            std::rethrow_exception(error);
    }

private:
    /// It waits even if there is no event to be had, since a copy's memory may be about to go.
    typename TApi::Status waitByEvent() {
        typename TApi::Event event{};
        if (TApi::failed(TApi::createEvent(event, false)))
            return TApi::waitForStream(native);
        bool const recorded = !TApi::failed(TApi::record(event, native));
        auto const status = recorded ? TApi::waitForEvent(event) : TApi::waitForStream(native);
        static_cast<void>(TApi::destroyEvent(event));
        return status;
    }

    pthread_t const maker_ = pthread_self();
    Atomic<bool> shared_{false}; ///< Whether another thread has used it.
    Mutex openMutex_;
    Atomic<bool> open_{true};
    Mutex errorMutex_;
    std::exception_ptr error_;
    std::exception_ptr fault_;
};

} // namespace suri::detail
