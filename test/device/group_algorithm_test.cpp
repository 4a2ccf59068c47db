// Algorithms that a block or a cooperative grid runs inside a kernel.
#include "support/algorithms.hpp"

namespace suri::test::group_algorithm_test {

struct IsOdd {
    SURI_FN bool operator()(int value) const { return value % 2 != 0; }
};

struct BinOf {
    SURI_FN Index operator()(int value) const { return value % 1100; }
};

enum class Job { reduce, scans, copyIf, histogram, sort, sortByComparison, disorder };

struct Arrays {
    View<int> keys;
    View<int> values;
    View<int> spareKeys;
    View<int> spareValues;
    View<Index> counts;
    View<Index> results; ///< One for each thread.
};

/// Each thread writes some of the input just before the call, and reads what others wrote just after it.
template <bool byGrid>
struct Run {
    static constexpr bool cooperative = byGrid;

    SURI_FN void operator()(auto const& acc, Job job, View<int const> given, Arrays const& arrays) const {
        if constexpr (byGrid)
            run(acc.grid, job, given, arrays);
        else
            run(acc.block, job, given, arrays);
    }

    SURI_FN static void run(auto const& group, Job job, View<int const> given, Arrays const& arrays) {
        auto const [keys, values, spareKeys, spareValues, counts, results] = arrays;
        for (Index const i : group.each(given.size())) {
            keys[given.size() - 1 - i] = given[given.size() - 1 - i];
            values[i] = static_cast<int>(i);
        }
        Index result = 0;
        if (job == Job::reduce) {
            result = suri::reduce(group, keys, 5, ComposePacked{}) + suri::reduce(group, keys, Index{1});
        } else if (job == Job::scans) {
            suri::inclusiveScan(group, keys, values, ComposePacked{});
            suri::exclusiveScan(group, keys, keys, 5, ComposePacked{});
        } else if (job == Job::copyIf) {
            result = suri::copyIf(group, keys, keys, IsOdd{});
        } else if (job == Job::histogram) {
            suri::histogram(group, keys, counts, BinOf{});
        } else if (job == Job::sort) {
            suri::sortByKey(group, keys, values, spareKeys, spareValues);
        } else if (job == Job::sortByComparison) {
            suri::sortByKey(group, keys, values, spareKeys, spareValues, ByLowBits{});
        } else {
            suri::sortByKey(group, keys, values, spareKeys, spareValues, Disorder{1});
        }
        results[group.rank()] = result + (keys.empty() ? 0 : keys[group.rank() * 7 % keys.size()]);
    }
};

/// What a job must leave.
struct Outcome {
    Outcome(Job job, std::vector<int> const& given, Index bins)
        : keys{given}, values{positions(static_cast<Index>(given.size()))},
          counts(bins, job == Job::histogram ? 0 : -1) {
        if (job == Job::reduce) {
            result = std::accumulate(keys.begin(), keys.end(), 5, ComposePacked{}) +
                     std::accumulate(keys.begin(), keys.end(), 1L);
        } else if (job == Job::scans) {
            std::inclusive_scan(given.begin(), given.end(), values.begin(), ComposePacked{});
            std::exclusive_scan(given.begin(), given.end(), keys.begin(), 5, ComposePacked{});
        } else if (job == Job::copyIf) {
            result = std::copy_if(given.begin(), given.end(), keys.begin(), IsOdd{}) - keys.begin();
        } else if (job == Job::histogram) {
            for (int const key : given)
                if (BinOf{}(key) >= 0 && BinOf{}(key) < bins)
                    ++counts[BinOf{}(key)];
        } else {
            values = job == Job::sort ? stableOrder(given, std::less{}) : stableOrder(given, ByLowBits{});
            keys = gathered(given, values);
        }
    }

