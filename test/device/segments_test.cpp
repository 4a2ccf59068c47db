// Histograms, segments, runs, partitions and searches.
#include "support/algorithms.hpp"

#include <cmath>
#include <limits>

namespace suri::test::segments_test {

Index awkwardSize() {
    return GENERATE(0, 1, 5, 129, 4096, 8193, 33 * 4096 + 5);
}

/// Some fall on either side of the bins.
struct BinOf {
    SURI_FN Index operator()(Index value) const { return static_cast<unsigned>(value) % (bins + 2) - 1; }

    Index bins;
};

TEST_CASE("a histogram overwrites its counts, and leaves out other bins") {
    Queue const queue{testDevice()};
    Index const size = GENERATE(0, 1, 7, 4099, 70'001);
    BinOf const binOf{GENERATE(0, 1, 256, 100'000)};
    for (Pattern const pattern : {Pattern::random, Pattern::allEqual}) {
        auto const values = intsOf(pattern, size + 1);
        auto const in = queue.upload(values);
        auto counts = alloc<unsigned>(queue, binOf.bins);
        queue.fill(counts, 99);
        histogram(queue, in.subview(1, size), counts, binOf);

        std::vector<unsigned> expected(static_cast<std::size_t>(binOf.bins));
        for (Index i = 1; i <= size; ++i)
            if (Index const bin = binOf(values[i]); bin >= 0 && bin < binOf.bins)
                ++expected[bin];
        CHECK((queue.download(counts) == expected));
    }
}

enum class Lengths { none, few, many, alike, powerLaw, oneAmongEmpty };

int lengthOf(Lengths lengths, int segment, int random) {
    switch (lengths) {
    case Lengths::few:
        return random % 31;
    case Lengths::many:
        return random / 4;
    case Lengths::alike:
        return segment % 8 == 0 ? segment : 600 + random / 8;
    case Lengths::powerLaw:
        return 30'000 / (random + 1) - 3;
    default:
        return segment == 1700 ? 100'000 : 0;
    }
}

std::vector<int> offsetsOf(Lengths lengths) {
    std::mt19937 engine{5};
    std::vector offsets{3};
    int const segments = lengths == Lengths::none                                ? 0
                         : lengths == Lengths::many || lengths == Lengths::alike ? 41
                                                                                 : 3000;
    for (int s = 0; s < segments; ++s)
        offsets.push_back(offsets.back() + lengthOf(lengths, s, static_cast<int>(engine() % 10'000)));
    return offsets;
}

TEST_CASE("each segment is reduced in order, whatever the lengths") {
    Queue const queue{testDevice()};
    auto const offsets = offsetsOf(GENERATE(Lengths::none, Lengths::few, Lengths::many, Lengths::alike,
                                            Lengths::powerLaw, Lengths::oneAmongEmpty));
    auto const values = randomInts(offsets.back() + 10);
    auto const in = queue.upload(values);
    auto const bounds = queue.upload(offsets);
    auto composed = alloc<int>(queue, offsets.size() - 1);
    auto sums = alloc<long>(queue, offsets.size() - 1);
    segmentedReduce(queue, in, bounds, composed, 5, ComposePacked{});
    segmentedReduce(queue, in, bounds, sums, 1);
    auto wrapped = alloc<unsigned>(queue, sums.size());
    segmentedReduce(queue, in, bounds, wrapped, 1);

    std::vector<int> expectedComposed;
    std::vector<long> expectedSums;
    for (std::size_t s = 0; s + 1 < offsets.size(); ++s) {
        expectedComposed.push_back(std::accumulate(&values[offsets[s]], &values[offsets[s + 1]], 5, ComposePacked{}));
        expectedSums.push_back(std::accumulate(&values[offsets[s]], &values[offsets[s + 1]], 1L));
    }
    CHECK((queue.download(composed) == expectedComposed));
    CHECK((queue.download(sums) == expectedSums));
    CHECK((queue.download(wrapped) == std::vector<unsigned>(expectedSums.begin(), expectedSums.end())));
}

/// Runs of equal keys, of about that length.
std::vector<int> runsOf(Index size, int length) {
    auto keys = randomInts(size, 3);
    int key = 0;
    for (int& value : keys)
        value = (key += value % length == 0 ? 1 : 0) % 3;
    return keys;
}

TEST_CASE("runs of equal keys are reduced in order, and made unique") {
    Queue const queue{testDevice()};
    Index const size = awkwardSize();
    Index const skipped = size % 2; // Not aligned.
    auto const keys = runsOf(size + skipped, GENERATE(1, 6, 3000, 1 << 30));
    auto const values = randomInts(size);
    std::vector<int> expectedKeys;
    std::vector<int> expectedValues;
    for (Index i = 0; i < size; ++i)
        if (i > 0 && keys[skipped + i] == expectedKeys.back()) {
            expectedValues.back() = ComposePacked{}(expectedValues.back(), values[i]);
        } else {
            expectedKeys.push_back(keys[skipped + i]);
            expectedValues.push_back(values[i]);
        }
    auto const runs = static_cast<Index>(expectedKeys.size());
    expectedKeys.resize(values.size(), -1);
    expectedValues.resize(values.size(), -1);

    auto keyBuffer = queue.upload(keys);
    auto const inKeys = keyBuffer.subview(skipped, size);
    auto outKeys = queue.upload(std::vector(values.size(), -1));
    auto outValues = queue.upload(outKeys);
    CHECK(reduceByKey(queue, inKeys, queue.upload(values), outKeys, outValues, ComposePacked{}) == runs);
    CHECK((queue.download(outKeys) == expectedKeys));
    CHECK((queue.download(outValues) == expectedValues));

    queue.fill(outKeys, -1);
    CHECK(unique(queue, inKeys, outKeys) == runs);
    CHECK((queue.download(outKeys) == expectedKeys));
    CHECK(unique(queue, inKeys, inKeys) == runs);
    CHECK((queue.download(inKeys.subview(0, runs)) == queue.download(outKeys.subview(0, runs))));
}

TEST_CASE("a count of runs keeps all its bits, and needs no padding beside a float") {
    using Runs = detail::Runs<Index, float>;
    constexpr Index most = 0xffff'ffff;
    CHECK(Index{detail::JoinRuns<detail::Plus>{plus}(Runs{most, 1}, Runs{5 * most, 2}).starts} == 6 * most);
    CHECK(sizeof(Runs) == 12);
}

struct IsOdd {
    SURI_FN bool operator()(int value) const { return value % 2 != 0; }
};

TEST_CASE("a partition is stable on both sides") {
    Queue const queue{testDevice()};
    auto values = intsOf(GENERATE(Pattern::random, Pattern::allEqual), awkwardSize());
    auto out = alloc<int>(queue, values.size());
    Index const passed = partition(queue, queue.upload(values), out, IsOdd{});
    CHECK(passed == std::stable_partition(values.begin(), values.end(), IsOdd{}) - values.begin());
    CHECK((queue.download(out) == values));
}

TEST_CASE("searches give the first of equals") {
    Queue const queue{testDevice()};
    auto values = intsOf(GENERATE(Pattern::random, Pattern::fewValues), awkwardSize());
    auto in = queue.upload(values);
    CHECK(minElement(queue, in) == std::min_element(values.begin(), values.end()) - values.begin());
    CHECK(maxElement(queue, in, ByLowBits{}) ==
          std::max_element(values.begin(), values.end(), ByLowBits{}) - values.begin());

    auto wanted = intsOf(Pattern::fewValues, 50);
    wanted.insert(wanted.end(), values.begin(), values.begin() + suri::min(in.size(), 50));
    wanted.push_back(std::numeric_limits<int>::max());
    std::sort(values.begin(), values.end());
    queue.copy(values, in);
    auto found = queue.upload(wanted);
    lowerBound(queue, in, found, found);
    for (int& value : wanted)
        value = static_cast<int>(std::lower_bound(values.begin(), values.end(), value) - values.begin());
    CHECK(queue.download(found) == wanted);
}

TEST_CASE("a NaN is the least and the greatest element, and zeros of either sign are equal") {
    Queue const queue{testDevice()};
    float const nan = std::numeric_limits<float>::quiet_NaN();
    auto const values = queue.upload(std::vector{1.0F, 0.0F, -0.0F, 3.0F, nan, -5.0F, nan});
    CHECK(minElement(queue, values.subview(0, 4)) == 1);
    CHECK(minElement(queue, values) == 4);
    CHECK(maxElement(queue, values) == 4);
}

TEST_CASE("sums of segments and of runs have the same bits on every replay") {
    Queue const queue{testDevice()};
    auto const offsets = offsetsOf(Lengths::powerLaw);
    std::vector<float> values;
    for (int const bits : randomInts(offsets.back()))
        values.push_back(static_cast<float>(bits % 1000) / 7);
    auto const in = queue.upload(values);
    auto const bounds = queue.upload(offsets);
    auto const keys = queue.upload(runsOf(in.size(), 9000));
    auto outKeys = alloc<int>(queue, in.size());
    auto sums = alloc<float>(queue, Vec{2, in.size()});
    auto runs = alloc<Index>(queue, 1);
    auto const graph = queue.capture([&] {
        queue.fill(sums, 0);
        segmentedReduce(queue, in, bounds, slice<0>(sums, 0).subview(0, bounds.size() - 1), 0);
        reduceByKey(queue, keys, in, outKeys, slice<0>(sums, 1), plus, runs);
    });
    auto const replay = [&] {
        queue.launch(graph);
        return queue.download(sums);
    };
    auto const first = replay();
    double const exact = std::accumulate(values.begin(), values.end(), 0.0) * 2 - values[0] - values[1] - values[2];
    CHECK(std::accumulate(first.begin(), first.end(), 0.0) == Catch::Approx(exact).margin(1));
    for (int again = 0; again < 3; ++again)
        CHECK((replay() == first));
}

TEST_CASE("arrays that differ in extent, overlap or are too small are refused, and nothing changes") {
    Queue const queue{testDevice()};
    auto const values = randomInts(400);
    auto data = queue.upload(values);
    auto const part = [&data](Index number, Index size = 100) { return data.subview(100 * number, size); };

    checkRefused([&] { histogram(queue, part(0, 101), part(1), BinOf{100}); }, "overlaps");
    checkRefused([&] { histogram(queue, indices(Index{1} << 31), part(1), BinOf{100}); }, "`int` cannot hold");
    checkRefused([&] { segmentedReduce(queue, part(0), part(1), part(2), 0, ComposePacked{}); },
                 "100 offsets for 100 segments");
    checkRefused([&] { segmentedReduce(queue, part(0), part(1, 101), part(2), 0, ComposePacked{}); }, "overlaps");
    checkRefused([&] { reduceByKey(queue, part(0), part(1, 99), part(2), part(3), ComposePacked{}); },
                 "100 keys and 99 values");
    checkRefused([&] { reduceByKey(queue, part(0), part(1), part(2), part(3, 99), ComposePacked{}); }, "room for 99");
    checkRefused([&] { reduceByKey(queue, part(0), part(1), part(0), part(3), ComposePacked{}); }, "overlaps");
    checkRefused([&] { unique(queue, part(0), part(1, 99)); }, "room for 99");
    checkRefused([&] { partition(queue, part(0), part(0), IsOdd{}); }, "overlaps");
    checkRefused([&] { lowerBound(queue, part(0), part(1), part(2, 99)); }, "extents must match");
    checkRefused([&] { lowerBound(queue, part(0), part(1), part(0)); }, "overlaps");
    CHECK(queue.download(data) == values);
}

} // namespace suri::test::segments_test
