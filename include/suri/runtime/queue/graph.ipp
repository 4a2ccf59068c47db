#pragma once

#include <suri/runtime/queue/graph.hpp>
#include <suri/runtime/queue/queue_state.hpp>

namespace suri::detail {

class GraphState final : public DeviceResource {
public:
    explicit GraphState(QueueState const& recorder) : DeviceResource{recorder.device}, recording{recorder.recording} {}

    Ref<Recording> const recording;
    Handle native = nullptr;
    StreamUses uses;

private:
    bool dispose() noexcept override {
        if (!uses.finished())
            return false;
        if (CleanUpScope const scope{device}; scope && native != nullptr)
            device.api.destroyGraph(native);
        return true;
    }
};

SURI_DETAIL_RUNTIME Capture::Capture(QueueRef queue) : origin_{queue} {
    queue->current().requireLive("capture");
    recorder_ = QueueState::makeRecorder(*queue);
    graph_ = Ref{new GraphState{*recorder_}};
    DeviceScope const scope{queue->device};
    queue->device.check(queue->device.api.beginCapture(recorder_->stream->native), "start a capture");
    queue->captures.begin(*recorder_);
}

SURI_DETAIL_RUNTIME Capture::~Capture() {
    origin_->captures.end(*recorder_);
    if (ended_)
        return;
    if (CleanUpScope const scope{origin_->device})
        origin_->device.api.endCapture(recorder_->stream->native, graph_->native);
}

SURI_DETAIL_RUNTIME Ref<GraphState> Capture::end() {
    DeviceState& device = origin_->device;
    DeviceScope const scope{device};
    ended_ = true;
    device.check(device.api.endCapture(recorder_->stream->native, graph_->native), "end a capture");
    return graph_;
}

[[gnu::cold]] inline Problem replayTimed(QueueState& queue, GraphState const& graph) {
    Report& report = queue.timer->report;
    std::optional<Json> event;
    if (report.timeline.admitsLaunch())
        event = Json::object({{"cat", "graph"}, {"name", "graph"}});
    auto timing = queue.timer->start(report.kernels.graphs, std::move(event));
    Problem result = queue.device.api.launchGraph(graph.native, queue.stream->native);
    queue.timer->stop(timing, result);
    return result;
}

SURI_DETAIL_RUNTIME void launchGraph(QueueRef queue, Unowned<GraphState> graph) {
    queue->current().requireLive("launch a graph");
    DeviceState& device = queue->device;
    if (&device != &graph->device)
        refuse(ErrorKind::invalidArgument, {"a graph runs only on the device that it was captured for."});
    DeviceScope const scope{device};
    Stream& stream = *queue->stream;
    graph->recording->useIn(stream);
    if (!graph->uses.contains(stream))
        graph->uses.add(stream);
    Problem const result =
        queue->timer ? replayTimed(*queue, *graph) : device.api.launchGraph(graph->native, stream.native);
    if (isKernelFault(result)) {
        queue->deferFault(*result);
        graph->recording->clearScratch(stream);
    } else {
        device.check(result, "launch a graph");
    }
    queue->launched("a graph");
}

} // namespace suri::detail
