// A launch that the profilers or the report see.
#pragma once

#include <suri/runtime/launch/prepared_launch.hpp>
#include <suri/runtime/queue/queue_state.hpp>

namespace suri::detail {

inline Problem submit(QueueState& queue, PreparedLaunch& launch, LaunchPlan const& plan) {
    return queue.device.api.launch(launch.function(plan), queue.stream->native, plan.config, launch.parameters(plan),
                                   launch.cooperative);
}

[[gnu::cold]] inline LaunchRecord recordOf(Report& report, PreparedLaunch const& launch, LaunchConfig const& config) {
    LoadedKernel& kernel = launch.kernel;
    if (kernel.stats == nullptr)
        kernel.stats =
            &report.kernels.statsOf(rowOf(kernel.label, kernel.device, &kernel), placeIn(report, kernel.device));
    LaunchRecord record{.stats = kernel.stats,
                        .config = config,
                        .rank = launch.rank,
                        .cooperative = launch.cooperative,
                        .tuned = launch.division.tuning == TuningStage::settled};
    if (launch.attributes.registers > 0 || launch.device.simulated) {
        Occupancy const fit =
            occupancy(launch.device, launch.attributes, config.threads.product(), config.dynamicSharedBytes);
        record.blocksPerMultiprocessor = fit.blocksPerMultiprocessor;
        record.occupancy = fit.fraction;
    }
    return record;
}

/// Into a capture, whose replays will report it.
[[gnu::cold]] inline Problem submitRecorded(QueueState& recorder, PreparedLaunch& launch, LaunchPlan const& plan,
                                            LaunchRecord record) {
    if (recorder.isForeignRecorder()) {
        record.stats->capturedByOthers = true;
        return submit(recorder, launch, plan);
    }
    Ref<GraphTimer>& timer = recorder.recording->timer;
    if (!timer)
        timer = Ref{new GraphTimer{recorder.device}};
    record.inGraph = true;
    GraphTimer::Mark const before = timer->addMark(recorder.stream->native);
    Problem result = submit(recorder, launch, plan);
    if (!result)
        timer->addLaunch(record, before, timer->addMark(recorder.stream->native));
    return result;
}

[[gnu::cold, gnu::noinline]] inline Problem submitObserved(QueueState& queue, PreparedLaunch& launch,
                                                           LaunchPlan const& plan) {
    if (queue.recording) {
        DeviceScope const scope{queue.device};
        return submitRecorded(queue, launch, plan, recordOf(*Report::ifStarted(), launch, plan.config));
    }
    Marker const marker{launch.name};
    if (!queue.timer)
        return submit(queue, launch, plan);
    DeviceScope const scope{queue.device};
    auto const order = queue.timer->start(recordOf(queue.timer->report, launch, plan.config));
    Problem result = submit(queue, launch, plan);
    queue.timer->stop(result);
    return result;
}

} // namespace suri::detail
