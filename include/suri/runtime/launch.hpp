// The one launch path of every API: plan, then throw or go.
#pragma once

#include <suri/kernel/shared_types.hpp>
#include <suri/plan/plan.hpp>
#include <suri/runtime/arguments.hpp>
#include <suri/runtime/compiled_kernel.hpp>
#include <suri/runtime/submit.hpp>

namespace suri::detail {

[[gnu::cold]] inline Problem foreignBuffer(Subject const& subject, int position, char const* api, int owner, int own) {
    return cannotLaunch(subject, ErrorKind::invalidArgument,
                        {"argument ", position, " is a buffer of ", api, ":", owner, ", and the queue is of ", api, ":",
                         own, ". Copy it to this device."});
}

/// Refuses a buffer that the device cannot reach.
template <class TApi, class Operand>
void checkOperand([[maybe_unused]] Subject const& subject, [[maybe_unused]] DeviceState<TApi> const& device,
                  [[maybe_unused]] Operand const& operand, [[maybe_unused]] int position,
                  [[maybe_unused]] Problem& problem) {
    if constexpr (isBufferView<Operand>) {
        Allocation<TApi> const* allocation = Access::stateOf(operand);
        if (allocation != nullptr && allocation->device().index != device.index &&
            allocation->kind() == Memory::device && !problem)
            problem = foreignBuffer(subject, position, TApi::name, allocation->device().index, device.index);
    }
}

/// `outline`, or its last answer. Without dynamic shared memory nothing but the division and the device can change
/// that.
template <class Kernel, int rank, class TApi, class TDivision>
Outline rememberedOutline(LoadedKernel<TApi> const& loaded, Subject const& subject, TDivision const& division) {
    struct Memo {
        void const* loaded = nullptr;
        Index serial = 0;
        TDivision division;
        Shape shape;
        Demand demand{};
    };
    thread_local Memo last;
    if (last.loaded == &loaded && last.serial == loaded.serial && last.division == division)
        return {last.shape, last.demand, {}};
    Outline result = outline<rank>(subject, division);
    if (!result.problem)
        last = {&loaded, loaded.serial, division, result.shape, result.demand};
    return result;
}

/// Most launches repeat the one before, or differ from it only in their number of items. Planning those again would
/// take a tenth of a microsecond.
template <class Kernel, int rank, class TApi, class TDivision>
Outline outlineAgain(LoadedKernel<TApi> const& loaded, Subject const& subject, TDivision const& division) {
    if constexpr (rank == 1 && isSame<TDivision, Over<1>>) {
        bool const plain = !division.hinted && division.extent[0] > 0;
        Outline result = rememberedOutline<Kernel, rank>(loaded, subject, plain ? over(maxIndex) : division);
        if (plain)
            cutDown(result, division.extent[0]);
        return result;
    } else {
        return rememberedOutline<Kernel, rank>(loaded, subject, division);
    }
}

/// A planned launch, valid or not, whose kernel and arguments are no longer of any type.
template <class TApi, int rank>
struct Prepared {
    LoadedKernel<TApi>& loaded;
    Subject const& subject;
    Outline const& planned;
    void const** parameters;
    unsigned char** gridScratch; ///< In the Config of a cooperative kernel.

    Plan<rank> plan() const { return complete<rank>(subject, planned); }

    /// Code that came with the program outlives all work.
    void useCode(QueueState<TApi>&) const {}
};

/// Plans a launch with the device current, and returns `action(prepared)`. <suri/rtc.hpp> adds an overload.
template <class TApi, class Action, class TDivision, class Kernel, class... Operands>
    requires(!RunTimeKernel<Kernel>)
auto withOutline(DeviceState<TApi>& device, Action const& action, TDivision const& division, Kernel const& kernel,
                 Operands const&... operands) {
    constexpr int rank = launchRankOf<Kernel, TDivision>;
    using TConfig = ConfigOf<TApi, Kernel, rank, ParameterOf<Operands>...>;

    DeviceScope const scope{device};
    auto& loaded = Compiled<TApi, Kernel, TConfig, ParameterOf<Operands>...>::on(device);
    TConfig config{};
    // Validation calls this last, for the block that is launched, which leaves `config` right for it.
    auto const sharedBytes = [&kernel, &config, &operands...](Vec<3> const& threads) {
        return layOutArrays<Kernel>(
            arraysOf(kernel, trailingAxes<rank>(threads), static_cast<ParameterOf<Operands> const&>(operands)...),
            config);
    };
    Vec<3> fixedBlock;
    if constexpr (HasBlock<Kernel>)
        fixedBlock = reshape<3>(fixedBlockOf<Kernel>());
    Subject const subject = loaded.subject(rank, Cooperative<Kernel>, fixedBlock, sharedBytes);

    Outline planned =
        TConfig::count > 0 ? outline<rank>(subject, division) : outlineAgain<Kernel, rank>(loaded, subject, division);
    [[maybe_unused]] int position = 0;
    (checkOperand(subject, device, operands, ++position, planned.problem), ...);

    void const* parameters[] = {__builtin_addressof(kernel), &config,
                                __builtin_addressof(static_cast<ParameterOf<Operands> const&>(operands))...};
    unsigned char** gridScratch = nullptr;
    if constexpr (Cooperative<Kernel>)
        gridScratch = &config.gridScratch;
    return action(Prepared<TApi, rank>{loaded, subject, planned, parameters, gridScratch});
}

template <class TApi, class TDivision, class Kernel, class... Operands>
auto planLaunch(DeviceState<TApi>& device, TDivision const& division, Kernel const& kernel,
                Operands const&... operands) {
    try {
        return withOutline(device, [](auto const& prepared) { return prepared.plan(); }, division, kernel, operands...);
    } catch (Error const& error) {
        Plan<launchRankOf<Kernel, TDivision>> unloaded;
        unloaded.problem = error;
        return unloaded;
    }
}

/// Throws the problem of a launch, or says whether it has any blocks to run.
template <class TApi, class TPrepared>
bool admit(QueueState<TApi>& queue, TPrepared const& prepared) {
    if (queue.logs) [[unlikely]]
        logLaunch(prepared.subject, prepared.planned);
    if (prepared.planned.problem) [[unlikely]]
        throw Error{*prepared.planned.problem};
    return leastAxis(prepared.planned.shape.blocks) != 0;
}

template <class TApi, class TDivision, class Kernel, class... Operands>
void launch(QueueState<TApi>& queue, TDivision const& division, Kernel const& kernel, Operands const&... operands) {
    auto const go = [&queue, &operands...](auto const& prepared) {
        if (!admit(queue, prepared))
            return;
        if constexpr (Cooperative<Kernel> || RunTimeKernel<Kernel>)
            if (prepared.subject.cooperative) {
                queue.requireFullCapture("a cooperative launch", ErrorKind::cooperativeLaunch);
                *prepared.gridScratch = queue.gridScratch();
            }
        prepared.useCode(queue);
        (queue.use(operands), ...);
        submit(queue, prepared.loaded, prepared.subject, prepared.planned.shape,
               const_cast<void**>(prepared.parameters));
    };
    withOutline(queue.device, go, division, kernel, operands...);
}

} // namespace suri::detail
