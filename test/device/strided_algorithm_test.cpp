// Algorithms on boxes, strided views and indices.
#include "support/algorithms.hpp"

namespace suri::test::strided_algorithm_test {

struct IsOdd {
    SURI_FN bool operator()(Index value) const { return value % 2 != 0; }
};

struct LowBits {
    SURI_FN Index operator()(Index value) const { return value & 7; }
};

struct Weighted {
    SURI_FN Index operator()(Vec<3> const& at) const { return at[0] * 10'000 + at[1] * 100 + at[2]; }
    SURI_FN int operator()(int value, Vec<2> const& at) const { return value ^ static_cast<int>(at[0] * 1000 + at[1]); }
};

TEST_CASE("a box of an array is reduced, in any order and in its own") {
    Queue const queue{testDevice()};
    auto const extent = GENERATE(Vec{0, 3, 3}, Vec{1, 1, 1}, Vec{50, 40, 3}, Vec{3, 7, 70}, Vec{2, 5, 3001});
    auto const array = queue.upload(randomInts((extent + 2).product()), extent + 2);
    auto const interior = array.subview(Box{1, extent + 1});
    auto const values = queue.download(interior);

    CHECK(reduce(queue, interior, 5L) == std::accumulate(values.begin(), values.end(), 5L));
    CHECK(reduce(queue, interior, 5, ComposePacked{}) ==
          std::accumulate(values.begin(), values.end(), 5, ComposePacked{}));
    CHECK(minElement(queue, interior) == std::min_element(values.begin(), values.end()) - values.begin());

    Index expected = 0;
    for (Index i = 0; i < extent.product(); ++i)
        expected += Weighted{}(Vec{i / extent[2] / extent[1], i / extent[2] % extent[1], i % extent[2]} - 2);
    CHECK(transformReduce(queue, indices(Box{-2, extent - 2}), 0, plus, Weighted{}) == expected);
}

TEST_CASE("indices past 2^32 are reduced, and filtered", "[slow][huge]") {
    Queue const queue{testDevice()};
    Index const count = onGpu ? 4'500'000'000 : 100'000;
    CHECK(transformReduce(queue, indices(count), 0, plus, LowBits{}) == count / 8 * 28);

    Index const first = Index{1} << 40;
    auto out = alloc<Index>(queue, 6);
    CHECK(copyIf(queue, indices(Box{first, first + 6}), out, IsOdd{}) == 3);
    CHECK(queue.download(out.subview(0, 3)) == std::vector{first + 1, first + 3, first + 5});
}

TEST_CASE("algorithms read a transposed array and write a column, in row-major order") {
    Queue const queue{testDevice()};
    auto const matrix = queue.upload(intsOf(Pattern::fewValues, 70 * 130), Vec{70, 130});
    auto const in = transposed(matrix);
    auto const values = queue.download(in);
    auto table = alloc<int>(queue, Vec{in.size(), 3});
    auto const out = slice<1>(table, 1);
    queue.fill(table, -9);
    std::vector expected(values.size(), -9);

    SECTION("scan") {
        exclusiveScan(queue, in, out, 5, ComposePacked{});
        std::exclusive_scan(values.begin(), values.end(), expected.begin(), 5, ComposePacked{});
    }
    SECTION("transform") {
        transform(queue, in, indices(in.extent()), out, Weighted{});
        for (Index i = 0; i < in.size(); ++i)
            expected[i] = Weighted{}(values[i], Vec{i / 70, i % 70});
    }
    SECTION("unique") {
        CHECK(unique(queue, in, out) ==
              std::unique_copy(values.begin(), values.end(), expected.begin()) - expected.begin());
    }
    SECTION("partition") {
        expected = values;
        CHECK(partition(queue, in, out, IsOdd{}) ==
              std::stable_partition(expected.begin(), expected.end(), IsOdd{}) - expected.begin());
    }
    SECTION("histogram") {
        histogram(queue, in, out.subview(0, 8), LowBits{});
        std::fill_n(expected.begin(), 8, 0);
        for (int const value : values)
            ++expected[value & 7];
    }
    SECTION("segmentedReduce") {
        segmentedReduce(queue, in, queue.upload(std::vector{0, 10, 9000}), out.subview(0, 2), 0);
        expected[0] = std::accumulate(&values[0], &values[10], 0);
        expected[1] = std::accumulate(&values[10], &values[9000], 0);
    }
    SECTION("reduceByKey") {
        auto keys = alloc<int>(queue, in.size());
        Index const runs = reduceByKey(queue, in, in, keys, out);
        Index run = -1;
        for (std::size_t i = 0; i < values.size(); ++i)
            if (i > 0 && values[i] == values[i - 1])
                expected[run] += values[i];
            else
                expected[++run] = values[i];
        CHECK(runs == run + 1);
    }
    CHECK((queue.download(out) == expected));
    CHECK((queue.download(slice<1>(table, 0)) == std::vector(values.size(), -9)));
    CHECK((queue.download(slice<1>(table, 2)) == std::vector(values.size(), -9)));
}

TEST_CASE("views may interleave, but an output may neither meet an input nor itself") {
    Queue const queue{testDevice()};
    auto square = queue.upload(positions(9), Vec{3, 3});
    inclusiveScan(queue, slice<1>(square, 0), slice<1>(square, 1));
    inclusiveScan(queue, slice<1>(square, 2), slice<1>(square, 2));
    std::vector const expected{0, 0, 2, 3, 3, 7, 6, 9, 15};
    CHECK(queue.download(square) == expected);

    StridedView const repeated{square.data() + 1, 3, 0};
    checkRefused([&] { inclusiveScan(queue, slice<1>(square, 0), repeated); }, "may share memory");
    checkRefused([&] { inclusiveScan(queue, slice<1>(square, 0), StridedView<int>{slice<0>(square, 0)}); }, "overlaps");
    checkRefused([&] { reduce(queue, indices(Vec{-1, -1, 1}), Vec<3>{}); }, "negative");
    CHECK(queue.download(square) == expected);
}

} // namespace suri::test::strided_algorithm_test
