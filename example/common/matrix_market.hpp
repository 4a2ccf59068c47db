#pragma once

#include <common/sparse_matrix.hpp>

#include <iosfwd>
#include <string>

namespace example {

/// What a Matrix Market file holds.
struct MatrixMarket {
    SparseMatrix matrix;  ///< With both triangles, however it was stored.
    bool pattern = false; ///< The file gives positions only, and each entry counts as 1.
};

/// Reads a square matrix in coordinate form: general or symmetric; real, integer or pattern. Entries at one position
/// are summed. Throws a `std::runtime_error` that gives `name` and the line for anything else. Memory follows what
/// the input holds, not what it announces.
MatrixMarket readMatrixMarket(std::istream& input, std::string const& name);

/// The same, from the file at `path`.
MatrixMarket readMatrixMarket(std::string const& path);

} // namespace example
