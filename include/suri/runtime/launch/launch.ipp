// The one launch path of every API: prepare, validate, submit.
#pragma once

#include <suri/runtime/launch/prepared_launch.hpp>
#include <suri/runtime/queue/queue_call.hpp>

namespace suri::detail {

[[gnu::cold, gnu::noinline]] inline void logLaunch(PreparedLaunch const& launch, LaunchPlan const& plan) {
    std::string const text = describe(withStats(launch, launch.division, plan), launch.rank);
    std::fputs(join({"suri: ", launch.name, " on ", launch.device.name, ": ", text, "\n"}).c_str(), stderr);
}

/// Notes the launch's use of its memory and its code, so that they outlive it.
inline void retainResources(QueueState& queue, PreparedLaunch& launch, KernelArguments const& arguments) {
    if (launch.cooperative) {
        queue.requireFullCapture("a cooperative launch", ErrorKind::cooperativeLaunch);
        Allocation& scratch = queue.scratch.forGrid(queue.device, queue.memoryStream);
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

inline Problem submit(QueueState& queue, PreparedLaunch const& launch, LaunchConfig const& config, void** parameters) {
    return queue.device.api.launch(launch.kernel.function, queue.stream->native, config, parameters,
                                   launch.cooperative);
}

/// A launch in the report's timeline. `index` is its kernel's.
[[gnu::cold]] inline Json timelineEvent(KernelInfo const& kernel, LaunchConfig const& config, int index) {
    Occupancy const fit =
        occupancy(kernel.device, kernel.attributes, config.threads.product(), config.dynamicSharedBytes);
    bool const known = kernel.attributes.registers > 0 || kernel.device.simulated;
    Json const arguments =
        Json::object({{"kernel", index},
                      {"blocks", Json::axes(config.blocks, kernel.rank)},
                      {"threads", Json::axes(config.threads, kernel.rank)},
                      {"dynamicSharedBytes", config.dynamicSharedBytes},
                      {"blocksPerMultiprocessor", known ? Json{fit.blocksPerMultiprocessor} : Json{}},
                      {"occupancy", known ? Json::decimal(static_cast<Index>(fit.fraction * 1e6), 6) : Json{}},
                      {"cooperative", kernel.cooperative}});
    return Json::object({{"cat", "kernel"}, {"name", kernel.name}, {"args", arguments}});
}

/// `submit`, where the profilers and the report see it.
[[gnu::cold, gnu::noinline]] inline Problem submitObserved(QueueState& queue, PreparedLaunch const& launch,
                                                           LaunchConfig const& config, void** parameters) {
    Marker const marker{launch.name};
    if (!queue.timer)
        return submit(queue, launch, config, parameters);
    DeviceScope const scope{queue.device};
    LaunchTimer& timer = *queue.timer;
    LoadedKernel& kernel = launch.kernel;
    if (kernel.stats == nullptr)
        kernel.stats =
            &timer.report.kernels.statsOf(rowOf(kernel.label, kernel.device, &kernel), timer.deviceInReport());
    KernelStats& stats = *kernel.stats;
    std::optional<Json> event;
    if (timer.report.timeline.admitsLaunch())
        event = timelineEvent(launch, config, stats.index);
    auto timing = timer.start(stats, std::move(event));
    Problem result = submit(queue, launch, config, parameters);
    timer.stop(timing, result);
    return result;
}

SURI_DETAIL_RUNTIME void launchKernel(QueueRef handle, LoadedKernel& kernel, Division const& division,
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

    retainResources(queue, launch, arguments);
    std::optional<ShieldedArguments> shielded;
    if (launch.device.simulated) [[unlikely]]
        shielded.emplace(arguments);
    auto** const parameters = const_cast<void**>(arguments.parameters);
    Problem const result = queue.observed ? submitObserved(queue, launch, plan.config, parameters)
                                          : submit(queue, launch, plan.config, parameters);
    if (isKernelFault(result)) [[unlikely]]
        queue.deferFault(*result);
    else
        kernel.check(result);
    queue.launched(launch.name);
}

SURI_DETAIL_RUNTIME Plan<3> planKernel(LoadedKernel& kernel, Division const& division,
                                       KernelArguments const& arguments) {
    DeviceScope const scope{kernel.device};
    PreparedLaunch const launch{kernel, division, arguments};
    return withStats(launch, division, launch.validate());
}

} // namespace suri::detail
