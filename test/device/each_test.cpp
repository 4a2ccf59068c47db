#include "support/device.hpp"

#include <algorithm>
#include <random>
#include <vector>

namespace suri::test::each_test {

/// The last N axes, with 1 in front where `vec` has too few.
template <int N, int M>
SURI_FN Vec<N> lastAxes(Vec<M> const& vec, Index padding = 1) {
    Vec<N> result = Vec<N>::all(padding);
    for (int axis = 1; axis <= suri::min(N, M); ++axis)
        result[N - axis] = vec[M - axis];
    return result;
}

struct Place {
    Vec<3> blockThread, blockThreads, gridThread, gridThreads, block, blocks;
    Index lane, lanes, width, blockRank, blockSize, gridRank, gridSize;

    bool operator==(Place const&) const = default;
};

struct Locate {
    SURI_FN void operator()(auto const& acc, View<Place> places) const {
        static_assert(minWarpSize <= maxWarpSizeOf<decltype(acc)> && maxWarpSizeOf<decltype(acc)> <= maxWarpSize);
        places[acc.grid.rank()] = {lastAxes<3>(acc.block.thread(), 0),
                                   lastAxes<3>(acc.block.threads()),
                                   lastAxes<3>(acc.grid.thread(), 0),
                                   lastAxes<3>(acc.grid.threads()),
                                   lastAxes<3>(acc.grid.block(), 0),
                                   lastAxes<3>(acc.grid.blocks()),
                                   acc.warp.rank(),
                                   acc.warp.size(),
                                   acc.warp.width(),
                                   acc.block.rank(),
                                   acc.block.size(),
                                   acc.grid.rank(),
                                   acc.grid.size()};
    }
};

struct LocateInFixedBlock : Locate {
    static constexpr Vec block{2, 5, 7};
};

inline std::vector<Vec<3>> rowMajor(Vec<3> const& extent) {
    std::vector<Vec<3>> result;
    for (Index z = 0; z < extent[0]; ++z)
        for (Index y = 0; y < extent[1]; ++y)
            for (Index x = 0; x < extent[2]; ++x)
                result.emplace_back(z, y, x);
    return result;
}

inline std::vector<Place> expectedPlaces(Vec<3> const& blocks, Vec<3> const& threads) {
    Index const width = testDevice().properties().warpWidth;
    Index const size = threads.product();
    std::vector<Place> places;
    for (Vec<3> const& block : rowMajor(blocks)) {
        Index rank = 0;
        for (Vec<3> const& thread : rowMajor(threads)) {
            places.push_back({thread, threads, block * threads + thread, blocks * threads, block, blocks, rank % width,
                              std::min(width, size - rank / width * width), width, rank, size, std::ssize(places),
                              blocks.product() * size});
            ++rank;
        }
    }
    return places;
}

template <int N, class Kernel>
bool locates(WorkDiv<N> const& workDiv, Kernel const& kernel) {
    Queue const queue{testDevice()};
    auto const expected = expectedPlaces(lastAxes<3>(workDiv.blocks), lastAxes<3>(workDiv.threads));
    auto places = queue.upload(std::vector<Place>(expected.size()));
    queue.launch(workDiv, kernel, places);
    return queue.download(places) == expected;
}

TEST_CASE("every thread knows its place in its warp, block and grid, in row-major order") {
    CHECK(locates(WorkDiv{1, 1}, Locate{}));
    CHECK(locates(WorkDiv{5, 97}, Locate{}));
    CHECK(locates(WorkDiv{Vec{3, 2}, Vec{5, 13}}, Locate{}));
    CHECK(locates(WorkDiv{Vec{2, 3, 4}, Vec{3, 7, 5}}, Locate{}));
    CHECK(locates(WorkDiv{Vec{4, 1, 3}, LocateInFixedBlock::block}, LocateInFixedBlock{}));
}

enum class Sharers { warp, block, grid, blocks };

/// An extent whose rank is known only at run time, so that one kernel serves all.
struct Box {
    int rank;
    Vec<5> extent; ///< 1 on the axes in front.

