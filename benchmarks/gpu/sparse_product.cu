// The product of example/sparse_product in the device's time, beside both of cuSPARSE's algorithms after their
// preprocessing.
#include "arrays.hpp"
#include "cub.hpp"
#include "extents.hpp"

#include <sparse_product/kernel.hpp>

#include <cusparse.h>

namespace bench::sparse_product {

using suri::Index;
using suri::Vec;
using suri::View;

void check(cusparseStatus_t status) {
    if (status != CUSPARSE_STATUS_SUCCESS)
        throw std::runtime_error{cusparseGetErrorString(status)};
}

/// A row's columns rise, in random steps around the diagonal, as those of a mesh do.
struct FillRow {
    SURI_FN void operator()(Index row) const {
        Index column = suri::clamp(row - band / 2, 0, offsets.size() - 1 - band);
        for (Index k = offsets[row]; k < offsets[row + 1]; ++k) {
            columns[k] = static_cast<int>(column);
            column += 1 + static_cast<Index>(scrambled(k, 0) % (band / 32));
        }
    }

    static constexpr Index band = 1024;

    View<int const> offsets;
    View<int> columns;
};

struct Problem {
    Problem(Index rows, int shortest, int longest) {
        std::vector host{0};
        for (Index row = 0; row < rows; ++row)
            host.push_back(host.back() + shortest +
                           static_cast<int>(scrambled(row, seed()) % (longest - shortest + 1)));
        offsets = queue().upload(host);
        columns = suri::alloc<int>(queue(), host.back());
        queue().forEach(rows, FillRow{offsets.view(), columns.view()});
        a = {offsets.view(), columns.view(), arrays.input<double>(columns.extent())};
        x = arrays.input<double>(Vec{rows});
        y = arrays.output<double>(Vec{rows});
    }

    Arrays arrays;
    Buffer<int> offsets;
    Buffer<int> columns;
    example::SparseRows a;
    View<double const> x;
    View<double> y;
};

class Cusparse {
public:
    Cusparse(Problem const& problem, cusparseSpMVAlg_t algorithm) : algorithm_{algorithm} {
        Index const rows = problem.y.size();
        check(cusparseCreate(&handle_));
        check(cusparseSetStream(handle_, stream()));
        check(cusparseCreateConstCsr(&a_, rows, rows, problem.a.values.size(), problem.a.offsets.data(),
                                     problem.a.columns.data(), problem.a.values.data(), CUSPARSE_INDEX_32I,
                                     CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
        check(cusparseCreateConstDnVec(&x_, rows, problem.x.data(), CUDA_R_64F));
        check(cusparseCreateDnVec(&y_, rows, problem.y.data(), CUDA_R_64F));
        std::size_t bytes = 0;
        call(cusparseSpMV_bufferSize, &bytes);
        temporary_ = suri::alloc<char>(queue(), bytes + 1);
        call(cusparseSpMV_preprocess, temporary_.data());
    }

    Cusparse(Cusparse const&) = delete;
    Cusparse& operator=(Cusparse const&) = delete;

    ~Cusparse() {
        cusparseDestroyDnVec(y_);
        cusparseDestroyDnVec(x_);
        cusparseDestroySpMat(a_);
        cusparseDestroy(handle_);
    }

    void multiply() { call(cusparseSpMV, temporary_.data()); }

private:
    void call(auto* function, auto* last) const {
        double const one = 1;
        double const zero = 0;
        check(
            function(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, a_, x_, &zero, y_, CUDA_R_64F, algorithm_, last));
    }

    cusparseSpMVAlg_t algorithm_;
    cusparseHandle_t handle_ = nullptr;
    cusparseConstSpMatDescr_t a_ = nullptr;
    cusparseConstDnVecDescr_t x_ = nullptr;
    cusparseDnVecDescr_t y_ = nullptr;
    Buffer<char> temporary_;
};

std::vector<Variant> variantsOf(Index rows, int shortest, int longest) {
    auto const problem = std::make_shared<Problem>(raggedExtent<1>(rows)[0], shortest, longest);
    auto const variant = [problem](std::string name, std::function<void()> const& job) {
        return Variant{std::move(name), graphTimer(repeatsFor(3 * problem->columns.size()), job),
                       [problem, job] { return problem->arrays.isAsExpected(job); }};
    };
    auto const first = std::make_shared<Cusparse>(*problem, CUSPARSE_SPMV_CSR_ALG1);
    auto const second = std::make_shared<Cusparse>(*problem, CUSPARSE_SPMV_CSR_ALG2);
    problem->arrays.expectAs([first] { first->multiply(); });
    return {variant("suri", [problem] { example::multiply(queue(), problem->a, problem->x, problem->y); }),
            variant("cuSPARSE, ALG1", [first] { first->multiply(); }),
            variant("cuSPARSE, ALG2", [second] { second->multiply(); })};
}

Rows const added{[] {
    for (Index const rows : sized<std::vector<Index>>({100'000, 3'000'000}, {5000}))
        for (auto const& [shortest, longest] : {std::pair{5, 5}, {5, 30}, {30, 30}})
            addRow("Sparse product, " + roughly(rows) + " rows of " + std::to_string(shortest) +
                       (shortest < longest ? " to " + std::to_string(longest) : ""),
                   speedAtLeast(1), [rows, low = shortest, high = longest] { return variantsOf(rows, low, high); });
}};

} // namespace bench::sparse_product
