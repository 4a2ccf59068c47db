#pragma once

#include <suri/kernel/builtin.hpp>
#include <suri/runtime/device/dispatch.hpp>
#include <suri/runtime/launch/task.hpp>
#include <suri/runtime/memory/copy.hpp>
#include <suri/runtime/queue/event.hpp>
#include <suri/runtime/queue/graph.hpp>
#include <suri/runtime/queue/host_function.hpp>

namespace suri {

struct QueueOptions {
    bool blocking = false; ///< Whether every call waits for its work.
};

/// Runs work on one device, in order. It is thread-safe, and copies are handles to the same queue. When the last one
/// goes it waits for the work: on an adopted stream only if that uses buffers or calls host functions. An error that no
/// wait throws is printed.
///
/// A `Queue<Any>` compiles each launch for the APIs of the file that holds it. The last template parameter of the
/// functions that launch names those, and keeps the files of different compilers apart.
template <class TApi>
class Queue {
public:
    using Api = TApi;

    /// On `Device<Any>{}`: the device that SURI_DEVICE names, or else the best.
    template <class Later = void, class Apis = detail::FileApis<Later>>
        requires detail::isSame<TApi, Any>
    Queue(QueueOptions options = {})
        : state_{detail::makeQueue(detail::chooseDevice(detail::TablesOf{Apis{}, true}), nullptr, options.blocking)} {}

    explicit Queue(Device<TApi> const& device, QueueOptions options = {})
        : state_{detail::makeQueue(*detail::Access::stateOf(device), nullptr, options.blocking)} {}

    /// Works on a stream of that device which someone else owns, and which must outlive the queue. Null is the
    /// default stream of CUDA and HIP; the other APIs have none, and throw `ErrorKind::invalidArgument`.
    Queue(Device<TApi> const& device, typename TApi::Stream stream, QueueOptions options = {}) {
        detail::DeviceState& state = *detail::Access::stateOf(device);
        detail::Handle handle = stream;
        if constexpr (detail::isSame<TApi, Any>)
            handle = stream.as(detail::apiOf(state).streamType());
        state_ = detail::makeQueue(state, &handle, options.blocking);
    }

    template <detail::ErasesTo<TApi> Typed>
    Queue(Queue<Typed> const& typed) : state_{detail::Access::stateOf(typed)} {}

    // There is no move, so that no handle is ever empty.
    Queue(Queue const&) = default;
    Queue& operator=(Queue const&) = default;
    ~Queue() = default;

    Device<TApi> device() const { return detail::Access::make<Device<TApi>>(detail::deviceOf(state_.object)); }

    /// The vendor's stream. That of a `Queue<Any>` converts to a
    /// `cudaStream_t` or `hipStream_t`, and throws `ErrorKind::invalidArgument` if the queue is of another API.
    typename TApi::Stream native() const {
        if constexpr (detail::isSame<TApi, Any>)
            return {detail::nativeStream(state_), detail::apiOf(*detail::deviceOf(state_.object)).streamType()};
        else
            return static_cast<typename TApi::Stream>(detail::nativeStream(state_));
    }

    /// Runs `kernel(acc, args...)` in every thread of a WorkDiv or of `over(extent)`. Throws the `problem` of the
    /// launch's plan, if it has one. A fault of the kernel is thrown by the next wait.
    template <class TDivision, class Kernel, class... Args, class Apis = detail::LaunchApis<TApi, Kernel>>
    void launch(TDivision const& division, Kernel const& kernel, Args&&... args) const {
        if constexpr (detail::launchable<TApi, Apis, TDivision, Kernel, detail::OperandOf<Args>...>())
            detail::launchCall<Apis>(state_, division, kernel, detail::operandOf(args)...);
        else
            detail::explainLaunch<TApi, Apis, TDivision, Kernel, detail::OperandOf<Args>...>();
    }

    template <class... Parts, class = detail::LaunchApis<TApi, Task<Parts...>>>
    void launch(Task<Parts...> const& task) const {
        detail::Access::stateOf(task).apply([this](auto const&... parts) { this->launch(parts...); });
    }

