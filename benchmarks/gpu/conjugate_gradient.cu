// An iteration of example/conjugate_gradient, beside the same Jacobi-preconditioned method by cuSPARSE and cuBLAS.
// The baselines keep their scalars on the device, are one graph for the whole solve, and never test for convergence.
#include "gpu.hpp"

#include <conjugate_gradient/solver.hpp>

#include <cublas_v2.h>
#include <cusparse.h>

#include <numeric>

namespace bench {
namespace {

constexpr int threads = 256;

void checkLibrary(cublasStatus_t status) {
    if (status != CUBLAS_STATUS_SUCCESS)
        throw std::runtime_error{cublasGetStatusString(status)};
}

void checkLibrary(cusparseStatus_t status) {
    if (status != CUSPARSE_STATUS_SUCCESS)
        throw std::runtime_error{cusparseGetErrorString(status)};
}

/// Diffusion on a square grid, with random conductivities and sources.
example::Problem randomProblem(int side) {
    int const rows = side * side;
    std::vector<double> const noise = randomValues<double>(rows + 2 * side, 1);
    auto const conductivity = [&](int i, int j) { return 0.5 + noise[i + side] + noise[j + side]; };
    example::SparseMatrix a;
    for (int i = 0; i < rows; ++i) {
        auto const add = [&](bool inside, int j, double value) {
            if (inside) {
                a.columns.push_back(j);
                a.values.push_back(value);
            }
        };
        double const up = conductivity(i, i - side);
        double const left = conductivity(i, i - 1);
        double const right = conductivity(i, i + 1);
        double const down = conductivity(i, i + side);
        add(i >= side, i - side, -up);
        add(i % side > 0, i - 1, -left);
        add(true, i, up + left + right + down);
        add(i % side < side - 1, i + 1, -right);
        add(i + side < rows, i + side, -down);
        a.rowOffsets.push_back(static_cast<int>(a.columns.size()));
    }
    example::Problem problem{"diffusion", std::move(a)};
    problem.b = randomValues<double>(rows, 2);
    return problem;
}

/// x after so many iterations of the textbook's method.
std::vector<double> solveSerially(example::Problem const& problem, int iterations) {
    std::vector<double> r = problem.b;
    std::vector<double> x(r.size());
    std::vector<double> p(r.size());
    double oldRz = 1;
    for (int iteration = 0; iteration < iterations; ++iteration) {
        double rz = 0;
        for (std::size_t i = 0; i < r.size(); ++i)
            rz += r[i] * r[i] / problem.diagonal[i];
        for (std::size_t i = 0; i < r.size(); ++i)
            p[i] = r[i] / problem.diagonal[i] + rz / oldRz * p[i];
        std::vector<double> const q = example::multiply(problem.a, p);
        double const alpha = rz / std::inner_product(p.begin(), p.end(), q.begin(), 0.0);
        for (std::size_t i = 0; i < r.size(); ++i) {
            x[i] += alpha * p[i];
            r[i] -= alpha * q[i];
        }
        oldRz = rz;
    }
    return x;
}

struct Scalars {
    double one = 1;
    double zero = 0;
    double rz[2] = {}; ///< Of even and odd iterations.
    double pq = 0;
    double quotient = 0;
    double minusQuotient = 0;
};

__global__ void divideScalars(Scalars* scalars, double const* dividend, double const* divisor) {
    scalars->quotient = *dividend / *divisor;
    scalars->minusQuotient = -scalars->quotient;
}

__global__ void stepResidual(int rows, double const* rz, double const* pq, double const* __restrict__ q,
                             double const* __restrict__ inverseDiagonal, double* __restrict__ r,
                             double* __restrict__ z) {
    if (int const i = blockIdx.x * threads + threadIdx.x; i < rows) {
        r[i] -= *rz / *pq * q[i];
        z[i] = inverseDiagonal[i] * r[i];
    }
}

/// x moves here, where p is read anyway.
__global__ void turnDirection(int rows, double const* rz, double const* pq, double const* nextRz,
                              double const* __restrict__ z, double* __restrict__ p, double* __restrict__ x) {
    if (int const i = blockIdx.x * threads + threadIdx.x; i < rows) {
        x[i] += *rz / *pq * p[i];
        p[i] = z[i] + *nextRz / *rz * p[i];
    }
}

/// Works on the matrix, b and x of Suri's solver.
class LibrarySolver {
public:
    /// With `fused`, two hand-written kernels do all that is neither the product nor a sum.
    LibrarySolver(example::Solver& system, example::Problem const& problem, int iterations, bool fused)
        : rows_{problem.a.rows()}, x_{system.x.data()} {
        std::vector<double> inverse = problem.diagonal;
        for (double& value : inverse)
            value = 1 / value;
        queue().copy(inverse, inverseDiagonal_);
        prepareLibraries(system);

        cudaGraph_t graph = nullptr;
        checkStatus(cudaStreamBeginCapture(stream(), cudaStreamCaptureModeGlobal));
        start(system.b.data());
        for (int i = 0; i < iterations; ++i)
            iterate(&scalars()->rz[i % 2], &scalars()->rz[(i + 1) % 2], fused);
        checkStatus(cudaStreamEndCapture(stream(), &graph));
        checkStatus(cudaGraphInstantiate(&graph_, graph));
        checkStatus(cudaGraphDestroy(graph));
    }

