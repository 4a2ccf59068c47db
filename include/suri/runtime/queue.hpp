#pragma once

#include <suri/kernel/builtin.hpp>
#include <suri/runtime/copy.hpp>
#include <suri/runtime/graph.hpp>
#include <suri/runtime/host_function.hpp>
#include <suri/runtime/task.hpp>

namespace suri {

/// Runs work on one device, in order. It is thread-safe, and copies are handles to the same queue. When the last one
/// goes it waits for the work, and keeps quiet about errors.
template <class TApi>
class Queue {
public:
    using Api = TApi;

    explicit Queue(Device<TApi> const& device, QueueOptions options = {}) {
        SURI_DETAIL_ON_HOST(state_ = State::make(*detail::Access::stateOf(device), nullptr, options));
    }

    /// Works on a stream of that device which someone else owns, and which must outlive the queue. Null is the
    /// default stream of CUDA and HIP; the other APIs have none, and throw `ErrorKind::invalidArgument`.
    Queue(Device<TApi> const& device, typename TApi::Stream stream, QueueOptions options = {}) {
        SURI_DETAIL_ON_HOST(state_ = State::make(*detail::Access::stateOf(device), adoptable(&stream), options));
    }

    // There is no move, so that no handle is ever empty.
    Queue(Queue const&) = default;
    Queue& operator=(Queue const&) = default;
    ~Queue() = default;

    Device<TApi> device() const { return detail::Access::make<Device<TApi>>(&state_->device); }

    /// The vendor's stream. During a capture it is one that records.
    typename TApi::Stream native() const { return state().stream->native; }

    /// Runs `kernel(acc, args...)` in every thread of a WorkDiv or of `over(extent)`. Throws the `problem` of the
    /// launch's plan, if it has one. A fault of the kernel is thrown by the next wait.
    template <class TDivision, class Kernel, class... Args>
    void launch(TDivision const& division, Kernel const& kernel, Args&&... args) const {
        if constexpr (detail::launchable<TApi, TDivision, Kernel, detail::OperandOf<Args>...>())
            detail::launch(state(), division, kernel, detail::operandOf(args)...);
        else
            detail::explainLaunch<TApi, TDivision, Kernel, detail::OperandOf<Args>...>();
    }

    template <class... Parts>
    void launch(Task<Parts...> const& task) const {
        detail::Access::stateOf(task).apply([this](auto const&... parts) { this->launch(parts...); });
    }

    /// Replays a graph of this device.
    void launch(Graph<TApi> const& graph) const { detail::Access::stateOf(graph)->launch(state()); }

    /// Calls `function()` or `function(queue)`. What it queues here is recorded in the graph and not run: launches,
    /// algorithms, fills, copies between buffers and host functions. What needs a wait or an event is refused with
    /// `ErrorKind::invalidArgument`. Other threads go on using the queue as before.
    template <class Function>
    Graph<TApi> capture(Function&& function) const {
        Queue queue = *this;
        auto const record = [&function, &queue] {
            static_cast<void>(queue);
            if constexpr (std::is_invocable_v<Function&>)
                function();
            else
                function(queue);
        };
        return detail::Access::make<Graph<TApi>>(detail::GraphState<TApi>::capture(state(), record));
    }

    /// Calls `function(index)` once for each index of `extent`: an Index for a number, a Vec for a Vec. The queue
    /// cannot see the buffers whose views a lambda captures, so they must be its own, or outlive the work.
    template <detail::Extent TExtent, class Function>
    void forEach(TExtent const& extent, Function const& function) const {
        launch(over(extent), detail::ForEach{}, detail::Either<detail::isVec<TExtent>, TExtent, Index>(extent),
               function);
    }

    /// Copies between buffers, views and contiguous ranges of one extent, or of one size if either is flat.
    /// Between this device's buffers it is asynchronous; memory that is not a buffer's is done with when it returns.
    /// If a buffer is of another device or API, the copy follows the work so far of each queue that has allocated or
    /// used either buffer, and precedes that queue's later work.
    /// Throws `ErrorKind::invalidArgument` if the extents differ or the two overlap.
    template <class From, class To>
    void copy(From&& from, To&& to) const {
        if constexpr (detail::copyable<true, From, To>())
            SURI_DETAIL_ON_HOST(detail::copy(state(), detail::asView(from), detail::asView(to)));
        else
            detail::copyable<false, From, To>();
    }

