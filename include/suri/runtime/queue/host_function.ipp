#pragma once

#include <suri/runtime/memory/pointer_scan.hpp>
#include <suri/runtime/queue/host_function.hpp>
#include <suri/runtime/queue/queue_call.hpp>

namespace suri::detail {

/// Its stream holds one that is queued until it has run, and its Recording one that is recorded.
class QueuedHostFunction final : public HostCall, public RefCounted {
public:
    explicit QueuedHostFunction(HostFunction* function) : HostCall{invoke}, function_{function} {}

    ~QueuedHostFunction() override { delete function_; }

    /// The device must be current.
    void enqueue(QueueState& queue) {
        queue.requireFullCapture("a host function", ErrorKind::invalidArgument);
        useMemoryIn(queue, function_->object, function_->bytes);
        if (queue.recording) {
            recording_ = queue.recording.get();
            recording_->keepCode(*this);
            recording_->hasHostFunctions = true;
        } else if (queue.stream->errors.skipsHostFunction()) {
            return;
        } else {
            stream_ = queue.stream;
            position_ = stream_->errors.own->addWork();
            retain();
        }
        Problem const problem = queue.device.api.call(queue.stream->native, this);
        if (problem && !queue.recording)
            release();
        queue.device.check(problem, "queue a host function");
    }

private:
    static void invoke(HostCall* call) {
        auto& self = *static_cast<QueuedHostFunction*>(call);
        insideQueuedWork = true;
        try {
            self.function_->run();
        } catch (...) {
            if (self.stream_)
                self.stream_->errors.own->fail(std::current_exception(), self.position_, false);
            else
                self.recording_->addError(std::current_exception());
        }
        if (self.stream_) {
            delete std::exchange(self.function_, nullptr);
            self.release();
        }
        insideQueuedWork = false;
    }

    HostFunction* function_;
    Ref<Stream> stream_;
    Index position_ = 0;
    Recording* recording_ = nullptr;
};

SURI_DETAIL_RUNTIME void callOnHost(QueueRef queue, HostFunction* function) {
    Ref const queued{new QueuedHostFunction{function}};
    Ref<QueueState> const held{queue}; // The function may drop the caller's handle.
    QueueCall const call{queue};
    queued->enqueue(*call);
    if (!call->recording)
        RefCounted::retirePostponed();
    call->queued();
}

} // namespace suri::detail
