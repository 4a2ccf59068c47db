// The one launch path of every API: prepare, validate, submit.
#pragma once

#include <suri/runtime/launch/observed_launch.hpp>
#include <suri/runtime/queue/queue_call.hpp>
#include <suri/runtime/queue/queue_calls.hpp>

namespace suri::detail {

[[gnu::cold, gnu::noinline]] inline void logLaunch(PreparedLaunch const& launch, LaunchPlan const& plan) {
    std::string const text = describe(withStats(launch, launch.division, plan), launch.rank);
    std::fputs(join({"suri: ", launch.name, " on ", launch.device.name, ": ", text, "\n"}).c_str(), stderr);
}

/// Notes the launch's use of its memory and its code, so that they outlive it.
inline void retainResources(QueueState& queue, PreparedLaunch& launch, KernelArguments const& arguments, Index blocks) {
    if (launch.cooperative) {
        queue.requireFullCapture("a cooperative launch", ErrorKind::cooperativeLaunch);
        Allocation& scratch = queue.scratch.forGrid(queue.device, queue.memoryStream, blocks);
        queue.use(scratch);
        launch.setGridScratch(scratch.data());
    }
    if (UnloadableCode* const code = launch.kernel.code) {
        if (queue.recording)
            queue.recording->keepCode(*code);
        else if (!code->uses.contains(*queue.stream))
            code->uses.add(*queue.stream);
    }
    for (int position = 0; position <= arguments.count; ++position) {
        ArgumentInfo const& info = arguments.infos[position];
        if (info.buffer)
            queue.use(*Allocation::of(info.buffer));
        else if (info.bytes > 0)
            useMemoryIn(queue, info.address, info.bytes);
        else if (info.address != nullptr)
            useMemoryIn(queue, static_cast<void const*>(&info.address), wordBytes);
    }
}

inline void launchDivision(QueueRef handle, LoadedKernel& kernel, Division const& division,
                           KernelArguments const& arguments) {
    QueueCall const call{handle, Calls::launchOnly};
    QueueState& queue = *call;
    PreparedLaunch launch{kernel, division, arguments};

    LaunchPlan const plan = launch.validate();
    if (queue.logs) [[unlikely]]
        logLaunch(launch, plan);
    if (plan.problem) [[unlikely]]
        throw Error{*plan.problem};
    if (plan.config.blocks.product() == 0)
        return;

    retainResources(queue, launch, arguments, plan.config.blocks.product());
    std::optional<ShieldedArguments> shielded;
    if (launch.device.simulated) [[unlikely]]
        shielded.emplace(arguments);
    Problem const result = queue.observed ? submitObserved(queue, launch, plan) : submit(queue, launch, plan);
    if (isKernelFault(result)) [[unlikely]]
        queue.deferFault(*result);
    else
        kernel.check(result);
    queue.launched(launch.name);
}

/// Puts the tuner's choice into a tuned `over`.
inline Tuner::Turn applyTuning(LoadedKernel& kernel, Division& over, KernelArguments const& arguments,
                               Tuner::Asker asker) {
    DeviceScope const scope{kernel.device};
    Tuner::Turn const turn = kernel.tuner.turnOf(PreparedLaunch{kernel, over, arguments}, over, asker);
    over.choice = turn.choice;
    over.tuning = turn.trial == Contest::noTrial ? TuningStage::settled : TuningStage::trying;
    return turn;
}

[[gnu::noinline]] inline void launchTuned(QueueRef handle, LoadedKernel& kernel, Division over,
                                          KernelArguments const& arguments) {
    bool const captured = static_cast<bool>(QueueCall(handle, Calls::launchOnly)->recording);
    Tuner::Turn const turn =
        applyTuning(kernel, over, arguments, captured ? Tuner::Asker::capture : Tuner::Asker::launch);
    if (turn.trial == Contest::noTrial)
        return launchDivision(handle, kernel, over, arguments);
    Ref<EventState> const start = recordEvent(handle);
    launchDivision(handle, kernel, over, arguments);
    kernel.tuner.addTrial(turn, start, recordEvent(handle));
}

SURI_DETAIL_RUNTIME void launchKernel(QueueRef handle, LoadedKernel& kernel, Division const& division,
                                      KernelArguments const& arguments) {
    if (division.tuning == TuningStage::none) [[likely]]
        launchDivision(handle, kernel, division, arguments);
    else
        launchTuned(handle, kernel, division, arguments);
}

SURI_DETAIL_RUNTIME Plan<3> planKernel(LoadedKernel& kernel, Division const& given, KernelArguments const& arguments) {
    DeviceScope const scope{kernel.device};
    Division division = given;
    if (division.tuning != TuningStage::none)
        applyTuning(kernel, division, arguments, Tuner::Asker::plan);
    PreparedLaunch launch{kernel, division, arguments};
    return withStats(launch, division, launch.validate());
}

} // namespace suri::detail
