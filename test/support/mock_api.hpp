#pragma once

// A `TApi` with no GPU behind it, for what real devices cannot be made to do. Its kernels only touch their views,
// unless they have a member `onMock`, which gets the arguments.

#include "support/mock_gpu.hpp"

#include <suri/api/vendor.hpp>
#include <suri/runtime/memory/block_cache.hpp>

#include <cstring>
#include <tuple>

namespace suri::test {

struct MockKernel {
    /// The work of a launch, with copies of its parameters.
    std::function<void()> (*workOf)(void** parameters);
};

struct Mock {
    static constexpr char const* name = "mock";
    static constexpr char const* howToCompile = "Name the mock as the API of the queue.";
    static constexpr Index maxParameterBytes = 4096;

    static constexpr int outOfMemory = 2;

    using Result = int;
    using Context = int;
    using Stream = MockStream*;
    using Event = MockEvent*;
    using Graph = MockGraph*;
    using Pool = MockGpu*;
    using Function = MockKernel const*;

    static bool failed(Result status) { return status != 0; }
    static Error error(Result status) { return detail::vendorError(status, "mockError", "the mock failed"); }

    /// The second device is the best: the first is integrated, and the third is small.
    static Result deviceCount(int& count) {
        count = 3;
        return 0;
    }

    static Result describe(int index, DeviceProperties& properties) {
        properties = propertiesOf("sm_90");
        properties.integrated = index == 0;
        properties.multiprocessors = 30 - 10 * index;
        return 0;
    }

    static DeviceProperties propertiesOf(std::string const& architecture) {
        DeviceProperties properties;
        static_cast<Limits&>(properties) = target(architecture);
        properties.name = "Mock GPU";
        properties.architecture = architecture;
        properties.cooperativeLaunch = true;
        properties.memoryBytes = Index{1} << 30;
        properties.multiprocessors = 10;
        properties.traits.eventsNeedStream = true;
        return properties;
    }

    static Result deviceContext(int index, Context& context) {
        return mock.call("deviceContext", [&] { context = index; });
    }

    static Result getContext(Context& context) {
        return mock.call("getContext", [&] { context = mock.currentDevice; });
    }

    static Result setContext(Context context) {
        return mock.call("setContext", [&] { mock.currentDevice = context; });
    }

    static Result createStream(DeviceProperties const&, Stream& stream) {
        return create("createStream", mock.streams, stream);
    }

    static Result destroyStream(Stream stream) {
        return mock.call("destroyStream", [&] {
            stream->destroyed = true;
            --mock.liveObjects;
        });
    }

    static Result waitForStream(Stream stream) {
        return mock.call("waitForStream", [&] {
            mock.needsLive(stream);
            stream->runUpTo(stream->work.size());
        });
    }

    static bool waitsByEvent() { return true; }

    static Result streamWaitForEvent(Stream stream, Event event) {
        mock.readStreamOf(event);
        return enqueue("streamWaitForEvent", stream, [point = *event] { point.stream->runUpTo(point.position); });
    }

    static Result call(Stream stream, detail::HostCall* call) {
        return enqueue("call", stream, [call] { call->run(call); });
    }

    static Result createEvent(Event& event, bool) { return create("createEvent", mock.events, event); }

    static Result destroyEvent(Event) {
        return mock.call("destroyEvent", [] { --mock.liveObjects; });
    }

    static Result record(Event event, Stream stream) {
        return mock.call("record", [&] {
            mock.needsLive(stream);
            *event = {stream, stream->work.size(), mockClock};
        });
    }

    static Result waitForEvent(Event event) {
        mock.readStreamOf(event);
        return mock.call("waitForEvent", [&] { event->stream->runUpTo(event->position); });
    }

    static Result eventIsDone(Event event, bool& done) {
        mock.readStreamOf(event);
        return mock.call("eventIsDone", [&] { done = event->stream->done >= event->position; });
    }

