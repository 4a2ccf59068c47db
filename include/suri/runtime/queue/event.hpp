#pragma once

#include <suri/runtime/device/device.hpp>

namespace suri {
namespace detail {

class EventState;

bool eventIsDone(Unowned<EventState> event);
void waitForEvent(Unowned<EventState> event);
double secondsBetween(Unowned<EventState> start, Unowned<EventState> stop);
Handle nativeEvent(Unowned<EventState> event);

} // namespace detail

/// The point in a queue at which `queue.record()` was called. Copies stand for the same point.
template <class TApi>
class Event {
public:
    using Api = TApi;

    template <detail::ErasesTo<TApi> Typed>
    Event(Event<Typed> const& typed) : state_{detail::Access::stateOf(typed)} {}

    // There is no move, so that no handle is ever empty.
    Event(Event const&) = default;
    Event& operator=(Event const&) = default;
    ~Event() = default;

    /// Whether all work before it has ended.
    bool done() const { return detail::eventIsDone(state_); }

    /// Throws the first error of the work before it.
    void wait() const { detail::waitForEvent(state_); }

    /// Waits for both events, which must be of one device, and gives the device's time from `start` to this one.
    double secondsSince(Event const& start) const { return secondsSince<TApi>(start); }

    template <detail::Compatible<TApi> Other>
    double secondsSince(Event<Other> const& start) const {
        return detail::secondsBetween(detail::Access::stateOf(start), state_);
    }

    /// The vendor's event, which stays Suri's. That of an `Event<Any>` converts to it as a queue's stream does.
    typename TApi::Event native() const {
        if constexpr (detail::isSame<TApi, Any>)
            return {detail::nativeEvent(state_), detail::apiOf(*detail::deviceOf(state_.object)).eventType()};
        else
            return static_cast<typename TApi::Event>(detail::nativeEvent(state_));
    }

private:
    friend detail::Access;
    Event(detail::Access, detail::Unowned<detail::EventState> state) : state_{state} {}

    detail::Ref<detail::EventState> state_;
};

} // namespace suri