    /// Replays a graph of this device.
    void launch(Graph<TApi> const& graph) const { detail::launchGraph(state_, detail::Access::stateOf(graph)); }

    template <detail::Compatible<TApi> Other>
    void launch(Graph<Other> const& graph) const {
        detail::launchGraph(state_, detail::Access::stateOf(graph));
    }

    /// Calls `function()` or `function(queue)`. What it queues here is recorded in the graph and not run: launches,
    /// algorithms, fills, copies between buffers and host functions. What needs a wait or an event is refused with
    /// `ErrorKind::invalidArgument`. So is what a library queues on `native()`.
    /// Other threads go on using the queue as before.
    template <class Function>
    Graph<TApi> capture(Function&& function) const {
        detail::Capture capture{state_};
        if constexpr (std::is_invocable_v<Function&>) {
            function();
        } else {
            Queue queue = *this;
            function(queue);
        }
        return detail::Access::make<Graph<TApi>>(capture.end());
    }

    /// Calls `function(index)` once for each index of an extent or a Box: an Index for numbers, a Vec for Vecs.
    /// A report names a lambda after the file and line of `caller`.
    template <detail::IndexSpace TExtent, class Function, class = detail::LaunchApis<TApi, Function>>
    void forEach(TExtent const& extent, Function const& function, detail::SourceLine caller = {}) const {
        detail::FirstCallWith<Function>::call.note(caller);
        auto const division = suri::over(extent);
        if constexpr (decltype(division)::rank == 1)
            detail::requireIndicesFit<Function>(detail::originOf(extent), division.extent);
        launch(division, detail::ForEach{}, detail::Widened<TExtent>(extent), function);
    }

    /// Copies between buffers, views and contiguous ranges of one extent, or of one size if either is flat.
    /// Between this device's buffers it is asynchronous; memory that is not a buffer's is done with when it returns.
    /// If a buffer is of another device or API, the copy follows the work so far of each queue that has allocated or
    /// used either buffer, and precedes that queue's later work.
    /// Throws `ErrorKind::invalidArgument` if the extents differ or the two overlap.
    template <class From, class To, class Apis = detail::FileApis<From>>
    void copy(From&& from, To&& to) const {
        if constexpr (detail::copyable<true, From, To>())
            copyViews(Apis{}, detail::asView(from), detail::asView(to));
        else
            detail::copyable<false, From, To>();
    }

    /// Sets every element of a buffer or view to a value that they can hold. A file that has no code for the device
    /// copies from the host.
    template <detail::Viewable Target, class Apis = detail::FileApis<Target>>
    void fill(Target&& target,
              detail::ValueFor<std::remove_const_t<typename detail::ViewOf<Target>::Element>> const& given) const {
        static_assert(detail::DeviceArray<Target>, "fill takes a buffer or a view");
        static_assert(detail::Writable<Target> || !detail::DeviceArray<Target>, "the target of a fill is const");
        if constexpr (detail::DeviceArray<Target> && detail::Writable<Target>) {
            auto const view = detail::asView(target);
            typename detail::ViewOf<Target>::Element const& value = given;
            if constexpr (mayLaunch(Apis{}))
                if (canLaunch(Apis{}))
                    return launch(suri::over(view.extent()), detail::Fill{}, view, value);
            if constexpr (!mayLaunch(Apis{}) || detail::isSame<TApi, Any>)
                fillByCopy(view, value);
        }
    }

    /// A new buffer with the elements and the extent of a contiguous range or a view.
    template <detail::Viewable From>
    auto upload(From&& from) const {
        return upload(from, detail::asView(from).extent());
    }

    /// The same for a flat range that holds the rows of `extent` one after another.
    template <detail::Viewable From, int N>
    auto upload(From&& from, Vec<N> const& extent) const {
        using T = std::remove_const_t<typename detail::ViewOf<From>::Element>;
        auto buffer = detail::makeBuffer<TApi, T>(state_, detail::Memory::device, extent);
        copy(from, buffer);
        return buffer;
    }