    static Result elapsed(Event start, Event stop, float& milliseconds) {
        mock.readStreamOf(start);
        mock.readStreamOf(stop);
        return mock.call("elapsed", [&] { milliseconds = static_cast<float>(stop->time() - start->time()); });
    }

    static Result createPool(int, Pool& pool) {
        return mock.call("createPool", [&] { pool = mock.pools ? &mock : nullptr; });
    }

    static Result allocateInOrder(Pool, Stream stream, Index bytes, void*& memory) {
        return mock.call("allocateInOrder", [&] {
            mock.needsLive(stream);
            memory = mock.allocate(bytes);
            mock.memory[memory].ready = false;
            stream->work.emplace_back([first = memory] { mock.memory[first].ready = true; });
        });
    }

    static Result trimPool(Pool) { return mock.call("trimPool"); }

    static Result freeInOrder(Stream stream, void* memory) {
        mock.needsLive(stream);
        return enqueue("freeInOrder", stream, [memory] { mock.free(memory); });
    }

    static Result allocate(DeviceProperties const&, detail::Memory, Index bytes, void*& memory) {
        if (mock.bytesInUse + bytes > mock.capacity)
            return outOfMemory;
        return mock.call("allocate", [&] { memory = mock.allocate(bytes); });
    }

    static Result free(detail::Memory, void* memory) {
        return mock.call("free", [&] { mock.free(memory); });
    }

    static Result copy(Stream stream, void const* from, void* to, Index bytes) {
        return enqueue("copy", stream, [=] {
            mock.use(from);
            mock.use(to);
            std::memcpy(to, from, detail::toSize(bytes));
        });
    }

    static Result copyBox(Stream, detail::BoxCopy const&) { return mock.call("copyBox"); }

    static Result zero(Stream, void*, Index) { return mock.call("zero"); }

    static Result beginCapture(Stream stream) {
        return mock.call("beginCapture", [&] {
            mock.needsLive(stream);
            stream->captured = std::make_shared<MockGraph>();
            stream->capture = ++mock.captures;
        });
    }

    /// As with the vendors, the capture is over even if this fails.
    static Result endCapture(Stream stream, Graph& graph) {
        std::shared_ptr<MockGraph> const captured = std::exchange(stream->captured, {});
        return mock.call("endCapture", [&] {
            graph = captured.get();
            mock.graphs[graph] = captured;
            ++mock.liveObjects;
        });
    }

    static Result launchGraph(Graph graph, Stream stream) {
        return enqueue("launchGraph", stream, [held = mock.graphs.at(graph)] {
            for (auto const& work : held->work)
                work();
        });
    }

    static Result destroyGraph(Graph graph) {
        return mock.call("destroyGraph", [&] {
            mock.graphs.erase(graph);
            --mock.liveObjects;
        });
    }

    // The questions about captures and memory are not counted, and never fail.
    static bool canCapture(Stream) { return true; }
    static Result swapCaptureMode(int&) { return 0; }

    static Result captureOf(Stream stream, Index& capture) {
        capture = stream->captured ? stream->capture : 0;
        return 0;
    }

    static Result reaches(void const* memory, bool& reached) {
        reached = mock.memory.contains(memory);
        return 0;
    }

    static Result callAfterGraph(Stream stream, detail::HostCall* call) {
        return mock.call("callAfterGraph", [&] { stream->captured->callsAtEnd.push_back(call); });
    }

    static Result waitForDevice() {
        return mock.call("waitForDevice", [] {
            for (auto const& stream : mock.streams)
                waitForStream(stream.get());
        });
    }

    static Result load(void const* entry, std::string_view, DeviceProperties const&, Function& function,
                       KernelAttributes& attributes) {
        return mock.call("load", [&] {
            function = static_cast<Function>(entry);
            attributes = mock.attributes;
            mock.queried.push_back(function);
        });
    }

    static Result allowDynamicShared(Function function, Index bytes) {
        return mock.call("allowDynamicShared", [&] {
            mock.allowedDynamicBytes = bytes;
            mock.queried.push_back(function);
        });
    }

