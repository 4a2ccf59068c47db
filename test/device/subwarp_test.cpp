#include "support/device.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>
#include <random>
#include <vector>

namespace suri::test::subwarp_test {

/// Appends the digits of `b`, in base 4, to those of `a`. It does not commute.
struct Digits {
    SURI_FN friend Digits operator+(Digits a, Digits b) {
        return {a.value << 2 * b.count | b.value, a.count + b.count};
    }
    friend bool operator==(Digits, Digits) = default;

    unsigned long value;
    int count;
};

/// What a thread learns from each member of its group.
struct Seen {
    friend bool operator==(Seen const&, Seen const&) = default;

    int rank;
    int size;
    int sum;
    unsigned long ordered;
    int inclusive;
    int exclusive;
    int first;
    int last;
    int up;
    int down;
    int across;
    int odd;
    LaneMask ballot;
    LaneMask match;
    int neighbours;
    int share;
};

SURI_FN Seen tryAll(auto const& group, int value, View<int> mailbox, int thread) {
    Seen seen{};
    seen.rank = group.rank();
    seen.size = group.size();
    seen.sum = group.reduce(value);
    seen.ordered = group.reduce(Digits{static_cast<unsigned>(value) % 4, group.rank() < 31 ? 1 : 0}).value;
    seen.inclusive = group.inclusiveScan(value);
    seen.exclusive = group.exclusiveScan(value, 1000);
    seen.first = group.broadcast(value, 0);
    seen.last = group.shuffle(value, group.size() - 1);
    seen.up = group.shuffleUp(value, 1);
    seen.down = group.shuffleDown(value, 2);
    seen.across = group.shuffleXor(value, 1);
    seen.odd = group.count(value % 2 != 0);
    seen.ballot = group.ballot(value % 2 != 0);
    seen.match = group.match(static_cast<unsigned char>(value % 3));
    mailbox[thread] = value;
    int const next = group.shuffleDown(thread, 1);
    group.sync();
    seen.neighbours = mailbox[next];
    for (Index const i : group.each(Box{-3, 40}))
        seen.share += static_cast<int>(i);
    seen.share = group.reduce(seen.share);
    return seen;
}

Seen expectedOf(std::vector<int> const& members, int rank) {
    auto const size = static_cast<int>(members.size());
    auto const at = [&](int other) { return members[other >= 0 && other < size ? other : rank]; };
    int const before = std::accumulate(members.begin(), members.begin() + rank, 0);
    Seen seen{rank,
              size,
              std::accumulate(members.begin(), members.end(), 0),
              0,
              before + at(rank),
              1000 + before,
              at(0),
              at(size - 1),
              at(rank - 1),
              at(rank + 2),
              at(rank ^ 1),
              0,
              0,
              0,
              at(rank + 1),
              774};
    for (int other = 0; other < size; ++other) {
        seen.ordered = seen.ordered << (other < 31 ? 2 : 0) | members[other] % 4;
        seen.odd += members[other] % 2;
        seen.ballot |= static_cast<LaneMask>(members[other] % 2) << other;
        seen.match |= LaneMask{members[other] % 3 == at(rank) % 3} << other;
    }
    return seen;
}

/// Neighbouring sub-warps take different branches, and one in three does nothing.
template <int N>
struct InSubwarps {
    SURI_FN void operator()(auto const& acc, View<int const> values, View<int> mailbox, View<Seen> out) const {
        auto const group = subwarp<N>(acc);
        int const thread = acc.block.rank();
        if (thread / N % 3 == 0)
            out[thread] = tryAll(group, values[thread], mailbox, thread);
        else if (thread / N % 3 == 1)
            for (int round = 0; round <= thread / N % 4; ++round)
                out[thread].sum += group.reduce(values[thread]);
    }
};

struct AmongPeers {
    SURI_FN void operator()(auto const& acc, View<int const> values, View<int> mailbox, View<Seen> out) const {
        int const thread = acc.block.rank();
        out[thread] = tryAll(acc.warp.peers(Vec{values[thread] % 5, 1}), values[thread], mailbox, thread);
    }
};

struct Block {
    template <class Kernel>
    Block(Kernel const& kernel, int threads) : values(threads) {
        std::minstd_rand engine{static_cast<unsigned>(threads)};
        std::ranges::generate(values, [&] { return static_cast<int>(engine() % 1000); });
        Queue const queue{testDevice()};
        auto mailbox = alloc<int>(queue, threads);
        auto out = queue.upload(std::vector<Seen>(threads));
        queue.launch(WorkDiv{1, threads}, kernel, queue.upload(values), mailbox, out);
        seen = queue.download(out);
    }

