#pragma once

#include <suri/runtime/queue/event.hpp>
#include <suri/runtime/queue/event_state.hpp>

namespace suri::detail {

SURI_DETAIL_RUNTIME bool eventIsDone(Unowned<EventState> event) {
    return event->isDone();
}

SURI_DETAIL_RUNTIME void waitForEvent(Unowned<EventState> event) {
    event->wait();
}

SURI_DETAIL_RUNTIME double secondsBetween(Unowned<EventState> start, Unowned<EventState> stop) {
    if (&start->device != &stop->device)
        refuse(ErrorKind::invalidArgument, {"the time between events of two devices cannot be measured."});
    start->wait();
    stop->wait();
    return stop->secondsSince(*start);
}

SURI_DETAIL_RUNTIME Handle nativeEvent(Unowned<EventState> event) {
    return event->native;
}

} // namespace suri::detail
