#pragma once

#include <cstdint>
#include <limits>
#include <span>
#include <vector>

namespace example {

/// The most rows, and the most entries, of a `SparseMatrix`. Its indices are `int` because a sparse product is
/// bound by the bytes it reads.
inline constexpr int maxSparseSize = std::numeric_limits<int>::max() - 1;

/// A square matrix in compressed sparse row form. Row `i` holds the entries from `rowOffsets[i]` up to
/// `rowOffsets[i + 1]`, by rising column and with no column twice.
struct SparseMatrix {
    std::vector<int> rowOffsets{0};
    std::vector<int> columns;
    std::vector<double> values;

    [[nodiscard]] int rows() const { return static_cast<int>(rowOffsets.size()) - 1; }

    /// The value at a position inside the matrix: zero where none is stored.
    [[nodiscard]] double at(int row, int column) const;
};

/// A value and its position, counted from 0.
struct Entry {
    int row = 0;
    int column = 0;
    double value = 0;
};

/// Builds a matrix from entries in any order, summing those at one position. Throws `std::length_error` beyond
/// `maxSparseSize`, and `std::out_of_range` for an entry outside the matrix or a sum that is not finite.
SparseMatrix assemble(std::int64_t rows, std::vector<Entry> entries);

/// The product of `matrix` and `x`, by a serial loop. `x` has one value a row.
std::vector<double> multiply(SparseMatrix const& matrix, std::span<double const> x);

} // namespace example
