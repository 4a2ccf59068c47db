// What the CPU benchmarks share.
#pragma once

#include "harness.hpp"

#include <suri/suri.hpp>

#include <chrono>
#include <memory>
#include <thread>

namespace bench {

inline suri::Queue<suri::Cpu> const& queue() {
    static suri::Queue const shared{suri::Device<suri::Cpu>{}};
    return shared;
}

/// A variant that is timed by the host's clock. `check` is given the job to run.
template <class Check>
Variant onHost(std::string name, int repeats, std::function<void()> const& job, Check const& check) {
    auto const run = [repeats, job] {
        // The other pool's threads spin for a while after their turn. Let them fall asleep, then wake this one's.
        std::this_thread::sleep_for(std::chrono::milliseconds{20});
        job();
        return hostSeconds(repeats, job);
    };
    return {std::move(name), run, [job, check] { return check(job); }};
}

} // namespace bench
