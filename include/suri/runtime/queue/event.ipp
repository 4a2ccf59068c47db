#pragma once

#include <suri/runtime/queue/event.hpp>
#include <suri/runtime/queue/event_state.hpp>

namespace suri::detail {

SURI_DETAIL_RUNTIME bool eventIsDone(Unowned<EventState> event) {
    DeviceScope const scope{event->device};
    bool done = false;
    event->device.check(event->device.api.eventIsDone(event->native, done), "query an event");
    return done;
}

SURI_DETAIL_RUNTIME void waitForEvent(Unowned<EventState> event) {
    event->wait();
}

SURI_DETAIL_RUNTIME double secondsBetween(Unowned<EventState> start, Unowned<EventState> stop) {
    DeviceState& device = stop->device;
    if (&start->device != &device)
        refuse(ErrorKind::invalidArgument, {"the time between events of two devices cannot be measured."});
    start->wait();
    stop->wait();
    DeviceScope const scope{device};
    float milliseconds = 0;
    device.check(device.api.elapsed(start->native, stop->native, milliseconds), "time two events");
    return static_cast<double>(milliseconds) / 1e3;
}

SURI_DETAIL_RUNTIME Handle nativeEvent(Unowned<EventState> event) {
    return event->native;
}

} // namespace suri::detail
