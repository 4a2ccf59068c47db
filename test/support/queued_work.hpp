#pragma once

// Simple work for the tests of queues, buffers and launches. They share it, so that it is compiled once.

#include "support/device.hpp"

#include <chrono>
#include <numeric>
#include <thread>
#include <vector>

namespace suri::test {

/// Adds `amount` to every element.
struct AddToEach {
    SURI_FN void operator()(auto const& acc, View<int> values, int amount) const {
        for (auto i : acc.grid.each(values.size()))
            values[i] += amount;
    }
};

/// `first`, `first + 1` and so on.
inline std::vector<int> countFrom(int first, Index size) {
    std::vector<int> result(static_cast<std::size_t>(size));
    std::iota(result.begin(), result.end(), first);
    return result;
}

inline constexpr std::chrono::milliseconds holdUpTime{20};

/// On a GPU, what is queued next is still waiting while the caller goes on.
inline void holdUp(Queue<Api> const& queue) {
    queue.call([] { std::this_thread::sleep_for(holdUpTime); });
}

inline bool stillWorks(Queue<Api> const& queue) {
    auto values = queue.upload(countFrom(0, 100));
    queue.launch(over(values.size()), AddToEach{}, values, 5);
    return queue.download(values) == countFrom(5, 100);
}

} // namespace suri::test
