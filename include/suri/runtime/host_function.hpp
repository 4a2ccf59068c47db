// A user's function on its way through a stream.
#pragma once

#include <suri/runtime/queue_state.hpp>

namespace suri::detail {

/// `Errors` keeps what it throws: a Stream, and then it deletes itself once it has run; or a Recording, which owns it.
template <class Errors, class Function>
struct HostFunction : HostCall {
    HostFunction(Errors keeper, Function&& given)
        : HostCall{invoke}, errors{std::move(keeper)}, function{std::move(given)} {}

    static void invoke(HostCall* call) {
        auto* self = static_cast<HostFunction*>(call);
        insideHostFunction = true;
        try {
            self->function();
        } catch (...) {
            self->errors->keepError(std::current_exception());
        }
        if constexpr (!std::is_pointer_v<Errors>)
            delete self;
        insideHostFunction = false;
    }

    Errors errors;
    Function function;
};

template <class TApi, class Function>
void callOnHost(QueueState<TApi>& queue, Function function) {
    DeviceScope const scope{queue.device};
    auto const enqueue = [&queue](HostCall* call) {
        queue.device.check(TApi::call(queue.stream->native, call), "queue a host function");
    };
    if (Recording<TApi>* recording = queue.recording.get()) {
        queue.requireFullCapture("a host function", ErrorKind::invalidArgument);
        auto const recorded =
            std::make_shared<HostFunction<Recording<TApi>*, Function>>(recording, std::move(function));
        recording->keep(recorded);
        enqueue(recorded.get());
    } else {
        auto pending =
            std::make_unique<HostFunction<std::shared_ptr<Stream<TApi>>, Function>>(queue.stream, std::move(function));
        enqueue(pending.get());
        static_cast<void>(pending.release()); // NOLINT(bugprone-unused-return-value): it deletes itself.
    }
}

} // namespace suri::detail
