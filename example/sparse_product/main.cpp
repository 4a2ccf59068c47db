// Multiplies a sparse matrix by a vector. The kernel is in kernel.hpp.

#include <common/arguments.hpp>
#include <common/matrix_market.hpp>
#include <common/poisson.hpp>
#include <sparse_product/kernel.hpp>

#include <cmath>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <vector>

namespace {

constexpr char const* help = R"(usage: sparse_product [FILE.mtx[.gz]]

Multiplies a square matrix by a vector, with a sub-warp for each row, and checks the result on the host.
The matrix is that in a Matrix Market coordinate file or, with no file, a 2-D Poisson problem's.

SURI_DEVICE picks the device: cuda[:N], hip[:N], cpu, or cpu:TARGET such as cpu:gfx942.
)";

/// A row's sum may be rounded otherwise than the host's, in proportion to the size of its terms.
void check(example::SparseMatrix matrix, std::vector<double> const& x, std::vector<double> const& y) {
    std::vector<double> const expected = example::multiply(matrix, x);
    for (double& value : matrix.values)
        value = std::abs(value);
    std::vector<double> const sizes = example::multiply(matrix, x);
    for (std::size_t row = 0; row < y.size(); ++row)
        if (!(std::abs(y[row] - expected[row]) <= 1e-10 * sizes[row]))
            throw std::runtime_error{"row " + std::to_string(row + 1) + " differs from the host's"};
}

} // namespace

int main(int argc, char** argv) try {
    auto const arguments = example::parseArguments(argc, argv);
    if (arguments.help) {
        std::printf("%s", help);
        return 0;
    }
    auto const matrix = arguments.file ? example::readMatrixMarket(*arguments.file).matrix : example::poisson2d(100);
    std::vector<double> x(matrix.rows());
    for (std::size_t i = 0; i < x.size(); ++i)
        x[i] = 1 / static_cast<double>(1 + i % 7);

    suri::Queue queue;
    auto const offsets = queue.upload(matrix.rowOffsets);
    auto const columns = queue.upload(matrix.columns);
    auto const values = queue.upload(matrix.values);
    auto const in = queue.upload(x);
    auto out = suri::alloc<double>(queue, matrix.rows());
    example::multiply(queue, {offsets.view(), columns.view(), values.view()}, in.view(), out.view());

    check(matrix, x, queue.download(out));
    std::printf("%d rows and %zu non-zeros on %s: the product agrees with the host's\n", matrix.rows(),
                matrix.values.size(), queue.device().properties().name.c_str());
} catch (std::exception const& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
