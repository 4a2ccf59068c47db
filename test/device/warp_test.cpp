#include "support/device.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace suri::test::warp_test {

/// Seven bytes, so that a shuffle moves a whole word and part of one, with no default value.
struct Tag {
    SURI_FN explicit Tag(Index rank) {
        for (int i = 0; i < 7; ++i)
            bytes[i] = static_cast<unsigned char>(rank + 31 * i);
    }

    bool operator==(Tag const&) const = default;

    unsigned char bytes[7];
};

struct Received {
    Tag up, down, across, picked;
    LaneMask ballot;

    bool operator==(Received const&) const = default;
};

SURI_FN inline bool votes(Index rank, Index distance) {
    return distance == 0 || (rank + distance % 3) % 3 != 0;
}

struct Shuffle {
    SURI_FN void operator()(auto const& acc, View<Index const> distances, View<Received> received) const {
        auto const& warp = acc.warp;
        Tag const own{acc.block.rank()};
        for (Index i = 0; i < distances.size(); ++i) {
            Received& out = received[i * acc.block.size() + acc.block.rank()];
            out.up = warp.shuffleUp(own, distances[i]);
            out.down = warp.shuffleDown(own, distances[i]);
            out.across = warp.shuffleXor(own, distances[i]);
            out.picked = warp.shuffle(own, (5 * warp.rank() + i) % warp.size());
            out.ballot = warp.ballot(votes(acc.block.rank(), distances[i]));
        }
    }
};

struct ShuffleInFullWarps : Shuffle {
    static constexpr Vec block{128};
};

inline std::vector<Received> expectedFor(std::vector<Index> const& distances, Index threads) {
    Index const width = testDevice().properties().warpWidth;
    std::vector<Received> expected;
    for (Index i = 0; i < std::ssize(distances); ++i)
        for (Index rank = 0; rank < threads; ++rank) {
            Index const lane = rank % width;
            Index const first = rank - lane;
            Index const lanes = std::min(width, threads - first);
            auto const from = [&](Index source) { return Tag{source >= 0 && source < lanes ? first + source : rank}; };
            LaneMask ballot = 0;
            for (Index other = 0; other < lanes; ++other)
                ballot |= LaneMask{votes(first + other, distances[i])} << other;
            expected.push_back({from(lane - distances[i]), from(lane + distances[i]), from(lane ^ distances[i]),
                                from((5 * lane + i) % lanes), ballot});
        }
    return expected;
}

template <class Kernel>
void checkShuffles(Kernel const& kernel, Index threads, std::vector<Index> const& distances) {
    Queue const queue{testDevice()};
    auto const expected = expectedFor(distances, threads);
    auto buffer = alloc<Received>(queue, expected.size());
    queue.launch(WorkDiv{1, threads}, kernel, queue.upload(distances), buffer);
    auto const received = queue.download(buffer);
    for (Index i = 0; i < std::ssize(distances); ++i) {
        CAPTURE(threads, distances[i]);
        CHECK(std::equal(&received[i * threads], &received[i * threads] + threads, &expected[i * threads]));
    }
}

inline void checkEveryBlock(std::vector<Index> const& distances) {
    for (Index const threads : {1, 5, 33, 64, 100})
        checkShuffles(Shuffle{}, threads, distances);
    checkShuffles(ShuffleInFullWarps{}, 128, distances);
}

TEST_CASE("shuffles and ballots reach every lane that is present, and no other") {
    static_assert(sizeof(LaneMask) == 8);
    checkEveryBlock({0, 1, 2, 3, 7, 16, 31, 32, 33, 63});
}

TEST_CASE("a shuffle by a negative distance goes the other way") {
    checkEveryBlock({-1, -5, -31, -32, -63});
}

TEST_CASE("a shuffle by a distance beyond the warp keeps the lane's own value") {
    constexpr Index beyondInt = Index{1} << 32;
    checkEveryBlock({64, 65, -64, 1000, beyondInt / 2, -beyondInt / 2, beyondInt + 1, 1 - beyondInt});
}

/// The same with numbers that the compiler knows, for which AMD has instructions of its own.
template <Index... distances>
struct ShuffleByConstants {
    SURI_FN void operator()(auto const& acc, View<Index const>, View<Received> received) const {
        Index i = 0;
        (shuffle<distances>(acc, i, received[i * acc.block.size() + acc.block.rank()]), ...);
    }

