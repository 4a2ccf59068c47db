// Captures and their graphs.

#include "runtime/handles.hpp"
#include "runtime/stream.hpp"

namespace hip_on_cpu {
namespace {

using Graph = std::vector<Work>;

auto& graphs = *new Handles<hipGraph_t, Graph>;
auto& executables = *new Handles<hipGraphExec_t, Graph>;

std::atomic<unsigned long long> lastCapture{0};
thread_local hipStreamCaptureMode threadMode = hipStreamCaptureModeGlobal;

} // namespace

void requireNoGlobalCapture() {
    if (threadMode == hipStreamCaptureModeRelaxed)
        return;
    for (int device = 0; device < deviceCount; ++device)
        for (std::shared_ptr<Stream> const& stream : streamsOf(device))
            if (auto const capture = stream->capture(); capture && capture->mode == hipStreamCaptureModeGlobal)
                stream->requireNoCapture();
}

} // namespace hip_on_cpu

using namespace hip_on_cpu;

hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode* mode) {
    return call([&] { std::swap(*mode, threadMode); });
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode) {
    return call([&] {
        require(stream != nullptr, hipErrorStreamCaptureUnsupported);
        require(!Stream::of(stream)->capture(), hipErrorIllegalState);
        auto capture = std::make_shared<Capture>();
        capture->id = ++lastCapture;
        capture->mode = mode;
        Stream::of(stream)->join(std::move(capture));
    });
}

hipError_t hipStreamGetCaptureInfo(hipStream_t stream, hipStreamCaptureStatus* pCaptureStatus,
                                   unsigned long long* pId) {
    return call([&] {
        std::shared_ptr<Capture> const capture = Stream::of(stream)->capture();
        *pCaptureStatus = capture ? capture->status.load() : hipStreamCaptureStatusNone;
        if (capture)
            *pId = capture->id;
    });
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t* pGraph) {
    return call([&] {
        std::shared_ptr<Capture> const capture = Stream::of(stream)->capture();
        require(capture != nullptr, hipErrorIllegalState);
        bool const isWhole = capture->status.exchange(hipStreamCaptureStatusNone) == hipStreamCaptureStatusActive;
        require(isWhole, hipErrorStreamCaptureInvalidated);
        *pGraph = graphs.add(std::make_shared<Graph>(std::move(capture->work)));
    });
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t* pGraphExec, hipGraph_t graph, unsigned long long flags) {
    return call([&] {
        require(flags == 0, hipErrorNotSupported);
        *pGraphExec = executables.add(graphs.at(graph));
    });
}

hipError_t hipGraphLaunch(hipGraphExec_t graphExec, hipStream_t stream) {
    return call([&] {
        Stream::of(stream)->requireNoCapture();
        Stream::of(stream)->submit([graph = executables.at(graphExec)] {
            for (Work const& work : *graph)
                work();
        });
    });
}

hipError_t hipGraphDestroy(hipGraph_t graph) {
    return call([&] { graphs.remove(graph); });
}

hipError_t hipGraphExecDestroy(hipGraphExec_t graphExec) {
    return call([&] { executables.remove(graphExec); });
}
