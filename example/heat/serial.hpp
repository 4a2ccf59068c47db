// The answer that the heat kernel is checked against.
#pragma once

#include <algorithm>
#include <vector>

namespace example {

/// It adds in the kernel's order, and no product feeds a sum that could fuse with it, so the two agree exactly.
inline std::vector<float> serialHeat(std::vector<float> plate, long rows, long columns, long steps) {
    long const pitch = columns + 2; // A frame of zeros surrounds the plate.
    std::vector<float> from((rows + 2) * pitch);
    std::vector<float> to(from.size());
    for (long row = 0; row < rows; ++row)
        std::copy_n(plate.data() + (row * columns), columns, from.data() + ((row + 1) * pitch) + 1);

    for (long step = 0; step < steps; ++step) {
        for (long row = 1; row <= rows; ++row)
            for (long i = (row * pitch) + 1; i <= (row * pitch) + columns; ++i)
                to[i] = (from[i] + ((from[i - pitch] + from[i + 1]) + (from[i - 1] + from[i + pitch]))) * 0.2f;
        from.swap(to);
    }

    for (long row = 0; row < rows; ++row)
        std::copy_n(from.data() + ((row + 1) * pitch) + 1, columns, plate.data() + (row * columns));
    return plate;
}

} // namespace example