    SURI_FN Index items() const { return suri::max(extent, Vec<5>{}).product(); }
};

/// What an index holds once one thread has visited it in both passes.
inline constexpr Index firstVisit = Index{1} << 44;
inline constexpr Index secondVisit = Index{1} << 24;

/// Adds to the mark of each index, twice over. The thread's rank cancels only if both passes give it the same indices.
/// Each group has a row of marks, and the last mark of all counts indices outside the box.
template <bool everyGroup>
struct Mark {
    SURI_FN void operator()(auto const& acc, Sharers sharers, Box box, View<Index> marks) const {
        Index const block = acc.grid.rank() / acc.block.size();
        Index row = 0;
        if (sharers == Sharers::block)
            row = block;
        if (sharers == Sharers::warp)
            row = block * ceilDiv(acc.block.size(), acc.warp.width()) + acc.block.rank() / acc.warp.width();
        // This cancels only if the threads that visit an index are those of one block.
        Index const witness =
            sharers == Sharers::blocks ? block * (acc.block.rank() == 0 ? 1 - acc.block.size() : 1) : 0;

        for (int pass = 0; pass < 2; ++pass) {
            Index const amount = pass == 0 ? firstVisit + acc.grid.rank() + witness : secondVisit - acc.grid.rank();
            Pen const pen{box.extent, marks.data() + row * box.items(), &marks[marks.size() - 1], amount};
            if (box.rank == 1)
                visit(acc, sharers, box.extent[4], pen);
            else if (box.rank == 2)
                visit(acc, sharers, lastAxes<2>(box.extent), pen);
            else if (box.rank == 3)
                visit(acc, sharers, lastAxes<3>(box.extent), pen);
            else if (box.rank == 4)
                visit(acc, sharers, lastAxes<4>(box.extent), pen);
            else
                visit(acc, sharers, box.extent, pen);
        }
    }

private:
    struct Pen {
        [[gnu::noinline]] SURI_FN void mark(Vec<5> const& index) const {
            View<Index, 5> const view{row, extent};
            suri::atomicAdd(view.contains(index) ? view[index] : *outside, amount);
        }

        template <class Range>
        SURI_FN void markAll(Range const& range) const {
            for (auto const index : range)
                mark(lastAxes<5>(Vec{index}, 0));
        }

        Vec<5> extent;
        Index* row;
        Index* outside;
        Index amount;
    };

