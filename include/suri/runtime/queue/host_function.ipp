#pragma once

#include <suri/runtime/queue/host_function.hpp>
#include <suri/runtime/queue/queue_state.hpp>

namespace suri::detail {

/// Its stream holds one that is queued until it has run, and its Recording one that is recorded.
class QueuedHostFunction final : public HostCall, public RefCounted {
public:
    QueuedHostFunction(QueueState const& queue, HostFunction* function)
        : HostCall{invoke}, stream_{queue.recording ? Ref<Stream>{} : queue.stream}, recording_{queue.recording.get()},
          function_{function} {}

    ~QueuedHostFunction() override { delete function_; }

private:
    static void invoke(HostCall* call) {
        auto& self = *static_cast<QueuedHostFunction*>(call);
        insideHostFunction = true;
        try {
            self.function_->run();
        } catch (...) {
            if (self.stream_)
                self.stream_->errors.add(std::current_exception());
            else
                self.recording_->addError(std::current_exception());
        }
        if (self.stream_) {
            delete std::exchange(self.function_, nullptr);
            self.release();
        }
        insideHostFunction = false;
    }

    Ref<Stream> const stream_;
    Recording* const recording_;
    HostFunction* function_;
};

inline void enqueue(QueueState& queue, QueuedHostFunction& call) {
    DeviceScope const scope{queue.device};
    queue.requireFullCapture("a host function", ErrorKind::invalidArgument);
    if (queue.recording)
        queue.recording->keepCode(call);
    else
        call.retain();
    Problem const problem = queue.device.api.call(queue.stream->native, &call);
    if (problem && !queue.recording)
        call.release();
    queue.device.check(problem, "queue a host function");
}

SURI_DETAIL_RUNTIME void callOnHost(QueueRef queue, HostFunction* function) {
    // The function may drop the caller's handle.
    Ref<QueueState> const current{&queue->current()};
    enqueue(*current, *Ref{new QueuedHostFunction{*current, function}});
    RefCounted::retirePostponed();
    current->queued();
}

} // namespace suri::detail
