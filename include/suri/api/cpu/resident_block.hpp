// A block while it runs on the CPU: its shared memory, and which of its threads wait where.
#pragma once

#include <suri/api/cpu/fiber.hpp>
#include <suri/api/cpu/sanitizers.hpp>
#include <suri/kernel/warp.hpp>

#include <cstdlib>
#include <cstring>
#include <new>

namespace suri::detail {

/// A thread at a barrier or collective. It lives on that thread's stack.
struct Arrival {
    /// Turns the `value`s of a whole group, in rank order, into its results. The last thread to arrive runs it.
    using Combine = void (*)(Arrival* const* group, Index size);

    /// Quick, and false also where only the address of the file's name differs.
    bool plainlyAt(Arrival const& other) const {
        return where.line == other.where.line && where.file == other.where.file && combine == other.combine;
    }

    bool samePlaceAs(Arrival const& other) const {
        return where.line == other.where.line && combine == other.combine &&
               (where.file == other.where.file || std::strcmp(where.file, other.where.file) == 0);
    }

    SourceLine where;
    char const* what; ///< "sync", "reduce"
    Combine combine;  ///< Null for a plain barrier.
    void* value;
};

/// The same for a sub-warp, or for the peers of a value.
struct PartArrival : Arrival {
    char const* group;
    LaneMask lanes; ///< Of its warp.
    Fiber* fiber;
};

struct Barrier {
    bool complete() const { return size != 0 && count == size; }

    FiberList waiting;
    Arrival first{};
    int size = 0;  ///< Of the group; 0 while nobody waits.
    int count = 0; ///< Of those that wait at the same place as the first.
    int round = 0;
    char tokens[2] = {}; ///< For ThreadSanitizer. Rounds alternate, or a quick thread's next one would leak back.
};

/// NaN as a float and as a double, and no likely integer.
inline void poison(void* memory, Index bytes) {
    constexpr unsigned pattern = 0xfffa'dead;
    auto* const out = static_cast<unsigned char*>(memory);
    Index const whole = bytes - bytes % 4;
    for (Index i = 0; i < whole; i += 4)
        std::memcpy(out + i, &pattern, 4);
    for (Index i = whole; i < bytes; ++i)
        out[i] = static_cast<unsigned char>(pattern >> (i % 4 * 8));
}

/// `Shared`, or one dynamic array. Each is an allocation of its own, so AddressSanitizer sees an overrun of any.
class SharedArea {
public:
    struct Need {
        Index bytes;
        Index alignment;
    };

    SharedArea() = default;
    SharedArea(SharedArea const&) = delete;
    SharedArea& operator=(SharedArea const&) = delete;
    ~SharedArea() { std::free(memory_); }

    void* data() const { return memory_; }

    void provide(Need need) {
        if (need.bytes <= held_.bytes && need.alignment <= held_.alignment)
            return;
        std::free(memory_);
        memory_ = nullptr;
        held_ = {};
        // Whole cache lines, so that workers do not share one.
        Index const alignment = suri::max(need.alignment, 64);
        Index const bytes = underAsan() ? need.bytes : roundUp(need.bytes, 64);
        if (posix_memalign(&memory_, static_cast<std::size_t>(alignment), static_cast<std::size_t>(bytes)) != 0)
            throw std::bad_alloc{};
        held_ = {bytes, alignment};
    }

private:
    void* memory_ = nullptr;
    Need held_{};
};

/// `Shared` and up to eight dynamic arrays.
inline constexpr int maxSharedAreas = 1 + maxSharedArrays;

struct ResidentBlock {
    ResidentBlock() {} // NOLINT(modernize-use-equals-default): with a default one, a list would zero the arrays.

    Index rank = 0;
    Vec<3> index;

    int started = 0;
    int finished = 0;

    /// By rank, for the threads that wait. In a cooperative launch it points into one array for the whole grid.
    Arrival** arrivals = nullptr;

    Barrier block;
    Barrier grid;
    Barrier warps[maxBlockThreads / minWarpSize];
    LaneMask waitingInParts[maxBlockThreads / minWarpSize] = {}; ///< The lanes of each warp that have a PartArrival.
    SharedArea shared[maxSharedAreas];
    SharedArea workspace; ///< Of the algorithms that a group runs.

    Arrival* ownArrivals[maxBlockThreads];
    short order[maxBlockThreads]; ///< In which the threads start, under SURI_SCHEDULE.
};

} // namespace suri::detail
