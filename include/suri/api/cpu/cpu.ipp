#pragma once

#include <suri/api/cpu/cpu.hpp>
#include <suri/api/cpu/worker.hpp>

SURI_DETAIL_BEGIN_QUICK_TO_COMPILE

#include <suri/api/cpu/cpu_stream.hpp>

namespace suri {
namespace detail {

template <class T>
Problem give(T& result, T const& value) {
    result = value;
    return {};
}

} // namespace detail

SURI_DETAIL_RUNTIME Cpu::Result Cpu::deviceCount(int& count) {
    return detail::give(count, 1);
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::describe(int, DeviceProperties& properties) {
    return detail::give(properties, detail::describeCpu());
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::describeSimulated(Target const& target, int multiprocessors,
                                                       DeviceProperties& properties) {
    return detail::give(properties, detail::describeSimulated(detail::describeCpu(), target, multiprocessors));
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::deviceContext(int, Context& context) {
    return detail::give(context, 0);
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::getContext(Context& context) {
    return detail::give(context, 0);
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::setContext(Context) {
    return {};
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::createStream(DeviceProperties const& device, Stream& stream) {
    return detail::give(stream, new detail::CpuStream{device});
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::destroyStream(Stream stream) {
    stream->release();
    return {};
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::waitForStream(Stream stream) {
    stream->wait();
    return {};
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::streamWaitForEvent(Stream stream, Event event) {
    stream->follow(*event);
    return {};
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::waitForEvent(Event event) {
    detail::CpuStream::waitFor(*event);
    return {};
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::eventIsDone(Event event, bool& done) {
    return detail::give(done, detail::CpuStream::isDone(*event));
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::call(Stream stream, detail::HostCall* call) {
    return stream->submit({.call = call});
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::createEvent(Event& event, bool timed) {
    return detail::give(event, new detail::CpuEvent{timed});
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::destroyEvent(Event event) {
    if (event->stream != nullptr)
        event->stream->release();
    delete event;
    return {};
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::record(Event event, Stream stream) {
    stream->record(*event);
    return {};
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::elapsed(Event start, Event stop, float& milliseconds) {
    Index const nanoseconds =
        (stop->time.tv_sec - start->time.tv_sec) * 1'000'000'000 + (stop->time.tv_nsec - start->time.tv_nsec);
    return detail::give(milliseconds, static_cast<float>(static_cast<double>(nanoseconds) / 1e6));
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::allocate(DeviceProperties const& device, detail::Memory, Index bytes,
                                              void*& memory) {
    constexpr std::size_t alignment = 256; // As on the GPUs.
    if (bytes > device.memoryBytes || posix_memalign(&memory, alignment, static_cast<std::size_t>(bytes)) != 0)
        return Error{ErrorKind::outOfMemory, "out of memory."};
    if (device.simulated)
        detail::poison(memory, bytes);
    return {};
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::free(detail::Memory, void* memory) {
    // To ThreadSanitizer a simulated GPU's work on it may still be under way.
    if (detail::underTsan())
        detail::weak::ignoreWritesBegin(__FILE__, __LINE__);
    std::free(memory);
    if (detail::underTsan())
        detail::weak::ignoreWritesEnd(__FILE__, __LINE__);
    return {};
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::copy(Stream stream, void const* from, void* to, Index bytes) {
    return copyBox(stream, {from, {}, to, {}, 1, 1, bytes});
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::copyBox(Stream stream, detail::BoxCopy const& box) {
    return stream->submit({.copy = box});
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::zero(Stream stream, void* memory, Index bytes) {
    return stream->submit({.copy = {nullptr, {}, memory, {}, 1, 1, bytes}});
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::beginCapture(Stream stream) {
    stream->beginCapture();
    return {};
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::endCapture(Stream stream, Graph& graph) {
    return detail::give(graph, stream->endCapture());
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::launchGraph(Graph graph, Stream stream) {
    return stream->replay(*graph);
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::destroyGraph(Graph graph) {
    delete graph;
    return {};
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::addMark(Stream stream, Event event, void*& mark) {
    mark = &stream->addMark(*event);
    return {};
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::setMark(Graph, void* mark, Event event) {
    static_cast<detail::RecordedCommand*>(mark)->mark = &event->time;
    return {};
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::load(void const* entry, std::string_view kernelName,
                                          DeviceProperties const& device, Function& function,
                                          KernelAttributes& attributes) {
    function = {static_cast<detail::CpuKernel const*>(entry), &device, kernelName};
    int const fixed = function.kernel->fixedThreads;
    attributes.staticSharedBytes = detail::staticSharedBytesOf(function);
    attributes.maxThreadsPerBlock = fixed > 0 ? fixed : device.maxThreadsPerBlock;
    return {};
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::allowDynamicShared(Function const&, Index) {
    return {};
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::blocksPerMultiprocessor(Function const& function, int threads, Index dynamicBytes,
                                                             int& blocks) {
    return detail::give(blocks, detail::cpuBlocksPerMultiprocessor(function, threads, dynamicBytes));
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::launch(Function const& function, Stream stream, detail::LaunchConfig const& config,
                                            void** parameters) {
    return stream->submit({function, config, parameters, false});
}

SURI_DETAIL_RUNTIME Cpu::Result Cpu::launchCooperative(Function const& function, Stream stream,
                                                       detail::LaunchConfig const& config, void** parameters) {
    return stream->submit({function, config, parameters, true});
}

} // namespace suri

SURI_DETAIL_END_QUICK_TO_COMPILE
