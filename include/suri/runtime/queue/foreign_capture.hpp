// Ties Suri's objects to a graph that other code is capturing, since no handle of Suri's stands for that graph.
#pragma once

#include <suri/runtime/queue/stream.hpp>

namespace suri::detail {

class ForeignCapture : HostCall {
public:
    /// Keeps `object` until the graph that `stream` is being captured into has gone, with all its replays. The device
    /// must be current.
    [[gnu::cold]] static Problem keep(Stream const& stream, RefCounted& object) {
        auto* const tie = new ForeignCapture{object};
        Problem problem = stream.device.api.callAfterGraph(stream.native, tie);
        if (problem)
            delete tie;
        return problem;
    }

    /// For a stream whose queue goes during the capture. No event can follow the work from before the capture, and the
    /// owner may destroy the stream afterwards. So that work counts as running until the graph has gone.
    [[gnu::cold]] static void closeAfterGraph(Stream& stream) { keep(stream, *Ref{new StreamEnd{stream}}); }

private:
    class StreamEnd final : public RefCounted {
    public:
        explicit StreamEnd(Stream& stream) : stream_{&stream} { stream.endsWithGraph = true; }

    private:
        bool dispose() noexcept override {
            // A wait for the device would break a capture.
            if (stream_->device.captures > 0)
                return false;
            if (CleanUpScope const scope{stream_->device})
                stream_->device.api.waitForDevice();
            if (stream_->events)
                EventHandover::passLost(*stream_->events);
            stream_->endsWithGraph = false;
            return true;
        }

        Ref<Stream> const stream_;
    };

    explicit ForeignCapture(RefCounted& object) : HostCall{end}, object_{&object} {}

    /// On the vendor's own thread.
    static void end(HostCall* call) {
        bool const before = std::exchange(insideQueuedWork, true);
        delete static_cast<ForeignCapture*>(call);
        insideQueuedWork = before;
    }

    Ref<RefCounted> const object_;
};

} // namespace suri::detail
