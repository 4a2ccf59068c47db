#pragma once

#include <common/sparse_matrix.hpp>

namespace example {

/// The five-point Laplacian of a `side` x `side` grid whose border is held at zero: symmetric and positive
/// definite. Throws `std::length_error` for a negative side, or one too large for a `SparseMatrix`.
SparseMatrix poisson2d(int side);

} // namespace example
