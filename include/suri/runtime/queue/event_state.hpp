#pragma once

#include <suri/runtime/queue/stream_errors.hpp>

namespace suri::detail {

/// A point in a stream.
class EventState final : public DeviceResource {
public:
    /// The device must be current.
    [[gnu::noinline]] static Ref<EventState> record(DeviceState& device, Handle stream, bool timed) {
        Ref event{new EventState{device}};
        device.check(device.api.createEvent(event->native, timed), "create an event");
        event->created_ = true;
        device.check(device.api.record(event->native, stream), "record an event");
        return event;
    }

    void wait() {
        DeviceScope const scope{device};
        device.check(device.api.waitForEvent(native), "wait for an event");
        throwFirstError(dependencies);
    }

    Handle native = nullptr;
    Dependencies dependencies;
    bool captured = false; ///< Whether it is a point in a capture by other code.

private:
    using DeviceResource::DeviceResource;

    bool dispose() noexcept override {
        if (CleanUpScope const scope{device}; scope && created_)
            device.api.destroyEvent(native);
        return true;
    }

    bool created_ = false;
};

} // namespace suri::detail
