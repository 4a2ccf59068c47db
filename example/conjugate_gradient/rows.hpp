// One iteration's work on a thread's rows, which are either streamed from memory or held in registers.
// kernel.hpp explains the method and the names.

#pragma once

#include <suri/cooperative.hpp>

namespace example {

/// A GPU's batch. On an H200, 5 to 8 were within a tenth of each other.
inline constexpr unsigned gpuBatchSize = 6;

/// Neighbouring entries of a row, padded with zeros. No branch parts their loads, so the latencies overlap.
template <unsigned size>
struct Batch {
    int columns[size] = {};
    double values[size] = {};

    /// The product with the vector whose elements `element(column)` gives.
    [[nodiscard]] SURI_FN double times(auto const& element) const {
        double sum = 0;
        for (unsigned j = 0; j < size; ++j)
            sum += values[j] * element(columns[j]);
        return sum;
    }
};

/// The positions of some of a matrix's entries. They are unsigned so that a step past the end cannot overflow.
struct Entries {
    unsigned first = 0;
    unsigned end = 0;
};

/// A `SparseMatrix` as a kernel sees it.
struct SparseView {
    suri::View<int const> rowOffsets;
    suri::View<int const> columns;
    suri::View<double const> values;

    [[nodiscard]] SURI_FN Entries row(suri::Index i) const {
        return {static_cast<unsigned>(rowOffsets[i]), static_cast<unsigned>(rowOffsets[i + 1])};
    }

    /// Takes a batch off the front of `entries`, which must not be empty.
    template <unsigned size>
    [[nodiscard]] SURI_FN Batch<size> take(Entries& entries) const {
        Batch<size> batch;
        for (unsigned j = 0; j < size; ++j) {
            unsigned const k = suri::min(entries.first + j, entries.end - 1);
            double const value = values[k];
            batch.columns[j] = columns[k];
            batch.values[j] = entries.first + j < entries.end ? value : 0.0;
        }
        entries.first += size;
        return batch;
    }

    template <unsigned batchSize>
    [[nodiscard]] SURI_FN double times(Entries entries, auto const& element) const {
        double sum = 0;
        while (entries.first < entries.end)
            sum += take<batchSize>(entries).times(element);
        return sum;
    }
};

/// What other rows read of a row, in one access.
struct alignas(16) Published {
    double z = 0;
    double u = 0;
};

/// A x = b, and the method's vectors.
struct System {
    SparseView a;
    suri::View<double const> diagonal;
    suri::View<double const> b;
    suri::View<double> x;
    suri::View<double> p;
    suri::View<Published, 2> published; ///< Two sets, of one value a row.
};

/// The dot products of an iteration, summed in one collective.
struct alignas(16) Dots {
    double rr = 0;
    double rz = 0;
    double pq = 0;
    double qu = 0;

    SURI_FN Dots operator+(Dots other) const { return {rr + other.rr, rz + other.rz, pq + other.pq, qu + other.qu}; }
};

struct Step {
    double alpha = 0; ///< How far to go along the direction.
    double beta = 0;  ///< How much of it to keep in the next.
    int from = 0;     ///< The published set to read. The other is written.

    [[nodiscard]] SURI_FN double nextZ(Published old) const { return old.z - (alpha * old.u); }
};

/// A row's elements of the vectors.
struct Row {
    Published published;
    double x = 0;
    double p = 0;
    double diagonal = 0;
    double inverseDiagonal = 0;

    [[nodiscard]] SURI_FN static Row load(System const& system, int set, suri::Index i) {
        return {system.published(set, i), system.x[i], system.p[i], system.diagonal[i], 1 / system.diagonal[i]};
    }

    /// Takes the step and turns to the next direction, given this row of A times the next z.
    [[nodiscard]] SURI_FN Dots advance(Step step, double az) {
        double const z = step.nextZ(published);
        double const u = (inverseDiagonal * az) + (step.beta * published.u);
        x += step.alpha * p;
        p = z + (step.beta * p);
        published = {z, u};

        double const r = diagonal * z;
        double const q = diagonal * u;
        return {r * r, r * z, p * q, q * u};
    }
};

/// Any number of rows, read and written once an iteration.
template <unsigned batchSize>
class StreamedRows {
public:
    static constexpr int minBlocksPerMultiprocessor = 2; // With more, too few registers are left for a batch.