    std::vector<int> values;
    std::vector<Seen> seen;
};

template <int N>
void checkSubwarps(int threads) {
    Block const block{InSubwarps<N>{}, threads};
    for (int thread = 0; thread < threads; ++thread) {
        CAPTURE(N, threads, thread);
        int const first = thread / N * N;
        Seen const all = expectedOf(
            {block.values.begin() + first, block.values.begin() + suri::min(first + N, threads)}, thread % N);
        Seen other{};
        other.sum = thread / N % 3 == 1 ? all.sum * (thread / N % 4 + 1) : 0;
        REQUIRE(block.seen[thread] == (thread / N % 3 == 0 ? all : other));
    }
}

TEST_CASE("sub-warps have all that a warp has, on different paths and where the last is partial") {
    int const threads = GENERATE(1, 3, 99, 128);
    checkSubwarps<1>(threads);
    checkSubwarps<8>(threads);
    checkSubwarps<32>(threads);
}

TEST_CASE("the peers of a value have all that a warp has") {
    int const threads = GENERATE(1, 99, 128);
    int const width = testDevice().properties().warpWidth;
    Block const block{AmongPeers{}, threads};
    for (int thread = 0; thread < threads; ++thread) {
        CAPTURE(threads, thread);
        std::vector<int> members;
        int rank = 0;
        for (int other = thread / width * width; other < suri::min(thread / width * width + width, threads); ++other)
            if (block.values[other] % 5 == block.values[thread] % 5) {
                rank = other == thread ? static_cast<int>(members.size()) : rank;
                members.push_back(block.values[other]);
            }
        REQUIRE(block.seen[thread] == expectedOf(members, rank));
    }
}

struct Match {
    SURI_FN void operator()(auto const& acc, View<LaneMask, 2> out) const {
        int const lane = acc.warp.rank();
        out(0, lane) = acc.warp.match(lane % 3);
        out(1, lane) = acc.warp.match(static_cast<double>(lane % 3));
        out(2, lane) = acc.warp.match(static_cast<char>(lane % 3 * 63));
    }
};

TEST_CASE("match gives the lanes of a partial warp that have a lane's value") {
    Queue const queue{testDevice()};
    Index const lanes = queue.device().properties().warpWidth - 1;
    auto out = alloc<LaneMask>(queue, Vec{3, lanes});
    queue.launch(WorkDiv{1, lanes}, Match{}, out);
    auto const masks = queue.download(out);
    for (Index i = 0; i < out.size(); ++i)
        CHECK(masks[i] == (0x9249'2492'4924'9249UL << i % lanes % 3 & ((1UL << lanes) - 1)));
}

/// Each group adds its size to each of its items, by its first lane.
struct ShareOut {
    SURI_FN void operator()(auto const& acc, View<int, 3> marks) const {
        auto const mark = [&](auto const& group, Index layer, Vec<2> const& at) {
            if (group.all(group.broadcast(at, 0) == at) && group.rank() == 0)
                atomicAdd(marks(layer, at[0] + 1, at[1]), 1);
        };
        Box const box{Vec{-1, 0}, Vec{marks.extent(1) - 1, marks.extent(2)}};
        auto const four = subwarp<4>(acc);
        for (auto const at : acc.grid.each(box, four))
            mark(four, 0, at);
        for (auto const at : acc.grid.each(box, acc.warp))
            mark(acc.warp, 1, at);
        for (auto const at : acc.grid.each(box, acc.block))
            mark(acc.block, 2, at);
        if (acc.grid.block() == Vec{0, 0})
            for (auto const at : acc.block.each(box, four))
                mark(four, 3, at);
    }
};

TEST_CASE("groups share out an extent, and all threads of one get the same indices") {
    Queue const queue{testDevice()};
    auto marks = alloc<int>(queue, Vec{4, 7, 11});
    auto const check = [&](auto const& division) {
        queue.fill(marks, 0);
        queue.launch(division, ShareOut{}, marks);
        CHECK(queue.download(marks) == std::vector(4 * 7 * 11, 1));
    };
    check(WorkDiv{Vec{1, 1}, Vec{1, 1}});
    check(WorkDiv{Vec{2, 3}, Vec{7, 10}});
    check(over(Vec{7, 11}).threadsPerItem(4));
    check(overBlocks(Vec{7, 11}));
}

/// These have no loop.
struct CountThreadsOfItem {
    SURI_FN void operator()(auto const& acc, Index threads, View<int> counts, View<Index> blocks) const {
        if (Index const item = acc.grid.rank() / threads; item < counts.size()) {
            atomicAdd(counts[item], 1);
            atomicOr(blocks[item], Index{1} << acc.grid.block() % 60);
        }
    }
};

struct MarkOwnBlock {
    SURI_FN void operator()(auto const& acc, View<int, 2> marks) const {
        if (acc.block.rank() == 0)
            ++marks[acc.grid.block()];
    }
};

TEST_CASE("threadsPerItem and overBlocks give each item its threads, or refuse") {
    Queue const queue{testDevice()};
    for (Index const threads : {1, 3, 8, 512}) {
        auto counts = queue.upload(std::vector(37, 0));
        auto blocks = queue.upload(std::vector<Index>(37));
        queue.launch(over(37).threadsPerItem(threads), CountThreadsOfItem{}, threads, counts, blocks);
        CHECK(queue.download(counts) == std::vector(37, static_cast<int>(threads)));
        for (Index const mask : queue.download(blocks))
            CHECK((threads == 3 || std::has_single_bit(static_cast<unsigned long>(mask))));
    }
    auto marks = queue.upload(std::vector(5 * 300, 0), Vec{5, 300});
    queue.launch(overBlocks(marks.extent()), MarkOwnBlock{}, marks);
    queue.launch(overBlocks(Vec{0, 300}), MarkOwnBlock{}, marks);
    CHECK(queue.download(marks) == std::vector(5 * 300, 1));

    auto const problemOf = [&](auto const& division) {
        return errorOf([&] { queue.launch(division, MarkOwnBlock{}, marks); });
    };
    CHECK(mentions(problemOf(over(Vec{1, 4}).threadsPerItem(0)), "at least 1 thread"));
    CHECK(mentions(problemOf(over(Vec{1, 4}).threadsPerItem(Index{1} << 62)), "more threads than an Index can count"));
    CHECK(mentions(problemOf(overBlocks(Vec{1, -4})), "negative"));
    if (onGpu || queue.device().properties().simulated)
        CHECK(mentions(problemOf(overBlocks(Vec{Index{1} << 33, 1})), "too large for a block for each item"));
}

struct ReduceArrays {
    SURI_FN void operator()(auto const& acc, View<Pack<int, 3>> out, View<std::array<int, 2>> bounds) const {
        int const rank = acc.block.rank();
        int const own[3] = {rank, -rank, 1};
        Pack<int, 3> const sum = acc.block.reduce(Pack<int, 3>{{rank, -rank, 1}});
        auto const most = acc.block.reduce(own, maximum);
        auto const least = acc.block.reduce(std::array<int, 2>{{rank + 1, -rank}}, minimum);
        if (rank == 0) {
            out[0] = sum;
            out[1] = most;
            bounds[0] = least;
        }
    }
};

TEST_CASE("a Pack or a small array is reduced element by element") {
    Queue const queue{testDevice()};
    auto out = alloc<Pack<int, 3>>(queue, 2);
    auto bounds = alloc<std::array<int, 2>>(queue, 1);
    queue.launch(WorkDiv{1, 100}, ReduceArrays{}, out, bounds);
    auto const packs = queue.download(out);
    CHECK(std::to_array(packs[0].values) == std::array{4950, -4950, 100});
    CHECK(std::to_array(packs[1].values) == std::array{99, 0, 1});
    CHECK(queue.download(bounds)[0] == std::array{1, -99});
}

} // namespace suri::test::subwarp_test
