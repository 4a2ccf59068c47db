// What becomes of bool, NaN and numbers of two types where values are combined.
#include "support/device.hpp"

#include <suri/algorithm.hpp>

#include <algorithm>
#include <cmath>
#include <vector>

namespace suri::test::numbers_test {

struct Sums {
    Index before;
    Index through;
    Index total;
    Index bytesBefore;

    bool operator==(Sums const&) const = default;
};

struct SumNarrowValues {
    SURI_FN void operator()(auto const& acc, View<Sums> out) const {
        bool const keep = acc.block.rank() % 2 == 0;
        Sums& own = out[acc.block.rank()];
        own.before = acc.block.exclusiveScan(keep, 0);
        own.through = acc.block.inclusiveScan(keep);
        own.total = acc.block.reduce(keep);
        own.bytesBefore = acc.block.exclusiveScan(static_cast<unsigned char>(200), Index{1} << 40);
    }
};

TEST_CASE("a sum of bool is a count, and a scan is as wide as its init") {
    constexpr Index threads = 70;
    Queue const queue{testDevice()};
    auto out = alloc<Sums>(queue, threads);
    queue.launch(WorkDiv{1, threads}, SumNarrowValues{}, out);
    std::vector<Sums> expected(threads);
    for (Index rank = 0; rank < threads; ++rank)
        expected[rank] = {(rank + 1) / 2, rank / 2 + 1, threads / 2, (Index{1} << 40) + 200 * rank};
    CHECK((queue.download(out) == expected));
}

/// The last two of `out` start as numbers.
struct Extremes {
    SURI_FN void operator()(auto const& acc, View<float const> in, View<float> out) const {
        float const value = in[acc.block.rank()];
        float const least = acc.block.reduce(value, minimum);
        float const greatest = acc.block.reduce(value, maximum);
        if (acc.block.rank() == 0) {
            out[0] = least;
            out[1] = greatest;
        }
        suri::atomicMin(out[2], value);
        suri::atomicMax(out[3], value);
    }
};

TEST_CASE("a NaN at any place is the minimum and the maximum") {
    Queue const queue{testDevice()};
    std::vector<float> values(70, 1);
    values[GENERATE(0, 4, 32, 69)] = NAN;
    auto const in = queue.upload(values);
    auto out = queue.upload(std::vector<float>(4));
    queue.launch(WorkDiv{1, in.size()}, Extremes{}, in, out);
    CHECK(std::ranges::count_if(queue.download(out), [](float value) { return std::isnan(value); }) == 4);
    CHECK(std::isnan(reduce(queue, in, 0, maximum)));
}

TEST_CASE("a reduction of unsigned values cannot start below zero") {
    Queue const queue{testDevice()};
    auto const in = queue.upload(std::vector{5U, 7U});
    Error const error = errorOf([&] { reduce(queue, in, -1, maximum); });
    CHECK(error.kind() == ErrorKind::invalidArgument);
    CHECK(mentions(error, "cannot start at -1"));
    CHECK(reduce(queue, in, 0, maximum) == 7);
}

TEST_CASE("signed values keep their sign after an unsigned init") {
    Queue const queue{testDevice()};
    auto const in = queue.upload(std::vector{-5, 3});
    CHECK(reduce(queue, in, 0U, maximum) == 3);
    CHECK(mentions(errorOf([&] { reduce(queue, in, ~0UL, maximum); }), "cannot start above"));
}

enum { side = 3 }; // NOLINT(performance-enum-size): as C programs have it.

struct NumberCells {
    SURI_FN void operator()(auto const& acc, View<int, 2> cells) const {
        for (auto const round : acc.block.each(side))
            cells(acc.grid.block(), acc.block.thread()) = static_cast<int>(side * acc.grid.block() + round);
    }
};

TEST_CASE("an enumerator is an extent, and a Vec of one axis an index") {
    Queue const queue{testDevice()};
    auto cells = alloc<int>(queue, Vec{side, side});
    queue.launch(WorkDiv{side, side}, NumberCells{}, cells);
    CHECK(queue.download(cells) == std::vector{0, 1, 2, 3, 4, 5, 6, 7, 8});
    CHECK(alloc<int>(queue, side).size() == 3);
    CHECK(over(side) == over(3));
}

} // namespace suri::test::numbers_test