    /// Sets every element of a buffer or view. `FileGpu` keeps the files of different compilers apart.
    template <detail::Viewable Target, class FileGpu = detail::FileGpu>
    void fill(Target&& target, typename detail::ViewOf<Target>::Element const& value) const {
        static_assert(detail::DeviceArray<Target>, "fill takes a buffer or a view");
        static_assert(detail::Writable<Target> || !detail::DeviceArray<Target>, "the target of a fill is const");
        if constexpr (detail::DeviceArray<Target> && detail::Writable<Target>) {
            auto const view = detail::asView(target);
            if constexpr (detail::OneOf<TApi, FileGpu, Cpu>)
                launch(over(view.extent()), detail::Fill{}, view, value);
            else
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
        auto buffer = detail::makeBuffer<T>(state_->stream, detail::Memory::device, extent);
        copy(from, buffer);
        return buffer;
    }

    /// Waits, and gives the elements of a buffer or view in row-major order.
    template <detail::Viewable From>
    auto download(From&& from) const {
        state().requireLive("download");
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
    Event<TApi> record() const {
        state().requireLive("record an event");
        detail::DeviceScope const scope{state_->device};
        auto event = detail::EventState<TApi>::record(state_->device, native(), true);
        event->fault = state_->stream->keptFault();
        return detail::Access::make<Event<TApi>>(std::move(event));
    }

    /// Holds later work of this queue back until `event` is done.
    void waitFor(Event<TApi> const& event) const {
        state().requireLive("wait for an event");
        detail::DeviceScope const scope{state_->device};
        state_->device.check(TApi::streamWaitForEvent(native(), event.native()), "wait for an event");
        state_->queued();
    }

    /// The same for an event of another API. No vendor can wait for another, so the caller does: this returns once
    /// `event` is done, and throws as its `wait` does.
    template <class OtherApi>
    void waitFor(Event<OtherApi> const& event) const {
        state().requireLive("wait for an event");
        event.wait();
        state_->queued();
    }

    /// Calls `function()` on some host thread, after the work before it and before the work after it. It may drop
    /// buffers and queues, but must not use a queue or call the vendor. What it throws comes out of the next wait.
    /// After a kernel's fault it may never run.
    template <class Function>
    void call(Function function) const {
        detail::callOnHost(state(), std::move(function));
        detail::Releasable::releasePostponed();
        state().queued();
    }

    /// Returns once all work queued so far has ended. Throws the first error of that work.
    void wait() const { SURI_DETAIL_ON_HOST(state().wait()); }

    friend bool operator==(Queue const&, Queue const&) = default;

private:
    friend detail::Access;
    using State = detail::QueueState<TApi>;

    static typename TApi::Stream const* adoptable(typename TApi::Stream const* stream) {
        if (!detail::OneOf<TApi, Cuda, Hip> && *stream == nullptr)
            detail::refuse(ErrorKind::invalidArgument,
                           {"cannot make a queue on a null stream: ", TApi::name, " has no default stream."});
        return stream;
    }

    State& state() const { return state_->current(); }

    template <class From, class T>
    void fetch(From& from, View<T> const& to) const {
        copy(from, to);
        if (to.empty())
            wait();
    }

    /// For a file that has no kernels for the API.
    template <class TView, class T>
    void fillByCopy(TView const& view, T const& value) const {
        // Wrapped, since a std::vector<bool> is not contiguous.
        struct Element {
            T value;
        };
        std::vector<Element> const values(static_cast<std::size_t>(suri::max(view.size(), 0)), Element{value});
        copy(View{reinterpret_cast<T const*>(values.data()), values.size()}, view);
    }

    detail::Ref<State> state_;
};

} // namespace suri
