// A user's function on its way through a stream.
#pragma once

#include <suri/runtime/queue_state.hpp>

namespace suri::detail {

/// `Errors` keeps what it throws: a Stream, and then it deletes itself once it has run; or a Recording, which owns it.
template <class Errors, class Function>
struct HostFunction final : HostCall, Releasable {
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
        auto* const recorded = new HostFunction<Recording<TApi>*, Function>{recording, std::move(function)};
        recording->keepFunction(recorded);
        return enqueue(recorded);
    }
    auto* const pending = new HostFunction<Ref<Stream<TApi>>, Function>{queue.stream, std::move(function)};
    try {
        enqueue(pending);
    } catch (...) {
        delete pending;
        throw;
    }
}

} // namespace suri::detail
