// Passes a copy through host memory, a chunk at a time.
#pragma once

#include <suri/kernel/operations.hpp>
#include <suri/runtime/memory/byte_copy.hpp>

#include <string>

namespace suri::detail {

class StagingBuffer {
public:
    // Large enough that a chunk's two waits do not count, and small enough for any host.
    static constexpr Index capacity = Index{16} << 20;

    /// `reader` copies from the source to the host, and `writer` from the host to the target.
    StagingBuffer(ByteCopy const& copy, Stream& reader, Stream& writer)
        : memory_(suri::min(bytesOf(copy.axes, copy.rank), capacity), '\0'), reader_{reader}, writer_{writer} {}

    [[gnu::cold]] void pass(ByteCopy const& copy) {
        CopyAxis const& slowest = copy.slowest();
        Index const slicesPerChunk = copy.rank > mostAxes ? 0 : capacity / bytesOf(copy.axes, copy.rank - 1);
        if (slicesPerChunk == 0) {
            for (Index i = 0; i < slowest.extent; ++i)
                pass(copy.slice(i));
            return;
        }
        for (Index first = 0; first < slowest.extent; first += slicesPerChunk) {
            CopyAxis in[mostAxes];
            CopyAxis out[mostAxes];
            for (int axis = 0; axis < copy.rank; ++axis) {
                CopyAxis const& whole = copy.axes[axis];
                Index const extent =
                    &whole == &slowest ? suri::min(slicesPerChunk, whole.extent - first) : whole.extent;
                in[axis] = {extent, whole.from, bytesOf(copy.axes, axis)};
                out[axis] = {extent, in[axis].to, whole.to};
            }
            move(reader_, {copy.slice(first).from, memory_.data(), in, copy.rank});
            move(writer_, {memory_.data(), copy.slice(first).to, out, copy.rank});
        }
    }

    /// Runs a copy on the stream's device, and waits for it.
    static void move(Stream& stream, ByteCopy const& copy) {
        DeviceScope const scope{stream.device};
        moveBytes(stream, copy);
    }

private:
    static constexpr int mostAxes = 3; ///< As in one call to a vendor.

    static Index bytesOf(CopyAxis const* axes, int rank) {
        Index bytes = 1;
        for (int axis = 0; axis < rank; ++axis)
            bytes *= axes[axis].extent;
        return bytes;
    }

    std::string memory_;
    Stream& reader_;
    Stream& writer_;
};

} // namespace suri::detail
