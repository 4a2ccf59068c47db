#include <common/poisson.hpp>

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace example {

SparseMatrix poisson2d(int side) {
    constexpr int stencilPoints = 5;
    std::int64_t const rows = std::int64_t{side} * side;
    if (side < 0 || rows > maxSparseSize / stencilPoints)
        throw std::length_error("a sparse matrix cannot hold a Poisson grid of side " + std::to_string(side));

    std::vector<Entry> entries;
    auto const couple = [&](int a, int b) {
        entries.push_back({a, b, -1.0});
        entries.push_back({b, a, -1.0});
    };
    for (int point = 0; point < rows; ++point) {
        entries.push_back({point, point, 4.0});
        if (point % side > 0)
            couple(point, point - 1);
        if (point >= side)
            couple(point, point - side);
    }
    return assemble(rows, std::move(entries));
}

} // namespace example