    std::vector<int> keys;
    std::vector<int> values;
    std::vector<Index> counts;
    Index result = 0;
};

template <bool byGrid>
void checkJobs(WorkDiv<1> const& division, std::vector<int> const& given) {
    Queue const queue{testDevice()};
    auto const in = queue.upload(given);
    auto arrays = alloc<int>(queue, Vec{4, in.size()});
    auto counts = alloc<Index>(queue, in.size() % 2 == 0 ? 1050 : 300);
    auto results = alloc<Index>(queue, division.blocks * division.threads);
    for (Job const job :
         {Job::reduce, Job::scans, Job::copyIf, Job::histogram, Job::sort, Job::sortByComparison, Job::disorder}) {
        CAPTURE(job, given.size(), division.blocks[0], division.threads[0]);
        queue.fill(counts, -1);
        queue.launch(division, Run<byGrid>{}, job, in,
                     Arrays{slice<0>(arrays, 0), slice<0>(arrays, 1), slice<0>(arrays, 2), slice<0>(arrays, 3),
                            counts.view(), results.view()});
        Outcome expected{job, given, counts.size()};
        auto const values = queue.download(slice<0>(arrays, 1));
        if (job == Job::disorder) {
            expected.values = values;
            REQUIRE((gathered(values, stableOrder(values, std::less{})) == positions(in.size())));
            expected.keys = gathered(given, values);
        }
        CHECK((queue.download(slice<0>(arrays, 0)) == expected.keys));
        CHECK((values == expected.values));
        CHECK((queue.download(counts) == expected.counts));
        std::vector<Index> seen;
        seen.reserve(results.size());
        for (Index rank = 0; rank < results.size(); ++rank)
            seen.push_back(expected.result + (given.empty() ? 0 : expected.keys[rank * 7 % in.size()]));
        CHECK((queue.download(results) == seen));
    }
}

TEST_CASE("a block of any size runs each algorithm") {
    Index const threads = GENERATE(1, 37, 256);
    checkJobs<false>({1, threads}, intsOf(GENERATE(Pattern::random, Pattern::fewValues), GENERATE(0, 1, 30, 1501)));
}

TEST_CASE("a cooperative grid of any size runs each algorithm") {
    auto division = GENERATE(WorkDiv{1, 1}, WorkDiv{3, 70}, WorkDiv{4, 288});
    // nvcc 12 gives this kernel too many registers for the largest block.
    if (plan(testDevice(), division, Run<true>{}, Job::sort, View<int const>{}, Arrays{}).problem)
        division.threads[0] = suri::min(division.threads[0], 256);
    // A lone thread visits every digit for each few keys, which under racecheck takes minutes for thousands.
    int const most = std::is_same_v<Api, Cuda> && division.threads[0] == 1 ? 61 : 3001;
    checkJobs<true>(division, intsOf(GENERATE(Pattern::random, Pattern::fewValues, Pattern::allEqual),
                                     GENERATE_COPY(0, 1, 30, most)));
}

TEST_CASE("a grid of very many blocks runs each algorithm", "[slow]") {
    Queue const queue{testDevice()};
    Index const most =
        plan(queue.device(), WorkDiv{1, 32}, Run<true>{}, Job::sort, View<int const>{}, Arrays{}).maxActiveBlocks;
    checkJobs<true>({suri::min(most, onGpu ? 700 : 70), 32}, randomInts(std::is_same_v<Api, Cuda> ? 300'000 : 6000));
}

/// Each block sorts a column in its shared memory, and leaves the sums of its smallest elements there.
struct SortColumns {
    struct Shared {
        float column[300];
        float spare[300];
    };

    SURI_FN void operator()(auto const& acc, View<float, 2> matrix) const {
        auto& shared = acc.shared();
        for (Index const column : acc.grid.each(matrix.extent(1), acc.block)) {
            for (Index const row : acc.block.each(300))
                shared.column[row] = matrix(row, column);
            suri::sort(acc.block, shared.column, shared.spare);
            suri::inclusiveScan(acc.block, shared.column, slice<1>(matrix, column));
        }
    }
};

TEST_CASE("a block's algorithms take arrays in shared memory, and strided views") {
    Queue const queue{testDevice()};
    std::vector<float> values;
    for (int const bits : randomInts(300 * 5))
        values.push_back(static_cast<float>(bits % 100));
    auto matrix = queue.upload(values, Vec{300, 5});
    auto expected = queue.download(transposed(matrix));
    for (auto column = expected.begin(); column != expected.end(); column += 300) {
        std::sort(column, column + 300);
        std::partial_sum(column, column + 300, column);
    }
    queue.launch(overBlocks(5), SortColumns{}, matrix);
    CHECK(queue.download(transposed(matrix)) == expected);
}

struct SortRows {
    SURI_FN void operator()(auto const& acc, View<int, 2> table) const {
        suri::sortByKey(acc.block, slice<1>(table, 0), slice<1>(table, 1), slice<1>(table, 2), slice<1>(table, 3));
    }
};

TEST_CASE("a block's algorithms take views that interleave") {
    Queue const queue{testDevice()};
    auto const keys = randomInts(201);
    std::vector<int> rows;
    for (int row = 0; row < 201; ++row)
        rows.insert(rows.end(), {keys[row], row, 0, 0});
    auto table = queue.upload(rows, Vec{201, 4});
    queue.launch(WorkDiv{1, 70}, SortRows{}, table);
    CHECK(queue.download(slice<1>(table, 1)) == stableOrder(keys, std::less{}));
}

/// It has no loop, so `over` must still give each item a thread.
struct FillAndSort {
    static constexpr bool cooperative = true;

    SURI_FN void operator()(auto const& acc, StridedView<int> keys, View<int> spare) const {
        if (Index const i = acc.grid.rank(); i < keys.size())
            keys[i] = static_cast<int>(keys.size() - 1 - i);
        suri::sort(acc.grid, keys, spare);
    }
};

TEST_CASE("an algorithm does not make a kernel count as one that loops") {
    Queue const queue{testDevice()};
    auto keys = alloc<int>(queue, Vec{1000, 2});
    auto spare = alloc<int>(queue, 1000);
    queue.fill(keys, -1);
    queue.launch(over(1000), FillAndSort{}, slice<1>(keys, 0), spare);
    CHECK(queue.download(slice<1>(keys, 0)) == positions(1000));
}

} // namespace suri::test::group_algorithm_test
