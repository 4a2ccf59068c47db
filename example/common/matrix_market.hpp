#pragma once

#include <common/sparse_matrix.hpp>

#include <iosfwd>
#include <string>

namespace example {

/// What a Matrix Market file holds.
struct MatrixMarket {
    SparseMatrix matrix;  ///< With both triangles, however it was stored.
    bool pattern = false; ///< The file gives positions only, and each entry counts as 1.
    std::string warning;  ///< What the user should know of a file that was read all the same, or nothing.
};

/// With `ignored`, each entry counts as 1 and its value may be any number, infinite or NaN too.
enum class Values { finite, ignored };

/// Reads a square matrix in coordinate form: general or symmetric; real, integer or pattern. Entries at one position
/// are summed. Throws a `std::runtime_error` that gives `name` and the line for anything else. Memory follows what
/// the input holds, not what it announces.
MatrixMarket readMatrixMarket(std::istream& input, std::string const& name, Values values = Values::finite);

/// The same, from the file at `path`, which may be compressed with gzip. It prints the warning to standard error.
MatrixMarket readMatrixMarket(std::string const& path, Values values = Values::finite);

} // namespace example
