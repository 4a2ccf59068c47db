// What the GPU benchmarks share. Suri and the baselines use one stream and the same buffers.
#pragma once

#include "harness.hpp"

#include <suri/cuda.hpp>

#include <memory>
#include <stdexcept>

namespace bench {

template <class T, int N = 1>
using Buffer = suri::Buffer<suri::Cuda, T, N>;

inline suri::Queue<suri::Cuda> const& queue() {
    static suri::Queue const shared{suri::Device<suri::Cuda>{}};
    return shared;
}

inline cudaStream_t stream() {
    return queue().native();
}

inline int multiprocessors() {
    return queue().device().properties().multiprocessors;
}

inline void checkCuda(cudaError_t status) {
    if (status != cudaSuccess)
        throw std::runtime_error{cudaGetErrorString(status)};
}

/// The device's time for one `job`, as the mean of `repeats` in a row.
inline std::function<double()> deviceTimer(int repeats, std::function<void()> job) {
    return [repeats, job = std::move(job)] {
        job(); // Keeps the device busy while the first timed one is being queued.
        auto const start = queue().record();
        for (int i = 0; i < repeats; ++i)
            job();
        double const seconds = queue().record().secondsSince(start);
        checkCuda(cudaGetLastError());
        return seconds / repeats;
    };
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
