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

/// A variant that is timed on the device. `check` is given the job to run.
template <class Check>
Variant onDevice(std::string name, int repeats, std::function<void()> const& job, Check check) {
    return {std::move(name), deviceTimer(repeats, job), [job, check] { return check(job); }};
}

inline unsigned blocksFor(suri::Index items, int perBlock) {
    return static_cast<unsigned>(suri::ceilDiv(items, perBlock));
}

} // namespace bench
