#include "support/algorithms.hpp"

#include <suri/algorithm.hpp>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>
#include <thread>
#include <vector>

namespace suri::test::algorithm_test {

struct ToAffine {
    SURI_FN Affine operator()(int seed) const { return Affine{seed}; }
};

struct IsOdd {
    SURI_FN bool operator()(int value) const { return value % 2 != 0; }
    SURI_FN bool operator()(Affine const& value) const { return value.shift % 2 != 0; }
};

struct Blend {
    SURI_FN int operator()(int a, int b) const { return a ^ (b >> 1); }
    SURI_FN double operator()(int a) const { return a * 0.5; }
};

std::vector<Affine> affines(std::vector<int> const& seeds) {
    std::vector<Affine> values;
    std::ranges::transform(seeds, std::back_inserter(values), ToAffine{});
    return values;
}

/// Around a pack, a warp's row, a tile and a group of tiles.
Index awkwardSize() {
    return GENERATE(0, 1, 3, 129, 4096, 8192, 8193, 33 * 8192 + 5);
}

/// `values` at `offset` in a larger buffer, whose other elements must not change.
struct Padded {
    static constexpr int margin = -77;

    Padded(Queue<Api> const& owner, std::vector<int> const& values, Index first)
        : queue{owner}, buffer{alloc<int>(owner, values.size() + 8)}, view{buffer.subview(first, values.size())},
          offset{first} {
        queue.fill(buffer, margin);
        queue.copy(values, view);
    }

    std::vector<int> contents() const {
        auto const all = queue.download(buffer);
        auto const begin = all.begin() + offset;
        CHECK(std::count(all.begin(), begin, margin) + std::count(begin + view.size(), all.end(), margin) == 8);
        return {begin, begin + view.size()};
    }

