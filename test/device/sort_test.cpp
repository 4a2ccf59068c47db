#include "support/algorithms.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

namespace suri::test::sort_test {

/// Around a warp's row, a tile, and the sizes at which a sort takes more blocks.
Index awkwardSize() {
    return GENERATE(0, 1, 2, 33, 1000, 3841, onGpu ? 70'001 : 9001);
}

template <class T>
bool haveSameBits(std::vector<T> const& a, std::vector<T> const& b) {
    return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

/// Sorts the keys with their positions, and compares both with a stable sort by `expected`.
template <class T, class Expected, class... Less>
void checkPairs(std::vector<T> const& given, Expected const& expected, Less const&... less) {
    Queue const queue{testDevice()};
    auto keys = queue.upload(given);
    auto values = queue.upload(positions(keys.size()));
    sortByKey(queue, keys, values, less...);
    auto const order = stableOrder(given, expected);
    CHECK((queue.download(values) == order));
    CHECK(haveSameBits(queue.download(keys), gathered(given, order)));
}

void checkKeys(std::vector<int> given) {
    Queue const queue{testDevice()};
    auto keys = queue.upload(given);
    sort(queue, keys);
    std::sort(given.begin(), given.end());
    CHECK((queue.download(keys) == given));
}

TEST_CASE("numbers are sorted, and their values keep their order") {
    Index const size = awkwardSize();
    for (Pattern const pattern : patterns) {
        CAPTURE(size, pattern);
        auto const given = intsOf(pattern, size);
        checkPairs(given, std::less{});
        checkKeys(given);
    }
}

TEST_CASE("keys are sorted whichever of their bits vary") {
    auto const [mask, offset] = GENERATE(table<unsigned long, long>({{0xff, 0},
                                                                     {0xfffff, 0},
                                                                     {0xff00, 3},
                                                                     {0x7f0, -1000},
                                                                     {0x3ff, (1L << 40) - 500},
                                                                     {0xf000'0000'0000'00f0, 0},
                                                                     {0x00ff'0000'ff00'ff00, 0},
                                                                     {~0UL, 0}}));
    CAPTURE(mask, offset);
    std::mt19937_64 engine{mask};
    std::vector<long> given(3000);
    for (long& key : given)
        key = static_cast<long>((engine() & mask) + static_cast<unsigned long>(offset));
    checkPairs(given, std::less{});
}

TEST_CASE("bytes are sorted by their signs") {
    auto const given = randomInts(2000);
    checkPairs(std::vector<signed char>(given.begin(), given.end()), std::less{});
}

TEST_CASE("reals ascend with -0 equal to +0 and NaNs last, and keep their bits") {
    using Limits = std::numeric_limits<float>;
    std::vector const special{
        0.0F,         -0.0F, Limits::infinity(), -Limits::infinity(), Limits::denorm_min(), -Limits::quiet_NaN(),
        Limits::max()};
    std::vector<float> given;
    for (int const bits : randomInts(4000))
        given.push_back(bits % 3 == 0 ? special[static_cast<unsigned>(bits) % special.size()]
                                      : std::bit_cast<float>(bits));
    checkPairs(given, [](float a, float b) { return !std::isnan(a) && (std::isnan(b) || a < b); });
}

TEST_CASE("a sort by comparison is stable") {
    Index const size = awkwardSize();
    for (Pattern const pattern : patterns) {
        CAPTURE(size, pattern);
        checkPairs(intsOf(pattern, size), ByLowBits{}, ByLowBits{});
    }
}

struct Particle {
    SURI_FN friend bool operator<(Particle const& a, Particle const& b) { return a.cell < b.cell; }
    friend bool operator==(Particle const&, Particle const&) = default;

    int const cell;
    int state[20];
};

TEST_CASE("large structs are sorted by their operator, and moved as values") {
    Queue const queue{testDevice()};
    auto const cells = intsOf(Pattern::fewValues, 1500);
    std::vector<Particle> given;
    given.reserve(cells.size());
    for (int const cell : cells)
        given.push_back({cell, {static_cast<int>(given.size()), 1, 2}});
    auto const expected = gathered(given, stableOrder(given, std::less{}));

    auto particles = queue.upload(given);
    sort(queue, particles);
    CHECK((queue.download(particles) == expected));

    auto keys = queue.upload(cells);
    queue.copy(given, particles);
    sortByKey(queue, keys, particles);
    CHECK((queue.download(particles) == expected));
}

TEST_CASE("a comparison that is no strict order loses no element, and parts no key from its value") {
    Queue const queue{testDevice()};
    Disorder const less{GENERATE(0, 1, 2, 3)};
    auto const given = randomInts(GENERATE(700, onGpu ? 200'000 : 12'000));
    auto keys = queue.upload(given);
    auto values = queue.upload(positions(keys.size()));
    sortByKey(queue, keys, values, less);

    auto order = queue.download(values);
    CHECK((queue.download(keys) == gathered(given, order)));
    std::sort(order.begin(), order.end());
    CHECK((order == positions(keys.size())));
}

TEST_CASE("blocks that have many tiles each sort them all", "[slow]") {
    Index const size = std::is_same_v<Api, Cuda> ? 5'000'011 : 150'001;
    auto const given = intsOf(Pattern::random, size);
    checkPairs(given, std::less{});
    checkPairs(given, ByLowBits{}, ByLowBits{});
    checkKeys(given);
}

TEST_CASE("a column is sorted with a box for its values, and the elements around them stay") {
    Queue const queue{testDevice()};
    constexpr Index rows = 40 * 60;
    auto matrix = randomInts(rows * 3);
    auto grid = positions(42 * 63);
    auto keys = queue.upload(matrix, Vec{rows, 3});
    auto values = queue.upload(grid, Vec{42, 63});
    Box const box{Vec{1, 2}, Vec{41, 62}};
    auto const column = queue.download(slice<1>(keys, 1));
    auto const inside = queue.download(values.subview(box));

    bool const byRadix = GENERATE(true, false);
    if (byRadix)
        sortByKey(queue, slice<1>(keys, 1), values.subview(box));
    else
        sortByKey(queue, slice<1>(keys, 1), values.subview(box), ByLowBits{});
    auto const order = byRadix ? stableOrder(column, std::less{}) : stableOrder(column, ByLowBits{});
    for (Index i = 0; i < rows; ++i) {
        matrix[i * 3 + 1] = column[order[i]];
        grid[(i / 60 + 1) * 63 + i % 60 + 2] = inside[order[i]];
    }
    CHECK((queue.download(keys) == matrix));
    CHECK((queue.download(values) == grid));
}

TEST_CASE("captured sorts work on the data of each replay") {
    Queue const queue{testDevice()};
    auto keys = alloc<int>(queue, 5000);
    auto values = alloc<int>(queue, 5000);
    auto const graph = queue.capture([&] {
        sort(queue, values.subview(0, 100));
        sortByKey(queue, keys, values);
        sortByKey(queue, keys, values, ByLowBits{});
    });
    for (Pattern const pattern : {Pattern::random, Pattern::fewValues}) {
        auto const given = intsOf(pattern, keys.size());
        queue.copy(given, keys);
        queue.copy(positions(keys.size()), values);
        queue.launch(graph);
        CHECK((queue.download(values) ==
               stableOrder(given, [](int a, int b) { return std::pair{a & 1023, a} < std::pair{b & 1023, b}; })));
    }
}

TEST_CASE("a sort of arrays that differ in extent or overlap is refused, and nothing changes") {
    Queue const queue{testDevice()};
    auto const given = randomInts(100);
    auto data = queue.upload(given);
    checkRefused([&] { sortByKey(queue, data.subview(0, 50), data.subview(50, 49)); }, "50 keys and 49 values");
    checkRefused([&] { sortByKey(queue, data.subview(0, 50), data.subview(49, 50)); }, "overlaps");
    checkRefused([&] { sortByKey(queue, data, data); }, "overlaps");
    CHECK(queue.download(data) == given);
}

struct Scrambled {
    SURI_FN signed char operator()(Index i) const { return static_cast<signed char>(i * 37); }
};

struct BinOfByte {
    SURI_FN Index operator()(signed char value) const { return value + 128; }
};

TEST_CASE("a sort, a histogram and searches count past 2^32 elements on a GPU", "[slow][huge]") {
    Queue const queue{testDevice()};
    Index const each = (Index{1} << (onGpu ? 24 : 7)) + 3;
    if (queue.device().properties().memoryBytes < 600 * each) {
        WARN("skipped: the device's memory is too small");
        return;
    }
    auto keys = alloc<signed char>(queue, 256 * each);
    auto counts = alloc<Index>(queue, 256);
    transform(queue, indices(keys.size()), keys, Scrambled{});
    sort(queue, keys);
    histogram(queue, keys, counts, BinOfByte{});
    CHECK(queue.download(counts) == std::vector<Index>(256, each));
    CHECK(maxElement(queue, keys) == 255 * each);

    lowerBound(queue, keys, indices(Box{-128, 128}), counts);
    CHECK(queue.download(counts)[255] == 255 * each);
    CHECK(unique(queue, keys, keys) == 256);
}

} // namespace suri::test::sort_test
