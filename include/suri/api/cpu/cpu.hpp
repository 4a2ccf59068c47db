#pragma once

#include <suri/api/cpu/cpu_stream.hpp>
#include <suri/api/cpu/cpu_thread.hpp>

namespace suri {

/// The host's processor. Users name this type; its members are Suri's own (see detail::Api).
struct Cpu {
    static constexpr char const* name = "cpu";
    static constexpr Index maxParameterBytes = 32764;

    using Status = detail::Problem;
    using Context = int;
    using Stream = detail::CpuStream*;
    using Event = detail::CpuEvent*;
    using Graph = detail::CpuGraph*;
    using Function = detail::CpuFunction;

    static bool failed(Status const& status) { return static_cast<bool>(status); }
    static Error error(Status const& status) { return *status; }

    static Status deviceCount(int& count) { return give(count, 1); }
    static Status describe(int, DeviceProperties& properties) { return give(properties, detail::describeCpu()); }
    static Status deviceContext(int, Context& context) { return give(context, 0); }
    static Status getContext(Context& context) { return give(context, 0); }
    static Status setContext(Context) { return {}; }

    static Status createStream(Stream& stream) { return give(stream, new detail::CpuStream); }

    static Status destroyStream(Stream stream) {
        delete stream;
        return {};
    }

    static Status waitForStream(Stream stream) {
        stream->wait();
        return {};
    }

    /// An event is done once it has been recorded.
    static Status streamWaitForEvent(Stream, Event) { return {}; }
    static Status waitForEvent(Event) { return {}; }
    static Status eventIsDone(Event, bool& done) { return give(done, true); }

    static Status call(Stream stream, detail::HostCall* call) {
        return stream->inOrder([call] { call->run(call); });
    }

    static Status createEvent(Event& event, bool) { return give(event, new detail::CpuEvent); }

    static Status destroyEvent(Event event) {
        delete event;
        return {};
    }

    static Status record(Event event, Stream stream) {
        stream->wait();
        clock_gettime(CLOCK_MONOTONIC, &event->time);
        return {};
    }

    static Status elapsed(Event start, Event stop, float& milliseconds) {
        Index const nanoseconds =
            (stop->time.tv_sec - start->time.tv_sec) * 1'000'000'000 + (stop->time.tv_nsec - start->time.tv_nsec);
        return give(milliseconds, static_cast<float>(static_cast<double>(nanoseconds) / 1e6));
    }

    static Status allocate(DeviceProperties const& device, detail::Memory, Index bytes, void*& memory) {
        constexpr std::size_t alignment = 256; // As on the GPUs.
        if (bytes > device.memoryBytes || posix_memalign(&memory, alignment, static_cast<std::size_t>(bytes)) != 0)
            return Error{ErrorKind::outOfMemory, "out of memory."};
        if (device.simulated)
            detail::poison(memory, bytes);
        return {};
    }

    static Status free(detail::Memory, void* memory) {
        std::free(memory);
        return {};
    }

    static Status copy(Stream stream, void const* from, void* to, Index bytes) {
        return copyBox(stream, {from, {}, to, {}, 1, 1, bytes});
    }

    static Status copyBox(Stream stream, detail::BoxCopy const& box) {
        return stream->inOrder([box] {
            for (Index slice = 0; slice < box.slices; ++slice)
                for (Index row = 0; row < box.rows; ++row)
                    std::memcpy(static_cast<char*>(box.to) + slice * box.toPitch.slice + row * box.toPitch.row,
                                static_cast<char const*>(box.from) + slice * box.fromPitch.slice +
                                    row * box.fromPitch.row,
                                static_cast<std::size_t>(box.bytes));
        });
    }

    static Status zero(Stream stream, void* memory, Index bytes) {
        return stream->inOrder([memory, bytes] { std::memset(memory, 0, static_cast<std::size_t>(bytes)); });
    }

    static Status beginCapture(Stream stream) {
        stream->beginCapture();
        return {};
    }

    static Status endCapture(Stream stream, Graph& graph) { return give(graph, stream->endCapture()); }
    static Status launchGraph(Graph graph, Stream stream) { return stream->replay(*graph); }

    static Status destroyGraph(Graph graph) {
        delete graph;
        return {};
    }

    static Status load(void const* entry, std::string_view kernelName, DeviceProperties const& device,
                       Function& function, KernelAttributes& attributes) {
        function = {static_cast<detail::CpuKernel const*>(entry), &device, kernelName};
        int const fixed = function.kernel->fixedThreads;
        attributes.staticSharedBytes = function.kernel->staticSharedBytes;
        attributes.maxThreadsPerBlock = fixed > 0 ? fixed : device.maxThreadsPerBlock;
        return {};
    }

    /// Hands Boost.Context's two functions to a library that was compiled at run time, and links none.
    static void connect(void (*library)(void (*)(), void (*)())) {
        library(reinterpret_cast<void (*)()>(&boost::context::detail::jump_fcontext),
                reinterpret_cast<void (*)()>(&boost::context::detail::make_fcontext));
    }

    static Status allowDynamicShared(Function const&, Index) { return {}; }

    static Status blocksPerMultiprocessor(Function const& function, int threads, Index dynamicBytes, int& blocks) {
        return give(blocks, detail::CpuStream::blocksPerMultiprocessor(function, threads, dynamicBytes));
    }

    static Status launch(Function const& function, Stream stream, detail::Shape const& shape, void** parameters) {
        return stream->start(function, shape, parameters, false);
    }

    static Status launchCooperative(Function const& function, Stream stream, detail::Shape const& shape,
                                    void** parameters) {
        return stream->start(function, shape, parameters, true);
    }

private:
    template <class T>
    static Status give(T& result, T const& value) {
        result = value;
        return {};
    }
};

static_assert(detail::Api<Cpu>);

} // namespace suri
