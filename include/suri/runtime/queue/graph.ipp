#pragma once

#include <suri/runtime/queue/graph.hpp>
#include <suri/runtime/queue/queue_call.hpp>

namespace suri::detail {

class GraphState final : public DeviceResource {
public:
    explicit GraphState(QueueState const& recorder) : DeviceResource{recorder.device}, recording{recorder.recording} {}

    Ref<Recording> const recording;
    Handle native = nullptr;
    StreamUses uses;

    /// Puts a replay in `stream` after the last one, whose scratch memory it shares. Hold the lock until it is queued.
    std::unique_lock<LongMutex> takeTurn(Stream& stream) {
        if (device.api.has.ordersReplays)
            return {};
        std::unique_lock lock{turn_};
        if (latest_ && !latest_->isHiddenByCapture())
            putInOrder(*latest_, stream);
        latest_ = Ref{&stream};
        return lock;
    }

private:
    bool dispose() noexcept override {
        if (!uses.finished())
            return false;
        if (CleanUpScope const scope{device}; scope && native != nullptr)
            device.api.destroyGraph(native);
        return true;
    }

    LongMutex turn_;
    Ref<Stream> latest_;
};

// The stream that is captured is the queue's own where that can be, since libraries may have been given it.
SURI_DETAIL_RUNTIME Capture::Capture(QueueRef queue) : origin_{queue} {
    requireLive(queue, "capture");
    DeviceState& device = queue->device;
    DeviceScope const scope{device};
    Handle lent = queue->stream->lend();
    lent_ = lent != nullptr;
    try {
        recorder_ = QueueState::makeRecorder(device, lent_ ? &lent : nullptr);
        recorder_->memoryStream = queue->stream.get();
        graph_ = Ref{new GraphState{*recorder_}};
        device.check(device.api.beginCapture(recorder_->stream->native), "start a capture");
    } catch (...) {
        if (lent_)
            queue->stream->takeBack();
        throw;
    }
    ++device.captures;
    queue->captures.begin(*recorder_);
}

SURI_DETAIL_RUNTIME Capture::~Capture() {
    try {
        if (!ended_)
            end();
    } catch (...) { // NOLINT(bugprone-empty-catch): the exception that ended the capture says more.
    }
}

SURI_DETAIL_RUNTIME Ref<GraphState> Capture::end() {
    DeviceState& device = origin_->device;
    ended_ = true;
    origin_->captures.end(*recorder_);
    DeviceScope const scope{device};
    Problem const problem = device.api.endCapture(recorder_->stream->native, graph_->native);
    --device.captures;
    if (lent_)
        origin_->stream->takeBack();
    device.check(problem, "end a capture");
    return graph_;
}

[[gnu::cold]] inline Problem replayTimed(QueueState& queue, GraphState const& graph) {
    GraphTimer* const kernels = graph.recording->timer.get();
    auto const turn = kernels != nullptr ? std::unique_lock{kernels->turn} : std::unique_lock<LongMutex>{};
    auto const order = queue.timer->start({.stats = &queue.timer->report.kernels.graphs}, kernels, graph.native);
    Problem result = queue.device.api.launchGraph(graph.native, queue.stream->native);
    queue.timer->stop(result);
    return result;
}

SURI_DETAIL_RUNTIME void launchGraph(QueueRef queue, Unowned<GraphState> graph) {
    QueueCall const call{queue, queue->timer ? Calls::any : Calls::launchOnly};
    call->requireLive("launch a graph");
    DeviceState& device = queue->device;
    if (&device != &graph->device)
        refuse(ErrorKind::invalidArgument, {"a graph runs only on the device that it was captured for."});
    Stream& stream = *queue->stream;
    if (graph->recording->hasHostFunctions && stream.errors.skipsHostFunction())
        return queue->queued();
    auto turn = graph->takeTurn(stream);
    graph->recording->useIn(stream);
    if (!graph->uses.contains(stream))
        graph->uses.add(stream);
    Problem const result =
        queue->timer ? replayTimed(*queue, *graph) : device.api.launchGraph(graph->native, stream.native);
    turn = {};
    if (isKernelFault(result)) {
        queue->deferFault(*result);
        graph->recording->clearScratch(stream);
    } else {
        device.check(result, "launch a graph");
    }
    queue->launched("a graph");
}

} // namespace suri::detail
