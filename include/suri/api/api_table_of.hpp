// Makes the table of functions from a trait.
#pragma once

#include <suri/api/api_table.hpp>
#include <suri/core/foreign_array.hpp>

SURI_DETAIL_BEGIN_QUICK_TO_COMPILE

namespace suri::detail {

/// The T that a handle holds. As a temporary it can be a call's output: what the call leaves goes back to the handle.
template <class T, class THandle>
class Unwrapped {
    static constexpr unsigned long bytes = sizeof(T); // NOLINT(bugprone-sizeof-expression): T may be a pointer.
    static_assert(bytes <= sizeof(THandle) && TriviallyCopyable<T>);

public:
    SURI_DETAIL_INLINE explicit Unwrapped(THandle& handle) : handle_{handle} {
        __builtin_memcpy(static_cast<void*>(&value_), &handle, bytes);
    }

    Unwrapped(Unwrapped const&) = delete;
    Unwrapped& operator=(Unwrapped const&) = delete;

    SURI_DETAIL_INLINE ~Unwrapped() {
        if constexpr (!isSame<THandle, THandle const>)
            __builtin_memcpy(static_cast<void*>(&handle_), &value_, bytes);
    }

    SURI_DETAIL_INLINE operator T&() { return value_; }

private:
    THandle& handle_;
    T value_;
};

template <Api TApi>
class ApiTableOf final : public ApiTable {
    using ContextOut = Unwrapped<typename TApi::Context, Handle>;
    using StreamOut = Unwrapped<typename TApi::Stream, Handle>;
    using EventOut = Unwrapped<typename TApi::Event, Handle>;
    using GraphOut = Unwrapped<typename TApi::Graph, Handle>;
    using FunctionOut = Unwrapped<typename TApi::Function, FunctionHandle>;
    using Function = Unwrapped<typename TApi::Function, FunctionHandle const>;
    using Stream = typename TApi::Stream;
    using Event = typename TApi::Event;
    using Graph = typename TApi::Graph;

public:
    constexpr ApiTableOf()
        : ApiTable{TApi::name,
                   {Pooling<TApi>, WaitingByEvent<TApi>, Peering<TApi>, SharingStreams<TApi>, MarksGraphs<TApi>,
                    OrdersReplays<TApi>, Simulating<TApi>, HasDefaultStream<TApi>, RunsOnHost<TApi>},
                   TApi::howToCompile} {}

    /// Turns a trait's `Result` into the table's.
    SURI_DETAIL_INLINE static Problem check(typename TApi::Result const& result) {
        if (TApi::failed(result)) [[unlikely]]
            return problemOf(result);
        return {};
    }

    std::string_view streamType() const override { return detail::typeName<typename Pointee<Stream>::Type>(); }
    std::string_view eventType() const override { return detail::typeName<typename Pointee<Event>::Type>(); }

    Problem deviceCount(int& count) const override { return check(TApi::deviceCount(count)); }

    Problem describe(int index, DeviceProperties& properties) const override {
        return check(TApi::describe(index, properties));
    }

    Problem describeSimulated(Target const& target, int multiprocessors, DeviceProperties& properties) const override {
        if constexpr (Simulating<TApi>)
            return check(TApi::describeSimulated(target, multiprocessors, properties));
        else
            return absent(target, multiprocessors, properties);
    }

    Problem deviceContext(int index, Handle& context) const override {
        return check(TApi::deviceContext(index, ContextOut{context}));
    }

    Problem getContext(Handle& context) const override { return check(TApi::getContext(ContextOut{context})); }
    Problem setContext(Handle context) const override { return check(TApi::setContext(ContextOut{context})); }

    Problem createStream(DeviceProperties const& device, Handle& stream) const override {
        return check(TApi::createStream(device, StreamOut{stream}));
    }
    Problem destroyStream(Handle stream) const override { return check(TApi::destroyStream(Stream(stream))); }
    Problem waitForStream(Handle stream) const override { return check(TApi::waitForStream(Stream(stream))); }

    Problem streamWaitForEvent(Handle stream, Handle event) const override {
        return check(TApi::streamWaitForEvent(Stream(stream), Event(event)));
    }

    Problem call(Handle stream, HostCall* call) const override { return check(TApi::call(Stream(stream), call)); }

    bool waitsByEvent() const override {
        if constexpr (WaitingByEvent<TApi>)
            return TApi::waitsByEvent();
        else
            return false;
    }

    Problem createEvent(Handle& event, bool timed) const override {
        return check(TApi::createEvent(EventOut{event}, timed));
    }

    Problem destroyEvent(Handle event) const override { return check(TApi::destroyEvent(Event(event))); }

    Problem record(Handle& event, Handle stream) const override {
        return check(TApi::record(EventOut{event}, Stream(stream)));
    }

    Problem waitForEvent(Handle event) const override { return check(TApi::waitForEvent(Event(event))); }

    Problem eventIsDone(Handle event, bool& done) const override {
        return check(TApi::eventIsDone(Event(event), done));
    }

    Problem elapsed(Handle start, Handle stop, float& milliseconds) const override {
        return check(TApi::elapsed(Event(start), Event(stop), milliseconds));
    }

    Problem allocate(DeviceProperties const& device, Memory kind, Index bytes, void*& memory) const override {
        return check(TApi::allocate(device, kind, bytes, memory));
    }

    Problem free(Memory kind, void* memory) const override { return check(TApi::free(kind, memory)); }

    Problem createPool(int index, Handle& pool) const override {
        if constexpr (Pooling<TApi>)
            return check(TApi::createPool(index, Unwrapped<typename TApi::Pool, Handle>{pool}));
        else
            return absent(index, pool);
    }