    /// Waits, and gives the elements of a buffer or view in row-major order.
    template <detail::Viewable From>
    auto download(From&& from) const {
        detail::requireLive(state_, "download");
        using T = std::remove_const_t<typename detail::ViewOf<From>::Element>;
        auto const size = static_cast<std::size_t>(suri::max(detail::asView(from).size(), 0));
        if constexpr (std::is_same_v<T, bool> || !std::is_default_constructible_v<T>) {
            // A std::vector of these cannot be copied into.
            std::vector<detail::Storage<T>> bytes(size);
            View<T> const elements{reinterpret_cast<T*>(bytes.data()), size};
            fetch(from, elements);
            return std::vector<T>(elements.begin(), elements.end());
        } else {
            std::vector<T> result(size);
            fetch(from, View{result});
            return result;
        }
    }

    /// An event that is done once all work queued so far is.
    Event<TApi> record() const { return detail::Access::make<Event<TApi>>(detail::recordEvent(state_)); }

    /// Holds later work of this queue back until `event` is done. No vendor can wait for another, so for an event of
    /// another API the caller does: this then returns once `event` is done, and throws as its `wait` does.
    void waitFor(Event<TApi> const& event) const { waitFor<TApi>(event); }

    template <class OtherApi>
    void waitFor(Event<OtherApi> const& event) const {
        detail::queueWaitForEvent(state_, detail::Access::stateOf(event));
    }

    /// Calls `function()` on some host thread, after the work before it and before the work after it. It may drop
    /// buffers and queues, but must not use a queue or call the vendor. What it throws comes out of the next wait.
    /// After a kernel's fault it is skipped.
    template <class Function>
    void call(Function function) const {
        detail::callOnHost(state_, new detail::HostFunctionOf<Function>{std::move(function)});
    }

    /// Returns once all work queued so far has ended. Throws the first error of that work.
    void wait() const { detail::waitForQueue(state_); }

    friend bool operator==(Queue const&, Queue const&) = default;

private:
    friend detail::Access;
    Queue(detail::Access, detail::QueueRef state) : state_{state} {}

    /// Whether a file with these APIs can launch on some queue of this type, and on this one.
    template <class... Apis>
    static constexpr bool mayLaunch(detail::ApiList<Apis...>) {
        return (detail::Compatible<Apis, TApi> || ...);
    }

    template <class... Apis>
    bool canLaunch(detail::ApiList<Apis...>) const {
        return !detail::isSame<TApi, Any> || (detail::isOf<Apis>(*detail::deviceOf(state_.object)) || ...);
    }

    /// A vendor's copy is slow where the last axis has a stride, so a kernel does that if it can.
    template <class Apis, class From, class To>
    void copyViews(Apis, From const& from, To const& to) const {
        if constexpr ((detail::AnyStridedView<From> || detail::AnyStridedView<To>) && mayLaunch(Apis{}) &&
                      detail::BufferViewFor<From, TApi> && detail::BufferViewFor<To, TApi>) {
            if (canLaunch(Apis{}) && detail::isCopyOnDevice(state_, detail::erased(from), detail::erased(to))) {
                auto const extent = detail::withMostAxes(from.extent(), to.extent());
                return launch(suri::over(extent), detail::Copy{}, extent, from, to);
            }
        }
        detail::copyViews(state_, detail::erased(from), detail::erased(to));
    }

    template <class From, class T>
    void fetch(From& from, View<T> const& to) const {
        copy(from, to);
        if (to.empty())
            wait();
    }

    template <class TView, class T>
    void fillByCopy(TView const& view, T const& value) const {
        // Wrapped, since a std::vector<bool> is not contiguous.
        struct Element {
            T value;
        };
        std::vector<Element> const values(static_cast<std::size_t>(suri::max(view.size(), 0)), Element{value});
        copy(View{reinterpret_cast<T const*>(values.data()), values.size()}, view);
    }

    detail::Ref<detail::QueueState> state_;
};

Queue() -> Queue<Any>;
Queue(QueueOptions) -> Queue<Any>;

using AnyQueue = Queue<Any>;

} // namespace suri
