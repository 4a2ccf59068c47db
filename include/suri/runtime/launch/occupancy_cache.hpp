#pragma once

#include <suri/core/index.hpp>

#include <atomic>
#include <cstdint>

namespace suri::detail {

/// The latest answers to how many blocks of one kernel fit on a multiprocessor. It takes no lock. A block must be
/// valid, so that its threads and bytes fit their parts of a key.
class OccupancyCache {
public:
    static constexpr int unknown = -1;

    int find(Index threads, Index dynamicBytes) {
        std::uint64_t const key = keyOf(threads, dynamicBytes);
        std::uint64_t const entry = entryOf(key).load(std::memory_order_relaxed);
        return entry >> 16 == key ? static_cast<int>(entry & 0xffff) : unknown;
    }

    void store(Index threads, Index dynamicBytes, int blocks) {
        std::uint64_t const key = keyOf(threads, dynamicBytes);
        entryOf(key).store(key << 16 | static_cast<std::uint64_t>(blocks), std::memory_order_relaxed);
    }

private:
    static constexpr int indexBits = 7;

    static std::uint64_t keyOf(Index threads, Index dynamicBytes) {
        return static_cast<std::uint64_t>(dynamicBytes << 16 | threads);
    }

    std::atomic<std::uint64_t>& entryOf(std::uint64_t key) {
        return entries_[key * 0x9e37'79b9'7f4a'7c15 >> (64 - indexBits)];
    }

    std::atomic<std::uint64_t> entries_[1 << indexBits] = {};
};

} // namespace suri::detail