    LibrarySolver(LibrarySolver const&) = delete;
    LibrarySolver& operator=(LibrarySolver const&) = delete;

    ~LibrarySolver() {
        cudaGraphExecDestroy(graph_);
        cusparseDestroyDnVec(qVector_);
        cusparseDestroyDnVec(pVector_);
        cusparseDestroySpMat(matrix_);
        cusparseDestroy(sparse_);
        cublasDestroy(blas_);
    }

    void solve() const { checkStatus(cudaGraphLaunch(graph_, stream())); }

private:
    Scalars* scalars() { return scalars_.data(); }

    /// cuSPARSE's three steps of a product take the same arguments, but for the last.
    void product(auto step, auto last) {
        checkLibrary(step(sparse_, CUSPARSE_OPERATION_NON_TRANSPOSE, &scalars()->one, matrix_, pVector_,
                          &scalars()->zero, qVector_, CUDA_R_64F, CUSPARSE_SPMV_CSR_ALG1, last));
    }

    void prepareLibraries(example::Solver& system) {
        checkLibrary(cublasCreate(&blas_));
        checkLibrary(cublasSetStream(blas_, stream()));
        checkLibrary(cublasSetPointerMode(blas_, CUBLAS_POINTER_MODE_DEVICE));
        checkLibrary(cublasSetWorkspace(blas_, blasWorkspace_.data(), blasWorkspace_.size()));
        checkLibrary(cusparseCreate(&sparse_));
        checkLibrary(cusparseSetStream(sparse_, stream()));
        checkLibrary(cusparseSetPointerMode(sparse_, CUSPARSE_POINTER_MODE_DEVICE));
        checkLibrary(cusparseCreateCsr(&matrix_, rows_, rows_, system.values.size(), system.rowOffsets.data(),
                                       system.columns.data(), system.values.data(), CUSPARSE_INDEX_32I,
                                       CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
        checkLibrary(cusparseCreateDnVec(&pVector_, rows_, p_.data(), CUDA_R_64F));
        checkLibrary(cusparseCreateDnVec(&qVector_, rows_, q_.data(), CUDA_R_64F));
        std::size_t bytes = 0;
        product(cusparseSpMV_bufferSize, &bytes);
        sparseWorkspace_ = suri::alloc<char>(queue(), bytes);
        product(cusparseSpMV_preprocess, sparseWorkspace_.data());
    }

    void dot(Buffer<double>& a, Buffer<double>& b, double* result) {
        checkLibrary(cublasDdot(blas_, rows_, a.data(), 1, b.data(), 1, result));
    }

    void precondition(Buffer<double>& to) {
        checkLibrary(cublasDdgmm(blas_, CUBLAS_SIDE_LEFT, rows_, 1, r_.data(), rows_, inverseDiagonal_.data(), 1,
                                 to.data(), rows_));
    }

    void start(double const* b) {
        checkStatus(cudaMemsetAsync(x_, 0, rows_ * sizeof(double), stream()));
        checkLibrary(cublasDcopy(blas_, rows_, b, 1, r_.data(), 1));
        precondition(p_);
        dot(r_, p_, &scalars()->rz[0]);
    }

    void iterate(double const* rz, double* nextRz, bool fused) {
        double* pq = &scalars()->pq;
        product(cusparseSpMV, sparseWorkspace_.data());
        dot(p_, q_, pq);
        if (fused) {
            unsigned const blocks = blocksFor(rows_, threads);
            stepResidual<<<blocks, threads, 0, stream()>>>(rows_, rz, pq, q_.data(), inverseDiagonal_.data(), r_.data(),
                                                           z_.data());
            dot(r_, z_, nextRz);
            turnDirection<<<blocks, threads, 0, stream()>>>(rows_, rz, pq, nextRz, z_.data(), p_.data(), x_);
        } else {
            divideScalars<<<1, 1, 0, stream()>>>(scalars(), rz, pq);
            checkLibrary(cublasDaxpy(blas_, rows_, &scalars()->quotient, p_.data(), 1, x_, 1));
            checkLibrary(cublasDaxpy(blas_, rows_, &scalars()->minusQuotient, q_.data(), 1, r_.data(), 1));
            precondition(z_);
            dot(r_, z_, nextRz);
            divideScalars<<<1, 1, 0, stream()>>>(scalars(), nextRz, rz);
            checkLibrary(cublasDgeam(blas_, CUBLAS_OP_N, CUBLAS_OP_N, rows_, 1, &scalars()->quotient, p_.data(), rows_,
                                     &scalars()->one, z_.data(), rows_, p_.data(), rows_));
        }
    }

    int rows_;
    double* x_;
    Buffer<double> inverseDiagonal_ = suri::alloc<double>(queue(), rows_);
    Buffer<double> r_ = suri::alloc<double>(queue(), rows_);
    Buffer<double> z_ = suri::alloc<double>(queue(), rows_);
    Buffer<double> p_ = suri::alloc<double>(queue(), rows_);
    Buffer<double> q_ = suri::alloc<double>(queue(), rows_);
    Buffer<Scalars> scalars_ = queue().upload(std::vector<Scalars>(1));
    Buffer<char> blasWorkspace_ = suri::alloc<char>(queue(), 32 << 20); // What cuBLAS recommends on Hopper.
    Buffer<char> sparseWorkspace_;
    cublasHandle_t blas_ = nullptr;
    cusparseHandle_t sparse_ = nullptr;
    cusparseSpMatDescr_t matrix_ = nullptr;
    cusparseDnVecDescr_t pVector_ = nullptr;
    cusparseDnVecDescr_t qVector_ = nullptr;
    cudaGraphExec_t graph_ = nullptr;
};

/// The time of an iteration is that of a whole solve, its start included, over `iterations`.
void addSolverRow(int side, int iterations, double speed) {
    addRow("conjugate gradient iteration, " + std::to_string(side * side) + " rows", speedAtLeast(speed), [=] {
        example::Problem const problem = randomProblem(side);
        auto const expected = std::make_shared<std::vector<double>>(solveSerially(problem, iterations));
        auto const solver = std::make_shared<example::Solver>(queue(), problem);
        auto const variant = [=](char const* name, std::function<void()> const& job) {
            auto const check = [=] {
                queue().fill(solver->x, -1.0);
                job();
                std::vector<double> error = queue().download(solver->x);
                for (std::size_t i = 0; i < error.size(); ++i)
                    error[i] -= (*expected)[i];
                return example::norm(error) <= 1e-9 * example::norm(*expected);
            };
            return Variant{name, [=, timer = deviceTimer(1, job)] { return timer() / iterations; }, check};
        };
        auto const plain = std::make_shared<LibrarySolver>(*solver, problem, iterations, false);
        auto const fused = std::make_shared<LibrarySolver>(*solver, problem, iterations, true);
        auto const launch = [](auto const& task) { queue().launch(task); };
        return std::vector{variant("suri", [=] { solver->withTask({0, iterations}, launch); }),
                           variant("cuSPARSE and cuBLAS", [=] { plain->solve(); }),
                           variant("cuSPARSE and cuBLAS, updates fused", [=] { fused->solve(); })};
    });
}

void addRows() {
    addSolverRow(32, 100, 3);
    if (isSmall())
        return;
    addSolverRow(100, 200, 3);
    addSolverRow(316, 200, 3);
    addSolverRow(2000, 25, 1.1);
}

Rows const added{addRows};

} // namespace
} // namespace bench
