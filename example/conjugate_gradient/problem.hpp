// The linear system to solve, checked for what the solver needs.

#pragma once

#include <common/matrix_market.hpp>
#include <common/poisson.hpp>
#include <common/sparse_matrix.hpp>

#include <cmath>
#include <cstddef>
#include <iomanip>
#include <sstream>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace example {

/// The 2-norm, with no overflow or underflow in the squares.
inline double norm(std::vector<double> const& vector) {
    double length = 0;
    for (double const value : vector)
        length = std::hypot(length, value);
    return length;
}

/// A x = ones, for a symmetric A with a positive diagonal.
class Problem {
public:
    /// Throws a `std::runtime_error` for any other matrix.
    Problem(std::string problemName, SparseMatrix matrix)
        : name(std::move(problemName)), a(std::move(matrix)), b(static_cast<std::size_t>(a.rows()), 1.0) {
        for (int row = 0; row < a.rows(); ++row) {
            if (a.at(row, row) <= 0)
                refuse("a positive diagonal, but " + describe(row, row));
            diagonal.push_back(a.at(row, row));
        }
        for (int row = 0; row < a.rows(); ++row)
            requireSymmetric(row);
    }

    static Problem poisson(int side) {
        return {"Poisson " + std::to_string(side) + " x " + std::to_string(side), poisson2d(side)};
    }

    /// Throws a `std::runtime_error` for a file that cannot be read or is not such a matrix.
    static Problem read(std::string const& path) {
        MatrixMarket file = readMatrixMarket(path);
        if (file.pattern)
            throw std::runtime_error(path + ": a 'pattern' file has no values, so there is nothing to solve");
        return {path, std::move(file.matrix)};
    }

    /// |b - A x| / |b|, by serial loops.
    [[nodiscard]] double residual(std::vector<double> const& x) const {
        std::vector<double> r = multiply(a, x);
        for (std::size_t i = 0; i < r.size(); ++i)
            r[i] -= b[i];
        return norm(r) / norm(b);
    }

    std::string name;
    SparseMatrix a;
    std::vector<double> b;
    std::vector<double> diagonal;

private:
    void requireSymmetric(int i) const {
        // Relative to the diagonal. Halves that were rounded apart to six digits stay within it.
        constexpr double maxAsymmetry = 1e-5;
        auto const row = static_cast<std::size_t>(i);
        for (int k = a.rowOffsets[row]; k < a.rowOffsets[row + 1]; ++k) {
            int const j = a.columns[static_cast<std::size_t>(k)];
            double const scale = std::sqrt(a.at(i, i)) * std::sqrt(a.at(j, j));
            if (std::abs(a.at(i, j) - a.at(j, i)) > maxAsymmetry * scale)
                refuse("a symmetric matrix, but " + describe(i, j) + " and " + describe(j, i));
        }
    }

    [[nodiscard]] std::string describe(int row, int column) const {
        std::ostringstream text;
        text << "entry (" << row + 1 << ", " << column + 1 << ") is ";
        if (a.at(row, column) == 0)
            text << "zero or missing";
        else
            text << std::setprecision(10) << a.at(row, column);
        return text.str();
    }

    [[noreturn]] void refuse(std::string const& need) const {
        throw std::runtime_error(name + ": conjugate gradient needs " + need);
    }
};

} // namespace example