    Queue<Api> queue;
    Buffer<Api, int> buffer;
    BufferView<Api, int> view;
    Index offset;
};

TEST_CASE("transform gives every element its value, at any alignment and in place") {
    Queue const queue{testDevice()};
    Index const size = GENERATE(0, 2, 7, 10001);
    Index const offset = GENERATE(0, 1);
    Index const otherOffset = GENERATE(1, 3);
    auto const a = randomInts(size, 1);
    auto const b = randomInts(size, 2);
    Padded const first{queue, a, offset};
    Padded const second{queue, b, otherOffset};

    auto halves = alloc<double>(queue, size);
    transform(queue, first.view, halves, Blend{});
    transform(queue, first.view, second.view, first.view, Blend{});

    std::vector<int> blended(a.size());
    std::vector<double> halved(a.size());
    std::ranges::transform(a, b, blended.begin(), Blend{});
    std::ranges::transform(a, halved.begin(), Blend{});
    CHECK(first.contents() == blended);
    CHECK(queue.download(halves) == halved);
}

TEST_CASE("reduce combines init and all elements in order") {
    Queue const queue{testDevice()};
    auto const values = randomInts(awkwardSize());
    Padded const in{queue, values, GENERATE(0, 1)};
    auto const composed = affines(values);

    CHECK(reduce(queue, in.view, 5L, plus) == std::accumulate(values.begin(), values.end(), 5L));
    CHECK(reduce(queue, in.view, 5, ComposePacked{}) ==
          std::accumulate(values.begin(), values.end(), 5, ComposePacked{}));
    CHECK(transformReduce(queue, in.view, Affine{9}, Compose{}, ToAffine{}) ==
          std::accumulate(composed.begin(), composed.end(), Affine{9}, Compose{}));
}

TEST_CASE("a minimum of an unaligned view holds no value from outside it, just past any number of blocks") {
    Queue const queue{testDevice()};
    auto values = alloc<int>(queue, 16'400);
    queue.fill(values, 7);
    for (Index const whole : {2048, 4096, 8192, 16'384})
        for (Index const more : {1, 3, 4})
            CHECK(reduce(queue, values.subview(1, whole + more), 100, minimum) == 7);
}

TEST_CASE("reduce leaves its value on the device, and an integer init does not truncate reals") {
    Queue const queue{testDevice()};
    auto const in = queue.upload(std::vector<float>(6, 0.25F), Vec{2, 3});
    auto out = queue.upload(std::vector{-1.0F, -1.0F});
    reduce(queue, in, 1, plus, out.subview(1, 1));
    CHECK(queue.download(out) == std::vector{-1.0F, 2.5F});
    CHECK(reduce(queue, in, 0, plus) == 1.5F);
    CHECK(transformReduce(queue, in, 0, plus, detail::Unchanged{}) == 1.5F);
}

TEST_CASE("scans keep the order, at any alignment and in place") {
    Queue const queue{testDevice()};
    auto const values = randomInts(awkwardSize());
    Index const offset = GENERATE(0, 1);
    Padded const in{queue, values, offset};
    Padded const out{queue, values, 0};
    std::vector<int> expected(values.size());

    inclusiveScan(queue, in.view, out.view, ComposePacked{});
    std::inclusive_scan(values.begin(), values.end(), expected.begin(), ComposePacked{});
    CHECK(out.contents() == expected);

    exclusiveScan(queue, in.view, in.view, 5, ComposePacked{});
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), 5, ComposePacked{});
    CHECK(in.contents() == expected);
}

TEST_CASE("copyIf is stable, at any alignment and in place") {
    Queue const queue{testDevice()};
    auto const values = randomInts(awkwardSize());
    Padded const in{queue, values, 1};
    Padded const out{queue, values, 2};
    auto expected = values;
    auto const kept = std::copy_if(values.begin(), values.end(), expected.begin(), IsOdd{}) - expected.begin();

    CHECK(copyIf(queue, in.view, out.view, IsOdd{}) == kept);
    CHECK(out.contents() == expected);

    auto count = alloc<Index>(queue, 1);
    copyIf(queue, in.view, in.view, IsOdd{}, count);
    CHECK(queue.download(count)[0] == kept);
    CHECK(in.contents() == expected);
}

TEST_CASE("a type with an odd size and no default value is scanned and filtered") {
    Queue const queue{testDevice()};
    auto const values = affines(randomInts(GENERATE(1, 20000)));
    auto const in = queue.upload(values);
    auto out = queue.upload(values);
    auto expected = values;

    exclusiveScan(queue, in, out, Affine{3}, Compose{});
    std::exclusive_scan(values.begin(), values.end(), expected.begin(), Affine{3}, Compose{});
    CHECK(queue.download(out) == expected);

    Index const kept = copyIf(queue, in, out, IsOdd{});
    CHECK(kept == std::copy_if(values.begin(), values.end(), expected.begin(), IsOdd{}) - expected.begin());
    CHECK(queue.download(out) == expected);
}

TEST_CASE("a scan and a filter carry their totals across spans of 1024 tiles", "[slow]") {
    Queue const queue{testDevice()};
    auto const values = randomInts(Index{2} * 1024 * 8192 + 70001);
    auto const in = queue.upload(values);
    auto out = queue.upload(values);
    auto expected = values;

    inclusiveScan(queue, in, out, ComposePacked{});
    std::inclusive_scan(values.begin(), values.end(), expected.begin(), ComposePacked{});
    CHECK((queue.download(out) == expected));

    auto const kept = std::copy_if(values.begin(), values.end(), expected.begin(), IsOdd{}) - expected.begin();
    CHECK(copyIf(queue, in, out, IsOdd{}) == kept);
    CHECK((queue.download(out) == expected));
}

struct NotZero {
    SURI_FN bool operator()(unsigned char value) const { return value != 0; }
};

TEST_CASE("algorithms on bytes count past 2^32 elements on a GPU", "[slow][huge]") {
    // The CPU would take minutes, so it checks the same sums at a small size.
    Queue const queue{testDevice()};
    Index const size = (Index{1} << (onGpu ? 32 : 18)) + 1000;
    if (queue.device().properties().memoryBytes < size + size / 4) {
        WARN("skipped: the device's memory is too small");
        return;
    }
    auto bytes = alloc<unsigned char>(queue, size);
    queue.fill(bytes, 1);
    CHECK(reduce(queue, bytes, Index{0}, plus) == size);

    // Element i becomes i + 1 modulo 256, and then the zeros go.
    inclusiveScan(queue, bytes, bytes, plus);
    CHECK(queue.download(bytes.subview(size - 1, 1))[0] == size % 256);
    Index const kept = copyIf(queue, bytes, bytes, NotZero{});
    CHECK(kept == size - size / 256);
    CHECK(queue.download(bytes.subview(kept - 2, 1))[0] == size % 256 - 1);
}

TEST_CASE("sums of reals have the same bits on every run, and are accurate") {
    Queue const queue{testDevice()};
    std::vector<float> values;
    for (int const bits : randomInts(onGpu ? 10'000'000 : 300'000))
        values.push_back(static_cast<float>(bits % 1000 + 100) / 7);
    auto const in = queue.upload(values);
    auto out = alloc<float>(queue, in.size());
    auto const run = [&] {
        inclusiveScan(queue, in, out, plus);
        auto result = queue.download(out);
        result.push_back(reduce(queue, in, 0.0F, plus));
        return result;
    };

    auto const first = run();
    for (int again = 0; again < 3; ++again)
        CHECK((run() == first));
    double const exact = std::accumulate(values.begin(), values.end(), 0.0);
    CHECK(first[values.size() - 1] == Catch::Approx(exact).epsilon(1e-5));
    CHECK(first.back() == Catch::Approx(exact).epsilon(1e-5));
}

TEST_CASE("mismatched and overlapping views are refused, and nothing changes") {
    Queue const queue{testDevice()};
    auto const values = randomInts(100);
    auto data = queue.upload(values);
    auto const low = data.subview(0, 50);

    checkRefused([&] { inclusiveScan(queue, low, data.subview(50, 49), ComposePacked{}); },
                 "50 elements to read and 49");
    checkRefused([&] { inclusiveScan(queue, low, data.subview(49, 50), ComposePacked{}); }, "overlaps");
    checkRefused([&] { transform(queue, low, data.subview(50, 40), low, Blend{}); }, "extents must match");
    checkRefused([&] { transform(queue, low, low, data.subview(1, 50), Blend{}); }, "overlaps");
    checkRefused([&] { reduce(queue, low, 0, ComposePacked{}, data.subview(50, 2)); }, "one value");
    checkRefused([&] { reduce(queue, low, 0, ComposePacked{}, data.subview(49, 1)); }, "overlaps");
    checkRefused([&] { copyIf(queue, low, data.subview(50, 49), IsOdd{}); }, "room for 49");
    checkRefused([&] { copyIf(queue, low, data.subview(10, 50), IsOdd{}); }, "overlaps");
    CHECK(queue.download(data) == values);
}

TEST_CASE("16 host threads run algorithms on one queue") {
    Queue const queue{testDevice()};
    std::vector<int> right(16);
    std::vector<std::thread> threads;
    threads.reserve(right.size());
    for (unsigned t = 0; t < right.size(); ++t)
        threads.emplace_back([&, t] {
            auto values = randomInts(9000 + 1500 * t, t);
            auto data = queue.upload(values);
            inclusiveScan(queue, data, data, ComposePacked{});
            std::inclusive_scan(values.begin(), values.end(), values.begin(), ComposePacked{});
            right[t] = reduce(queue, data, 0L, plus) == std::accumulate(values.begin(), values.end(), 0L) &&
                       copyIf(queue, data, data, IsOdd{}) == std::ranges::count_if(values, IsOdd{});
        });
    for (std::thread& thread : threads)
        thread.join();
    CHECK(right == std::vector<int>(16, 1));
}

TEST_CASE("captured algorithms work on the data of each replay") {
    Queue const queue{testDevice()};
    auto data = alloc<int>(queue, 30000);
    auto kept = alloc<int>(queue, 30000);
    auto totals = alloc<Index>(queue, 2);
    auto const graph = queue.capture([&] {
        inclusiveScan(queue, data, data, ComposePacked{});
        copyIf(queue, data, kept, IsOdd{}, totals.subview(0, 1));
        reduce(queue, data, 0, plus, totals.subview(1, 1));
    });
    for (unsigned seed = 0; seed < 3; ++seed) {
        auto values = randomInts(data.size(), seed);
        queue.copy(values, data);
        queue.launch(graph);
        std::inclusive_scan(values.begin(), values.end(), values.begin(), ComposePacked{});
        CHECK(queue.download(totals) == std::vector<Index>{std::ranges::count_if(values, IsOdd{}),
                                                           std::accumulate(values.begin(), values.end(), 0L)});
    }
}

} // namespace suri::test::algorithm_test
