// The checks and choices that all algorithms make on the host.
#pragma once

#include <suri/algorithm/policy.hpp>
#include <suri/plan/extents.hpp>
#include <suri/runtime/launch/narrowed.hpp>
#include <suri/runtime/queue/alloc.hpp>

namespace suri::detail {

template <Viewable T>
using ElementIn = std::remove_const_t<typename ViewOf<T>::Element>;

template <Viewable Out>
using InitFor = ValueFor<ElementIn<Out>>;

/// A user's compile error lands here, once for any number of containers.
template <bool onDevice>
void requireOnDevice() {
    static_assert(onDevice, "an algorithm takes buffers and views, not containers: use queue.upload(container) first");
}

/// A user's compile error lands here.
template <bool combines>
void requireOperation() {
    static_assert(combines, "an algorithm's operation, which follows init, must take two values and give one of their "
                            "type; the default is +");
}

/// The elements of a buffer or view on one axis, as `Element`: its own type, or that made const.
template <class Element, class Array>
auto flattened(char const* algorithm, Array& array) {
    detail::requireOnDevice<DeviceArray<Array>>();
    auto const view = detail::asView(array);
    if (detail::leastAxis(view.extent()) < 0 || (!view.empty() && !detail::isDense(view)))
        detail::refuse(ErrorKind::invalidArgument,
                       {algorithm, " cannot take the view of ", view.extent(), " with strides ", view.strides(),
                        ": its elements must lie side by side. Copy it to a buffer first."});
    View<Element> const flat{view.data(), view.size()};
    if constexpr (isBufferView<ViewOf<Array>>)
        return Access::make<BufferView<typename ViewOf<Array>::Api, Element>>(flat, Access::stateOf(view));
    else
        return flat;
}

template <class Array>
auto input(char const* algorithm, Array& array) {
    return detail::flattened<ElementIn<Array> const>(algorithm, array);
}

template <class Array>
auto output(char const* algorithm, Array& array) {
    return detail::flattened<ElementIn<Array>>(algorithm, array);
}

template <class In, class Out>
void requireSameExtent(char const* algorithm, In const& in, Out const& out) {
    bool same = in.size() == out.size();
    if constexpr (In::rank == Out::rank)
        same = in.extent() == out.extent();
    if (!same)
        detail::refuse(ErrorKind::invalidArgument, {algorithm, " was given ", in.extent(), " elements to read and ",
                                                    out.extent(), " to write: the extents must match. Use a subview."});
}

enum class InPlace : bool { refused, allowed };

template <class In, class Out>
void requireApart(char const* algorithm, View<In> const& in, View<Out> const& out, InPlace inPlace) {
    auto const read = reinterpret_cast<Index>(in.data());
    auto const written = reinterpret_cast<Index>(out.data());
    bool const meet = !in.empty() && !out.empty() && read < written + out.size() * Index{sizeof(Out)} &&
                      written < read + in.size() * Index{sizeof(In)};
    if (meet && !(inPlace == InPlace::allowed && read == written && sizeof(In) == sizeof(Out)))
        refuse(ErrorKind::invalidArgument,
               {algorithm, "'s output overlaps its input",
                inPlace == InPlace::allowed ? ". They may be the very same elements, or else must be apart." : "."});
}

template <class T>
void requireOneElement(char const* algorithm, View<T> const& result) {
    if (result.size() != 1)
        detail::refuse(ErrorKind::invalidArgument, {algorithm, " leaves one value, and was given ", result.size(),
                                                    " elements for it. Use a subview."});
}

/// Calls `function(typedQueue, policy)`, with the queue's true API among `Apis` and the policy for its device. So each
/// policy's kernels are compiled only for the API that runs them.
template <class TApi, class First, class... Rest, class Function>
void withPolicy(char const* algorithm, Queue<TApi> const& queue, ApiList<First, Rest...>, Function const& function) {
    if constexpr (isSame<TApi, Any>) {
        DeviceState const& device = *Access::stateOf(queue.device());
        if (detail::isOf<First>(device))
            detail::withPolicy(algorithm, Access::make<Queue<First>>(Access::stateOf(queue)), ApiList<First>{},
                               function);
        else if constexpr (sizeof...(Rest) > 0)
            detail::withPolicy(algorithm, queue, ApiList<Rest...>{}, function);
        else
            refuseWithoutCode(algorithm, device);
    } else if constexpr (isSame<TApi, Cuda>) {
        function(queue, detail::policyFor<nvidiaTuning>());
    } else if constexpr (!isSame<TApi, Cpu>) {
        // What sets the families apart is the width of a wave. GCN goes with CDNA.
        if (queue.device().properties().warpWidth == 64)
            function(queue, detail::policyFor<cdnaTuning>());
        else
            function(queue, detail::policyFor<rdnaTuning>());
    } else if (queue.device().properties().simulated) {
        function(queue, detail::policyFor<simulatedTuning>());
    } else {
        function(queue, detail::policyFor<cpuTuning>());
    }
}

/// A user's compile error lands here.
template <class TApi, class Function>
void withPolicy(char const*, Queue<TApi> const&, ApiList<>, Function const&) {
    static_assert(sizeof(Function) == 0,
                  "this file cannot launch on any API: include <suri/suri.hpp>, or compile it with nvcc or hipcc");
}

/// Runs `algorithm(result)` on a buffer of one T, and waits for that.
template <class T, class TApi, class Algorithm>
T awaitResult(Queue<TApi> const& queue, Algorithm const& algorithm) {
    detail::requireLive(Access::stateOf(queue), "return an algorithm's result, rather than leave it in a buffer,");
    auto result = suri::alloc<T>(queue, 1);
    algorithm(result);
    return queue.download(result)[0];
}

/// Launches a kernel whose last parameter is a `TLookBack`, with as many blocks as fit at once.
template <class TLookBack, class TApi, class Kernel, class... Args>
void launchOverTiles(Queue<TApi> const& queue, Index tiles, Kernel const& kernel, Args const&... args) {
    static_assert(std::is_trivially_default_constructible_v<typename Kernel::Shared>,
                  "a constructor of Shared would cost each block a barrier: use Storage");
    Index blocks = tiles;
    if (tiles > queue.device().properties().multiprocessors) {
        // The launch reports any problem.
        auto const one =
            suri::plan(queue.device(), WorkDiv{1, Kernel::block}, kernel, args..., TLookBack{nullptr, 1, 1});
        blocks = suri::clamp(one.maxActiveBlocks, 1, tiles);
    }
    ScratchLease const scratch{Access::stateOf(queue), TLookBack::scratchBytes(tiles)};
    queue.launch(WorkDiv{blocks, Kernel::block}, kernel, args..., TLookBack{scratch.data(), tiles, blocks});
}

} // namespace suri::detail