    static Result blocksPerMultiprocessor(Function function, int, Index, int& blocks) {
        return mock.call("blocksPerMultiprocessor", [&] {
            blocks = mock.blocksPerMultiprocessor;
            mock.queried.push_back(function);
        });
    }

    static Result launch(Function function, Stream stream, detail::LaunchConfig const& config, void** parameters) {
        return start(function, stream, config, parameters, false);
    }

    static Result launchCooperative(Function function, Stream stream, detail::LaunchConfig const& config,
                                    void** parameters) {
        return start(function, stream, config, parameters, true);
    }

private:
    template <class T>
    static Result create(char const* call, std::vector<std::unique_ptr<T>>& owners, T*& object) {
        return mock.call(call, [&] {
            object = owners.emplace_back(std::make_unique<T>()).get();
            ++mock.liveObjects;
        });
    }

    static Result enqueue(char const* call, Stream stream, std::function<void()> const& work) {
        return mock.call(call, [&] { (stream->captured ? stream->captured->work : stream->work).push_back(work); });
    }

    static Result start(Function function, Stream stream, detail::LaunchConfig const& config, void** parameters,
                        bool cooperative) {
        Result const status = enqueue("launch", stream, function->workOf(parameters));
        if (!failed(status))
            mock.launches.push_back({function, config, cooperative, mock.currentDevice});
        return status;
    }
};

static_assert(detail::Api<Mock> && detail::Pooling<Mock> && detail::SharingStreams<Mock>);

/// A device that has never been opened, and on which no kernel has been loaded.
inline Device<Mock> newMockDevice(DeviceProperties const& properties = Mock::propertiesOf("sm_90"), int index = 0) {
    // Like real devices they live as long as the process.
    static auto* const states = new std::vector<detail::DeviceState*>;
    states->push_back(new detail::DeviceState{detail::apiTable<Mock>(), index, properties});
    return detail::Access::make<Device<Mock>>(states->back());
}

/// One with no pool, and whose `free` is dear, as under ROCm 7.
inline Device<Mock> newCachingMockDevice(Index memoryBytes = Index{1} << 30) {
    mock.pools = false;
    DeviceProperties properties = Mock::propertiesOf("gfx942");
    properties.memoryBytes = memoryBytes;
    properties.traits.freeWaitsForDevice = true;
    return newMockDevice(properties);
}

inline void trimCaches(Device<Mock> const& device) {
    for (detail::Memory const kind : {detail::Memory::device, detail::Memory::pinned})
        if (auto* const cache = detail::BlockCache::of(*detail::Access::stateOf(device), kind))
            cache->trim();
}

/// A fixture that starts a test with a fresh machine.
struct WithMock {
    WithMock() { mock = {}; }
};

} // namespace suri::test

template <class Kernel, class TConfig, class... Args>
struct suri::detail::EntryPoint<suri::test::Mock, Kernel, TConfig, Args...> {
    struct Accessor {};
    using Thread = EntryPoint;

    static void const* address() {
        static test::MockKernel const kernel{workOf};
        return &kernel;
    }

private:
    static std::function<void()> workOf(void** parameters) {
        [[maybe_unused]] void** argument = parameters + 2;
        return [kernel = *static_cast<Kernel const*>(parameters[0]),
                arguments = std::tuple{*static_cast<Args const*>(*argument++)...}] {
            std::apply([&](auto const&... args) { run(kernel, args...); }, arguments);
        };
    }

    static void run([[maybe_unused]] Kernel const& kernel, Args const&... args) {
        (test::mock.use(dataOf(args)), ...);
        if constexpr (requires { kernel.onMock(args...); })
            kernel.onMock(args...);
    }

    template <class T>
    static void const* dataOf([[maybe_unused]] T const& argument) {
        if constexpr (AnyView<T>)
            return argument.data();
        else
            return nullptr;
    }
};
