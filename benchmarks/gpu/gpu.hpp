// What the GPU benchmarks share. Suri and the baselines use one stream and the same buffers.
#pragma once

#include "harness.hpp"
#include "vendor.hpp"

#include <memory>
#include <stdexcept>

namespace bench {

template <class T, int N = 1>
using Buffer = suri::Buffer<Gpu, T, N>;

inline suri::Queue<Gpu> const& queue() {
    static suri::Queue const shared{suri::Device<Gpu>{}};
    return shared;
}

inline VENDOR(Stream_t) stream() {
    return queue().native();
}

inline int multiprocessors() {
    return queue().device().properties().multiprocessors;
}

inline void checkStatus(VENDOR(Error_t) status) {
    if (status != VENDOR(Success))
        throw std::runtime_error{VENDOR(GetErrorString)(status)};
}

inline void requireCooperativeLaunch() {
    if (!queue().device().properties().cooperativeLaunch)
        throw LeftOut{"the device has no cooperative launch"};
}

/// The device's time for one `job`, as the mean of `repeats` in a row.
inline std::function<double()> deviceTimer(int repeats, std::function<void()> job) {
    return [repeats = sized(repeats, 1), job = std::move(job)] {
        job(); // Keeps the device busy while the first timed one is being queued.
        auto const start = queue().record();
        for (int i = 0; i < repeats; ++i)
            job();
        double const seconds = queue().record().secondsSince(start);
        checkStatus(VENDOR(GetLastError)());
        return seconds / repeats;
    };
}

using GraphExec = std::shared_ptr<std::remove_pointer_t<VENDOR(GraphExec_t)>>;

/// What `job` queues on the stream, by Suri or not.
inline GraphExec captureGraph(std::function<void()> const& job) {
    checkStatus(VENDOR(StreamBeginCapture)(stream(), VENDOR(StreamCaptureModeThreadLocal)));
    job();
    VENDOR(Graph_t) graph = nullptr;
    checkStatus(VENDOR(StreamEndCapture)(stream(), &graph));
    VENDOR(GraphExec_t) executable = nullptr;
    checkStatus(VENDOR(GraphInstantiateWithFlags)(&executable, graph, 0));
    checkStatus(VENDOR(GraphDestroy)(graph));
    return {executable, [](auto* spent) { static_cast<void>(VENDOR(GraphExecDestroy)(spent)); }};
}

/// As `deviceTimer`, with the repeats in a graph, so that the host's time to launch them is out of the figure.
inline std::function<double()> graphTimer(int repeats, std::function<void()> const& job) {
    int const count = sized(repeats, 1);
    job(); // Loads the kernels.
    GraphExec const graph = captureGraph([count, &job] {
        for (int i = 0; i < count; ++i)
            job();
    });
    return [count, timer = deviceTimer(1, [graph] { checkStatus(VENDOR(GraphLaunch)(graph.get(), stream())); })] {
        return timer() / count;
    };
}

/// Enough that the start of a graph hardly counts.
inline int repeatsFor(suri::Index items) {
    return static_cast<int>(suri::clamp(200'000'000 / items, 3, 100));
}

/// A variant that is timed on the device. `check` is given the job to run.
template <class Check>
Variant onDevice(std::string name, int repeats, std::function<void()> const& job, Check check) {
    return {std::move(name), deviceTimer(repeats, job), [job, check] { return check(job); }};
}

inline unsigned blocksFor(suri::Index items, int perBlock) {
    return static_cast<unsigned>(suri::ceilDiv(items, perBlock));
}

} // namespace bench
