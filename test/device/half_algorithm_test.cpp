// The algorithms on 16-bit floats. A sum of ones that was kept in BFloat16 would stop at 256.
#include "support/device.hpp"

#include <suri/algorithm.hpp>
#include <suri/half.hpp>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>
#include <vector>

namespace suri::test::half_algorithm_test {

using T = BFloat16;

constexpr int count = 20'003;

std::vector<T> countingFrom(int first) {
    std::vector<T> values(count);
    for (int i = 0; i < count; ++i)
        values[i] = first + i;
    return values;
}

struct ScanByBlock {
    SURI_FN void operator()(auto const& acc, View<T const> in, View<T> out, View<float> sum) const {
        suri::exclusiveScan(acc.block, in, out, 3);
        if (auto const total = suri::reduce(acc.block, in, T{}); acc.block.rank() == 0)
            sum[0] = total;
    }
};

TEST_CASE("every algorithm sums 16-bit floats in float, and rounds each result once") {
    Queue const queue{testDevice()};
    auto const ones = queue.upload(std::vector<T>(count, 1));
    auto out = alloc<T>(queue, count);
    auto const first = out.subview(0, 1);
    CHECK(reduce(queue, ones, T{2}) == float{count + 2});
    reduce(queue, ones, 0, plus, first);
    CHECK(queue.download(first)[0] == T{count});

    inclusiveScan(queue, ones, out);
    CHECK(queue.download(out) == countingFrom(1));
    exclusiveScan(queue, ones, out, 5);
    CHECK(queue.download(out) == countingFrom(5));

    segmentedReduce(queue, ones, queue.upload(std::vector{0, 7, count}), out.subview(0, 2), 1);
    CHECK(queue.download(out.subview(0, 2)) == std::vector<T>{8, count - 6});
    auto keys = alloc<T>(queue, count);
    CHECK(reduceByKey(queue, ones, ones, keys, out) == 1);
    CHECK(queue.download(first)[0] == T{count});

    CHECK(isnan(reduce(queue, queue.upload(std::vector<T>{1, NAN, 9}), T{}, maximum)));

    auto sum = alloc<float>(queue, 1);
    queue.launch(WorkDiv{1, 64}, ScanByBlock{}, ones, out, sum);
    CHECK(queue.download(out) == countingFrom(3));
    CHECK(queue.download(sum)[0] == count);
}

TEST_CASE("all halves sort by radix, stably, with both zeros equal and NaNs last") {
    std::vector<Half> keys;
    keys.reserve(1 << 16);
    for (int bits = 0; bits < 1 << 16; ++bits)
        keys.push_back(Half::fromBits(static_cast<unsigned short>(bits)));
    std::shuffle(keys.begin(), keys.end(), std::mt19937{1});
    Queue const queue{testDevice()};
    auto sorted = queue.upload(keys);
    sort(queue, sorted);
    std::multiset<Half, bool (*)(float, float)> const expected{
        keys.begin(), keys.end(), [](float a, float b) { return !std::isnan(a) && !(a >= b); }};
    CHECK(std::ranges::equal(queue.download(sorted), expected, {}, &Half::bits, &Half::bits));
    CHECK(maxElement(queue, sorted.subview(0, 40'000)) == 39'999);
}

struct TakeHalf {
    SURI_FN void operator()(auto const&, Half) const {}
};

TEST_CASE("a value that would become an infinite Half is refused, as is a Half that an int cannot hold") {
    Queue const queue{testDevice()};
    auto halves = alloc<Half>(queue, 1);
    CHECK(mentions(errorOf([&] { queue.fill(halves, 70'000); }), "is 70000, which `suri::Half` cannot hold"));
    CHECK(mentions(errorOf([&] { queue.fill(halves, BFloat16{1e6F}); }), "cannot hold"));
    CHECK(mentions(errorOf([&] { queue.launch(over(1), TakeHalf{}, 1e6); }), "argument 1 is 1000000,"));
    CHECK(mentions(errorOf([&] { queue.fill(alloc<int>(queue, 1), Half{2.75F}); }), "is 2.75, which `int`"));
    queue.launch(over(1), TakeHalf{}, 65'519);
    queue.fill(halves, -INFINITY);
    CHECK(queue.download(halves)[0] == -INFINITY);
}

} // namespace suri::test::half_algorithm_test