    SURI_FN StreamedRows(auto const&, System const&) {}

    [[nodiscard]] SURI_FN static Dots advance(auto const& grid, System const& system, Step step) {
        auto const nextZ = [&](int j) { return step.nextZ(system.published(step.from, j)); };
        Dots dots;
        for (auto i : grid.each(system.x.size())) {
            Entries const entries = system.a.row(i);
            Row row = Row::load(system, step.from, i);
            dots = dots + row.advance(step, system.a.times<batchSize>(entries, nextZ));
            system.published(step.from ^ 1, i) = row.published;
            system.x[i] = row.x;
            system.p[i] = row.p;
        }
        return dots;
    }

    SURI_FN static void storeX(auto const&, System const&) {}
};

/// How a thread that holds its rows spends its registers.
struct Holding {
    unsigned heldEntries; ///< Of each row.
    int rowsAtOnce;       ///< That wait for their neighbours together.
    unsigned restBatchSize;
};

// AMD's compiler needs more registers than NVIDIA's for the same work, and RDNA has no more to give.
#if defined(__HIP__)
inline constexpr Holding holding{.heldEntries = 5, .rowsAtOnce = 2, .restBatchSize = 2};
#else
inline constexpr Holding holding{.heldEntries = gpuBatchSize, .rowsAtOnce = 4, .restBatchSize = gpuBatchSize};
#endif

/// Up to `count` rows a thread, held in registers with a batch of entries each. An iteration then waits for memory
/// only for the neighbours. Rows past the end are zeros, which add nothing to any sum.
template <int count>
class HeldRows {
public:
    static constexpr int minBlocksPerMultiprocessor = 1;

    SURI_FN HeldRows(auto const& grid, System const& system) {
        forEachPresent(grid, system, [&](int k, suri::Index i) {
            rows_[k] = Row::load(system, 0, i);
            rest_[k] = system.a.row(i);
            batches_[k] = system.a.take<holding.heldEntries>(rest_[k]);
        });
    }

    [[nodiscard]] SURI_FN Dots advance(auto const& grid, System const& system, Step step) {
        // Held rows are few, so 32 bits reach both sets. With 64, each held column would take two registers.
        auto const set = static_cast<unsigned>(step.from * system.published.strides()[0]);
        auto const nextZ = [&](int j) { return step.nextZ(system.published.data()[set + j]); };
        double az[count];
        Dots dots;
        forEach([&](int k) {
            if (k % holding.rowsAtOnce == 0)
                for (int next = k; next < suri::min(k + holding.rowsAtOnce, count); ++next)
                    az[next] = batches_[next].times(nextZ);
            ifPresent(grid, system, k, [&](suri::Index i) {
                dots = dots + rows_[k].advance(step, az[k] + system.a.times<holding.restBatchSize>(rest_[k], nextZ));
                system.published(step.from ^ 1, i) = rows_[k].published;
            });
        });
        return dots;
    }

    SURI_FN void storeX(auto const& grid, System const& system) const {
        forEachPresent(grid, system, [&](int k, suri::Index i) { system.x[i] = rows_[k].x; });
    }

private:
    /// Unrolled by recursion, since an array stays in registers only if its indices are constants.
    template <int k = 0>
    SURI_FN static void forEach(auto const& action) {
        action(k);
        if constexpr (k + 1 < count)
            forEach<k + 1>(action);
    }

    SURI_FN static void ifPresent(auto const& grid, System const& system, int k, auto const& action) {
        if (suri::Index const i = (k * grid.size()) + grid.rank(); i < system.x.size())
            action(i);
    }

    SURI_FN static void forEachPresent(auto const& grid, System const& system, auto const& action) {
        forEach([&](int k) { ifPresent(grid, system, k, [&](suri::Index i) { action(k, i); }); });
    }

    Row rows_[count];
    Batch<holding.heldEntries> batches_[count];
    Entries rest_[count];
};

} // namespace example