    Problem allocateInOrder(Handle pool, Handle stream, Index bytes, void*& memory) const override {
        if constexpr (Pooling<TApi>)
            return check(TApi::allocateInOrder(typename TApi::Pool(pool), Stream(stream), bytes, memory));
        else
            return absent(pool, stream, bytes, memory);
    }

    Problem freeInOrder(Handle stream, void* memory) const override {
        if constexpr (Pooling<TApi>)
            return check(TApi::freeInOrder(Stream(stream), memory));
        else
            return absent(stream, memory);
    }

    Problem trimPool(Handle pool) const override {
        if constexpr (Pooling<TApi>)
            return check(TApi::trimPool(typename TApi::Pool(pool)));
        else
            return absent(pool);
    }

    Problem copy(Handle stream, void const* from, void* to, Index bytes) const override {
        return check(TApi::copy(Stream(stream), from, to, bytes));
    }

    Problem copyBox(Handle stream, BoxCopy const& box) const override {
        return check(TApi::copyBox(Stream(stream), box));
    }

    Problem copyPeer(Handle stream, void const* from, int fromDevice, void* to, int toDevice,
                     Index bytes) const override {
        if constexpr (Peering<TApi>)
            return check(TApi::copyPeer(Stream(stream), from, fromDevice, to, toDevice, bytes));
        else
            return absent(stream, from, fromDevice, to, toDevice, bytes);
    }

    Problem zero(Handle stream, void* memory, Index bytes) const override {
        return check(TApi::zero(Stream(stream), memory, bytes));
    }

    Problem beginCapture(Handle stream) const override { return check(TApi::beginCapture(Stream(stream))); }

    Problem endCapture(Handle stream, Handle& graph) const override {
        return check(TApi::endCapture(Stream(stream), GraphOut{graph}));
    }

    Problem launchGraph(Handle graph, Handle stream) const override {
        return check(TApi::launchGraph(Graph(graph), Stream(stream)));
    }

    Problem destroyGraph(Handle graph) const override { return check(TApi::destroyGraph(Graph(graph))); }

    Problem addMark(Handle stream, Handle event, Handle& mark) const override {
        if constexpr (MarksGraphs<TApi>)
            return check(TApi::addMark(Stream(stream), Event(event), mark));
        else
            return absent(stream, event, mark);
    }

    Problem setMark(Handle graph, Handle mark, Handle event) const override {
        if constexpr (MarksGraphs<TApi>)
            return check(TApi::setMark(Graph(graph), mark, Event(event)));
        else
            return absent(graph, mark, event);
    }

    bool canCapture([[maybe_unused]] Handle stream) const override {
        if constexpr (SharingStreams<TApi>)
            return TApi::canCapture(Stream(stream));
        else
            return false;
    }

    Problem captureOf(Handle stream, Index& capture) const override {
        if constexpr (SharingStreams<TApi>)
            return check(TApi::captureOf(Stream(stream), capture));
        else
            return absent(stream, capture);
    }

    Problem callAfterGraph(Handle stream, HostCall* call) const override {
        if constexpr (SharingStreams<TApi>)
            return check(TApi::callAfterGraph(Stream(stream), call));
        else
            return absent(stream, call);
    }

    Problem swapCaptureMode(int& mode) const override {
        if constexpr (SharingStreams<TApi>)
            return check(TApi::swapCaptureMode(mode));
        else
            return absent(mode);
    }

    Problem waitForDevice() const override {
        if constexpr (SharingStreams<TApi>)
            return check(TApi::waitForDevice());
        else
            return absent();
    }

    Problem reaches(void const* memory, bool& reached) const override {
        if constexpr (SharingStreams<TApi>)
            return check(TApi::reaches(memory, reached));
        else
            return absent(memory, reached);
    }

    Problem load(void const* entry, std::string_view kernel, DeviceProperties const& device, FunctionHandle& function,
                 KernelAttributes& attributes) const override {
        return check(TApi::load(entry, kernel, device, FunctionOut{function}, attributes));
    }

    Problem allowDynamicShared(FunctionHandle const& function, Index bytes) const override {
        return check(TApi::allowDynamicShared(Function{function}, bytes));
    }

    Problem blocksPerMultiprocessor(FunctionHandle const& function, int threads, Index dynamicBytes,
                                    int& blocks) const override {
        return check(TApi::blocksPerMultiprocessor(Function{function}, threads, dynamicBytes, blocks));
    }

    Problem clusterBlocks([[maybe_unused]] FunctionHandle const& function, [[maybe_unused]] int threads,
                          [[maybe_unused]] Index dynamicBytes, int& blocks) const override {
        blocks = 0;
        if constexpr (Clustering<TApi>)
            return check(TApi::clusterBlocks(Function{function}, threads, dynamicBytes, blocks));
        else
            return {};
    }

    bool canLaunchCooperative([[maybe_unused]] FunctionHandle const& function) const override {
        if constexpr (requires { &TApi::canLaunchCooperative; })
            return TApi::canLaunchCooperative(Function{function});
        else
            return true;
    }

    Problem launch(FunctionHandle const& function, Handle stream, LaunchConfig const& config, void** parameters,
                   bool cooperative) const override {
        if (cooperative)
            return check(TApi::launchCooperative(Function{function}, Stream(stream), config, parameters));
        return check(TApi::launch(Function{function}, Stream(stream), config, parameters));
    }

private:
    [[gnu::cold, gnu::noinline]] static Problem problemOf(typename TApi::Result const& result) {
        return TApi::error(result);
    }

    static Problem absent(auto const&...) { __builtin_trap(); }
};

template <class TApi>
ApiTable const& apiTable() {
    static constexpr ApiTableOf<TApi> table;
    return table;
}

} // namespace suri::detail

SURI_DETAIL_END_QUICK_TO_COMPILE
