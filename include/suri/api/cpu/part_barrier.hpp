// Where the lanes of a sub-warp, or the peers of a value, wait for each other. Any lanes of a warp may form such a
// part, so it has no Barrier: each lane says whom it waits for.
#pragma once

#include <suri/api/cpu/resident_block.hpp>

#include <bit>

namespace suri::detail {

class PartBarrier {
public:
    /// For the warp of the thread `rank`.
    PartBarrier(ResidentBlock& block, int rank, int warpWidth)
        : waiting_{block.waitingInParts[rank / warpWidth]}, arrivals_{block.arrivals + (rank & -warpWidth)} {}

    /// Adds a lane. If that completes its part, it combines their values, and gives their arrivals in `group`.
    int arrive(int lane, PartArrival& arrival, Arrival** group) {
        arrivals_[lane] = &arrival;
        waiting_ |= LaneMask{1} << lane;
        if ((arrival.lanes & ~waiting_) != 0)
            return 0;
        int size = 0;
        for (LaneMask left = arrival.lanes; left != 0; left &= left - 1) {
            auto* const other = static_cast<PartArrival*>(arrivals_[std::countr_zero(left)]);
            if (other->lanes != arrival.lanes || !other->samePlaceAs(arrival))
                return 0;
            group[size++] = other;
        }
        if (arrival.combine != nullptr)
            arrival.combine(group, size);
        waiting_ &= ~arrival.lanes;
        return size;
    }

private:
    LaneMask& waiting_;
    Arrival** arrivals_;
};

} // namespace suri::detail
