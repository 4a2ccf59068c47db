// A copy as bytes and strides, in as few of the vendor's calls as its layout allows.
#pragma once

#include <suri/runtime/queue/stream.hpp>

namespace suri::detail {

/// One axis of a copy, with its strides in bytes.
struct CopyAxis {
    Index extent;
    Index from;
    Index to;
};

struct ByteCopy {
    CopyAxis const& slowest() const { return axes[rank - 1]; }

    /// The part at `index` on the slowest axis.
    ByteCopy slice(Index index) const {
        return {from + index * slowest().from, to + index * slowest().to, axes, rank - 1};
    }

    char const* from;
    char* to;
    CopyAxis const* axes; ///< From the fastest, which counts bytes, to the slowest.
    int rank;
};

/// The device must be current.
[[gnu::noinline]] inline void enqueueBytes(Stream& stream, ByteCopy const& copy) {
    constexpr Index maxPitch = 0x7fff'fffe; // HIP's.
    DeviceState& device = stream.device;
    Index const bytes = copy.axes[0].extent;
    if (copy.rank == 1)
        return device.check(device.api.copy(stream.native, copy.from, copy.to, bytes), "copy");

    CopyAxis const& rows = copy.axes[1];
    CopyAxis const slices = copy.rank > 2 ? copy.axes[2] : CopyAxis{1, rows.from * rows.extent, rows.to * rows.extent};
    auto const isBox = [bytes, &rows](Index row, Index slice) {
        return row >= bytes && row <= maxPitch && slice % row == 0 && slice / row >= rows.extent;
    };
    if (copy.rank <= 3 && isBox(rows.from, slices.from) && isBox(rows.to, slices.to)) {
        Pitch const fromPitch{rows.from, slices.from};
        Pitch const toPitch{rows.to, slices.to};
        BoxCopy const box{copy.from, fromPitch, copy.to, toPitch, slices.extent, rows.extent, bytes};
        return device.check(device.api.copyBox(stream.native, box), "copy");
    }
    for (Index i = 0; i < copy.slowest().extent; ++i)
        enqueueBytes(stream, copy.slice(i));
}

/// The same, and nothing of the copy is under way when it returns or throws.
[[gnu::noinline]] inline void moveBytes(Stream& stream, ByteCopy const& copy) {
    try {
        enqueueBytes(stream, copy);
        stream.device.check(stream.wait(), "finish the work");
    } catch (...) {
        stream.wait();
        throw;
    }
}

} // namespace suri::detail