    template <class Extent>
    SURI_FN static void visit(auto const& acc, Sharers sharers, Extent const& extent, Pen const& pen) {
        static_assert(std::is_same_v<decltype(*acc.grid.each(extent).begin()), Extent>);
        if (sharers == Sharers::grid) {
            pen.markAll(acc.grid.each(extent));
        } else if constexpr (everyGroup) {
            if (sharers == Sharers::warp)
                pen.markAll(acc.warp.each(extent));
            else if (sharers == Sharers::block)
                pen.markAll(acc.block.each(extent));
            else
                pen.markAll(acc.grid.eachBlock(extent));
        }
    }
};

struct MarkInFixedRow : Mark<false> {
    static constexpr Vec block{96};
};

struct MarkInFixedTile : Mark<false> {
    static constexpr Vec block{3, 11};
};

inline Box boxOf(int rank, Vec<5> extent) {
    for (int axis = 0; axis < 5 - rank; ++axis)
        extent[axis] = 1;
    return {rank, extent};
}

/// How many marks are wrong after the launch, given the number of groups and of visitors to each index.
template <class Division, class Kernel>
Index wrongMarks(Division const& division, Kernel const& kernel, Sharers sharers, Box const& box, Index groups = 1,
                 Index visitors = 1) {
    Queue const queue{testDevice()};
    auto buffer = queue.upload(std::vector<Index>(groups * box.items() + 1));
    queue.launch(division, kernel, sharers, box, buffer);
    auto const marks = queue.download(buffer);
    Index const right = std::count(marks.begin(), marks.end() - 1, visitors * (firstVisit + secondVisit));
    return groups * box.items() - right + (marks.back() == 0 ? 0 : 1);
}

template <int N>
void checkEveryGroup(WorkDiv<N> const& workDiv, Box const& box) {
    Index const blocks = workDiv.blocks.product();
    Index const threads = workDiv.threads.product();
    Index const warps = blocks * ceilDiv(threads, testDevice().properties().warpWidth);
    CAPTURE(N, blocks, threads, box.rank, box.items());
    CHECK(wrongMarks(workDiv, Mark<true>{}, Sharers::warp, box, warps) == 0);
    CHECK(wrongMarks(workDiv, Mark<true>{}, Sharers::block, box, blocks) == 0);
    CHECK(wrongMarks(workDiv, Mark<true>{}, Sharers::grid, box) == 0);
    CHECK(wrongMarks(workDiv, Mark<true>{}, Sharers::blocks, box, 1, threads) == 0);
}

inline void checkEveryLaunchRank(Box const& box) {
    checkEveryGroup(WorkDiv{1, 1}, box);
    checkEveryGroup(WorkDiv{3, 70}, box);
    checkEveryGroup(WorkDiv{Vec{2, 3}, Vec{5, 7}}, box);
    checkEveryGroup(WorkDiv{Vec{2, 3, 2}, Vec{3, 2, 4}}, box);
}

TEST_CASE("each and eachBlock give every index once, and the same again, for any rank of extent and launch") {
    for (int rank = 1; rank <= 5; ++rank)
        for (Vec<5> const& extent : {Vec{1, 1, 1, 1, 1}, Vec{2, 3, 7, 2, 3}, Vec{1, 2, 1, 13, 23}})
            checkEveryLaunchRank(boxOf(rank, extent));
    checkEveryLaunchRank(boxOf(1, Vec<5>::all(433)));
}

TEST_CASE("each and eachBlock give nothing for an extent with an empty or negative axis") {
    for (int rank = 1; rank <= 5; ++rank)
        for (Vec<5> const& extent : {Vec{2, 2, 2, 2, 0}, Vec{2, 2, 2, 2, -3}, Vec{-2, -2, -2, -2, -2}})
            checkEveryLaunchRank(boxOf(rank, extent));
    checkEveryLaunchRank({2, {1, 1, 1, 0, 5}});
    checkEveryLaunchRank({3, {1, 1, -2, -3, 5}});
    checkEveryLaunchRank({5, {-2, -3, 2, 2, 2}});
}

template <int N, class Kernel>
void checkOver(Kernel const& kernel, std::mt19937& random) {
    constexpr Index longest[] = {5000, 120, 24, 10, 6};
    for (int trial = 0; trial < 12; ++trial) {
        Vec<N> extent;
        Vec<N> items;
        for (int axis = 0; axis < N; ++axis) {
            extent[axis] = random() % 4 == 0 ? 1 : 1 + static_cast<Index>(random() % longest[N - 1]);
            items[axis] = 1 + static_cast<Index>(random() % 9);
        }
        auto const plain = over(extent);
        auto const division = trial % 3 == 0   ? plain
                              : trial % 3 == 1 ? plain.perThread(items)
                                               : plain.perThread(items[0]);
        CAPTURE(N, trial);
        CHECK(wrongMarks(division, kernel, Sharers::grid, {N, lastAxes<5>(extent)}) == 0);
    }
}

TEST_CASE("whatever over chooses for a free block launches, and covers each index once") {
    std::mt19937 random{1};
    checkOver<1>(Mark<true>{}, random);
    checkOver<2>(Mark<true>{}, random);
    checkOver<3>(Mark<true>{}, random);
    checkOver<5>(Mark<true>{}, random);
}

TEST_CASE("whatever over chooses for a fixed block of any rank launches, and covers each index once") {
    std::mt19937 random{2};
    checkOver<1>(MarkInFixedRow{}, random);
    checkOver<3>(MarkInFixedRow{}, random);
    checkOver<1>(MarkInFixedTile{}, random);
    checkOver<2>(MarkInFixedTile{}, random);
    checkOver<4>(MarkInFixedTile{}, random);
}

TEST_CASE("over covers more rows than a grid may have blocks on that axis", "[slow]") {
    Vec const rows{3 * 65536 + 5, 1};
    CHECK(wrongMarks(over(rows), Mark<true>{}, Sharers::grid, {2, lastAxes<5>(rows)}) == 0);
    CHECK(wrongMarks(over(rows).perThread(1), MarkInFixedTile{}, Sharers::grid, {2, lastAxes<5>(rows)}) == 0);
    Vec const planes{70000, 1, 2};
    CHECK(wrongMarks(over(planes).perThread(1), Mark<true>{}, Sharers::grid, {3, lastAxes<5>(planes)}) == 0);
}

struct CountAndSum {
    SURI_FN void operator()(auto const& acc, Index items, View<unsigned long> totals) const {
        unsigned long count = 0;
        unsigned long sum = 0;
        for (Index const i : acc.grid.each(items)) {
            ++count;
            sum += static_cast<unsigned long>(i);
        }
        suri::atomicAdd(totals[0], count);
        suri::atomicAdd(totals[1], sum);
    }
};

TEST_CASE("each covers more than 2^32 items", "[slow][huge]") {
    constexpr Index items = (Index{1} << 32) + 1001;
    Queue const queue{testDevice()};
    auto totals = queue.upload(std::vector<unsigned long>(2));
    if (queue.device().properties().simulated) {
        // The plain CPU has shown the loop, which takes seconds; what differs here is the division.
        auto const planned = plan(queue.device(), over(items), CountAndSum{}, items, totals);
        REQUIRE(!planned.problem);
        CHECK((planned.workDiv.blocks * planned.workDiv.threads * planned.itemsPerThread).product() >= items);
    } else {
        queue.launch(over(items), CountAndSum{}, items, totals);
        constexpr auto count = static_cast<unsigned long>(items);
        CHECK(queue.download(totals) == std::vector{count, (count - 1) / 2 * count});
    }
}

} // namespace suri::test::each_test
