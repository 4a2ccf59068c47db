// How the algorithms launch their kernels.
#pragma once

#include <suri/algorithm/operands.hpp>
#include <suri/algorithm/policy.hpp>
#include <suri/runtime/queue/alloc.hpp>

namespace suri::detail {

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

/// Calls `function(typedQueue, policy, sequences...)`.
template <class Apis, class TApi, class Function, class... Operands>
void withKernelTypes(char const* algorithm, Queue<TApi> const& queue, Function const& function,
                     Operands const&... operands) {
    detail::withPolicy(algorithm, queue, Apis{}, [&function, &operands...](auto const& typed, auto policy) {
        detail::withSequences(
            [&function, &typed, policy](auto const&... sequences) { function(typed, policy, sequences...); },
            operands...);
    });
}

/// Runs `algorithm(result)` on a buffer of one T, and waits for that.
template <class T, class TApi, class Algorithm>
T awaitResult(Queue<TApi> const& queue, Algorithm const& algorithm) {
    detail::requireLive(Access::stateOf(queue), "return an algorithm's result, rather than leave it in a buffer,");
    auto result = suri::alloc<T>(queue, 1);
    algorithm(result);
    return queue.download(result)[0];
}

/// As many of the `wanted` blocks as fit at once. The launch reports any problem.
template <class TApi, class Kernel, class... Args>
Index residentBlocks(Queue<TApi> const& queue, Index wanted, Kernel const& kernel, Args const&... args) {
    if (wanted <= queue.device().properties().multiprocessors)
        return suri::max(wanted, 1);
    return suri::clamp(suri::plan(queue.device(), WorkDiv{1, Kernel::block}, kernel, args...).maxActiveBlocks, 1,
                       wanted);
}

/// Launches a kernel whose last parameter is a `TLookBack`, with as many blocks as fit at once.
template <class TLookBack, class TApi, class Kernel, class... Args>
void launchOverTiles(Queue<TApi> const& queue, Index tiles, Kernel const& kernel, Args const&... args) {
    static_assert(std::is_trivially_default_constructible_v<typename Kernel::Shared>,
                  "a constructor of Shared would cost each block a barrier: use Storage");
    Index const blocks = detail::residentBlocks(queue, tiles, kernel, args..., TLookBack{nullptr, 1, 1});
    ScratchLease const scratch{Access::stateOf(queue), TLookBack::scratchBytes(tiles)};
    queue.launch(WorkDiv{blocks, Kernel::block}, kernel, args..., TLookBack{scratch.data(), tiles, blocks});
}

} // namespace suri::detail