    template <Index distance>
    SURI_FN static void shuffle(auto const& acc, Index& i, Received& out) {
        auto const& warp = acc.warp;
        Tag const own{acc.block.rank()};
        out.up = warp.shuffleUp(own, distance);
        out.down = warp.shuffleDown(own, distance);
        out.across = warp.shuffleXor(own, distance);
        out.picked = warp.shuffle(own, (5 * warp.rank() + i++) % warp.size());
        out.ballot = warp.ballot(votes(acc.block.rank(), distance));
    }
};

using ShuffleByUsualConstants = ShuffleByConstants<1, 2, 3, 4, 8, 16, 32>;

struct ShuffleFullWarpsByConstants : ShuffleByUsualConstants {
    static constexpr Vec block{128};
};

TEST_CASE("shuffles by constants reach the same lanes") {
    std::vector<Index> const distances{1, 2, 3, 4, 8, 16, 32};
    for (Index const threads : {1, 5, 19, 45, 64, 100})
        checkShuffles(ShuffleByUsualConstants{}, threads, distances);
    checkShuffles(ShuffleFullWarpsByConstants{}, 128, distances);
}

struct SumZeros {
    SURI_FN void operator()(auto const& acc, float zero, View<float, 2> sums) const {
        Index const rank = acc.block.rank();
        sums(rank, 0) = acc.warp.inclusiveScan(zero);
        sums(rank, 1) = acc.block.reduce(zero);
        sums(rank, 2) = acc.warp.shuffle(rank % acc.warp.width() == 3 ? zero : 1, 3);
    }
};

TEST_CASE("sums and a shuffle from one lane keep the sign of a zero") {
    Queue const queue{testDevice()};
    float const zero = GENERATE(0.0F, -0.0F);
    auto sums = alloc<float>(queue, Vec{100, 3});
    queue.launch(WorkDiv{1, 100}, SumZeros{}, zero, sums);
    CHECK(std::ranges::all_of(queue.download(sums),
                              [zero](float sum) { return sum == 0 && std::signbit(sum) == std::signbit(zero); }));
}

/// Each thread passes a value on to the next of its group through plain memory, `steps` times.
struct Rotate {
    static constexpr bool cooperative = true;

    SURI_FN void operator()(auto const& acc, int steps, View<int, 2> cells) const {
        Index const own = acc.grid.rank();
        rotate(acc.warp, steps, &cells(0, own - acc.warp.rank()));
        rotate(acc.block, steps, &cells(1, own - acc.block.rank()));
        rotate(acc.grid, steps, &cells(2, 0));
    }

    SURI_FN static void rotate(auto const& group, int steps, int* cells) {
        for (int step = 0; step < steps; ++step) {
            int const next = cells[(group.rank() + 1) % group.size()];
            group.sync();
            cells[group.rank()] = next;
            group.sync();
        }
    }
};

TEST_CASE("after sync, a thread sees what the others of its warp, block or grid wrote") {
    constexpr int steps = 7;
    constexpr Index threads = 100;
    Queue const queue{testDevice()};
    Index const fit = plan(queue.device(), WorkDiv{1, threads}, Rotate{}, steps, View<int, 2>{}).maxActiveBlocks;
    Index const blocks = std::min<Index>(fit, 5);
    Index const size = blocks * threads;
    std::vector<int> cells(3 * size);
    for (Index i = 0; i < 3 * size; ++i)
        cells[i] = static_cast<int>(i);
    auto buffer = queue.upload(cells, Vec{3, size});
    queue.launch(WorkDiv{blocks, threads}, Rotate{}, steps, buffer);

    auto const rotate = [&](Index first, Index count) {
        std::rotate(&cells[first], &cells[first] + steps % count, &cells[first] + count);
    };
    Index const width = queue.device().properties().warpWidth;
    for (Index block = 0; block < blocks; ++block) {
        for (Index first = 0; first < threads; first += width)
            rotate(block * threads + first, std::min(width, threads - first));
        rotate(size + block * threads, threads);
    }
    rotate(2 * size, size);
    CHECK(queue.download(buffer) == cells);
}

} // namespace suri::test::warp_test
