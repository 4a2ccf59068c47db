// Matrix tiles. The elements are small integers, so every product is exact in any order.
#include "support/device.hpp"

#include <suri/matrix.hpp>

#include <cstdint>
#include <numeric>
#include <random>
#include <vector>

namespace suri::test::matrix_test {

constexpr int rows = 32;
constexpr int columns = 48;

template <class T>
constexpr int depthOf = sizeof(T) == 8 ? 48 : 64;

template <class T>
using SumOf = std::conditional_t<sizeof(T) == 1, int, std::conditional_t<sizeof(T) == 2, float, double>>;

enum class Staging { none, byRows, byColumns };

/// Each warp makes the whole product, plus a mark of each element's place. The last stores it.
template <class T>
struct ByWarp {
    using Sum = SumOf<T>;

    static constexpr int depth = depthOf<T>;
    static constexpr Vec block{64};

    struct Shared {
        PaddedMatrix<T, depth, depth> a;
        PaddedMatrix<T, depth, depth> b;
    };

    SURI_FN void operator()(auto const& acc, StridedView<T const, 2> a, StridedView<T const, 2> b,
                            StridedView<Sum, 2> c, Staging staging) const {
        auto tile = suri::accumulator<Sum, rows, columns>(acc.warp);
        if (staging != Staging::none) {
            auto copies = suri::copyPipeline(acc.block);
            auto const stage = [&copies, staging](auto const& from, StridedView<T, 2> to, Vec<2> extent) {
                to = (staging == Staging::byRows ? to : suri::transposed(to)).subview({0, 0}, extent);
                copies.start(from, to);
                return to;
            };
            a = stage(a, acc.shared().a.view(), {rows, depth});
            b = stage(b, acc.shared().b.view(), {depth, columns});
            copies.wait();
        }
        SURI_UNROLL_BY(1)
        for (int round = 0; round < 2; ++round)
            tile.multiplyAdd(a, b);
        tile.forEach([](Vec<2> at, Sum& value) { value += static_cast<Sum>(1000 * at[0] + at[1]); });
        if (acc.block.rank() >= 64 - acc.warp.width())
            tile.store(c);
    }
};

/// A matrix amid other elements, which are not 0.
template <class T>
struct Embedded {
    Embedded(Queue<Api> const& queue, Vec<2> extent, std::mt19937& engine) : values(80 * 80) {
        for (T& value : values)
            value = static_cast<T>(static_cast<int>(engine() % 8) * 2 - 7);
        buffer = queue.upload(values);
        Vec<2> const choices[] = {{80, 1}, {1, 80}, {79, 1}, {1, 77}, {-80, 1}, {80, -1}};
        strides = choices[engine() % 2 == 0 ? engine() % 2 : engine() % 6];
        first = (strides[0] < 0 ? 80 * 70 : 0) + (strides[1] < 0 ? 70 : 0) + (engine() % 4 == 0 ? 1 : 0);
        view = StridedView<T, 2>{buffer.data() + first, extent, strides};
    }

    T& at(Index row, Index column) { return values[first + row * strides[0] + column * strides[1]]; }

    std::vector<T> values;
    Buffer<Api, T> buffer;
    Vec<2> strides;
    Index first;
    StridedView<T, 2> view;
};

TEMPLATE_TEST_CASE("a warp's tile adds products of any strides and ragged sizes, from global and shared memory", "",
                   Half, BFloat16, std::int8_t, double) {
    using T = TestType;
    using Sum = SumOf<T>;
    Queue const queue{testDevice()};
    std::mt19937 engine{1};
    for (int trial = 0; trial < 60; ++trial) {
        auto const upTo = [&engine, trial](int most) { return trial % 2 == 0 ? most : Index(engine() % (most + 1)); };
        Embedded<T> a{queue, {upTo(rows), upTo(depthOf<T>)}, engine};
        Embedded<T> b{queue, {upTo(depthOf<T>), upTo(columns)}, engine};
        Embedded<Sum> c{queue, {upTo(rows + 8), upTo(columns + 8)}, engine};
        queue.launch(WorkDiv{1, 64}, ByWarp<T>{}, a.view, b.view, c.view, static_cast<Staging>(trial % 3));

        for (Index row = 0; row < min(c.view.extent(0), rows); ++row)
            for (Index column = 0; column < min(c.view.extent(1), columns); ++column) {
                auto sum = static_cast<Sum>(1000 * row + column);
                if (row < a.view.extent(0) && column < b.view.extent(1))
                    for (Index k = 0; k < min(a.view.extent(1), b.view.extent(0)); ++k)
                        sum += 2 * static_cast<Sum>(a.at(row, k)) * static_cast<Sum>(b.at(k, column));
                c.at(row, column) = sum;
            }
        INFO("trial " << trial);
        REQUIRE((queue.download(c.buffer) == c.values));
    }
}

/// The manual's kernel.
struct Multiply {
    static constexpr suri::Vec block{1, 128};

    SURI_FN void operator()(auto const& acc, suri::View<suri::Half const, 2> a, suri::View<suri::Half const, 2> b,
                            suri::View<float const> bias, suri::View<suri::Half, 2> c) const {
        suri::Vec const shape{64, 32};
        for (auto const index : acc.grid.each(suri::ceilDiv(c.extent(), shape), acc.warp)) {
            auto const first = index * shape;
            auto const part = suri::clipped(c, first, shape);
            auto tile = suri::accumulator<float, 64, 32>(acc.warp);
            tile.multiplyAdd(suri::clipped(a, {first[0], 0}, {64, a.extent(1)}),
                             suri::clipped(b, {0, first[1]}, {b.extent(0), 32}));
            tile.forEach(part.extent(), [&](suri::Vec<2> at, float& value) { value += bias[first[1] + at[1]]; });
            tile.store(part);
        }
    }
};

TEST_CASE("warps share out the tiles of a ragged product") {
    constexpr int m = 130;
    constexpr int n = 70;
    constexpr int k = 37;
    std::vector<Half> a;
    std::vector<Half> b;
    std::vector<float> bias;
    for (int i = 0; i < m * k; ++i) {
        a.emplace_back(i % 5 - 2);
        b.emplace_back(i % 3);
        bias.push_back(static_cast<float>(i));
    }
    b.resize(std::size_t{k} * n);
    bias.resize(n);
    std::vector<Half> expected;
    for (int i = 0; i < m * n; ++i) {
        float sum = bias[i % n];
        for (int j = 0; j < k; ++j)
            sum += a[i / n * k + j] * b[j * n + i % n];
        expected.emplace_back(sum);
    }
    Queue const queue{testDevice()};
    auto c = alloc<Half>(queue, Vec{m, n});
    queue.launch(overBlocks(Vec{1, 2}), Multiply{}, queue.upload(a, Vec{m, k}), queue.upload(b, Vec{k, n}),
                 queue.upload(bias), c);
    CHECK((queue.download(c) == expected));
}

/// Moves rows through shared memory, two ahead of the one that it stores.
template <class T>
struct Relay {
    static constexpr Vec block{96};

    struct Shared {
        alignas(16) T rows[3][160];
    };

    SURI_FN void operator()(auto const& acc, View<T const, 2> in, View<T, 2> out) const {
        auto& staged = acc.shared().rows;
        auto copies = suri::copyPipeline(acc.block);
        for (int row = -2; row < in.extent(0); ++row) {
            copies.wait(1);
            copies.start(suri::slice<0>(in, suri::min(row + 2, in.extent(0) - 1)), View{staged[(row + 2) % 3]});
            for (Index const i : acc.block.each(row >= 0 ? 160 : 0))
                out(row, i) = staged[row % 3][i];
        }
    }
};

TEST_CASE("a pipeline ends its copies in order, and pads them with zeros") {
    Queue const queue{testDevice()};
    for (int const length : {0, 64, 77, 160}) {
        std::vector<short> in;
        std::vector<short> expected;
        for (int i = 0; i < 20 * 160; ++i) {
            expected.push_back(static_cast<short>(i % 160 < length ? i + 1 : 0));
            in.push_back(static_cast<short>(i + 1));
        }
        auto const from = queue.upload(in, Vec{20, 160});
        auto out = alloc<short>(queue, Vec{20, 160});
        queue.launch(WorkDiv{1, 96}, Relay<short>{}, from.subview({0, 0}, {20, length}), out);
        CHECK(queue.download(out) == expected);
    }
}

struct Wide {
    friend bool operator==(Wide const&, Wide const&) = default;

    long first;
    long second;
};

struct RelayWide {
    struct Shared {
        PaddedMatrix<Wide, 8, 8> staged;
    };

    SURI_FN void operator()(auto const& acc, StridedView<Wide const, 2> in, StridedView<Wide, 2> out) const {
        auto copies = suri::copyPipeline(acc.block);
        copies.start(in, acc.shared().staged.view());
        copies.wait();
        copies.start(acc.shared().staged.view(), out);
    }
};

TEST_CASE("a pipeline keeps to the strides and alignment of elements that fill a chunk") {
    Queue const queue{testDevice()};
    std::vector<long> words(129);
    std::iota(words.begin(), words.end(), 0);
    auto const memory = queue.upload(words);
    for (int const form : {0, 1, 2}) {
        StridedView const in{reinterpret_cast<Wide const*>(memory.data() + (form == 0 ? 1 : 0)), Vec{8, 8},
                             form == 1 ? Vec{1, 8} : Vec{8, 1}};
        auto out = alloc<Wide>(queue, Vec{8, 16});
        StridedView const to{out.data(), Vec{8, 8}, Vec{16, form == 2 ? 2 : 1}};
        queue.launch(WorkDiv{1, 64}, RelayWide{}, in, to);
        CHECK((queue.download(to) == queue.download(in)));
    }
}

} // namespace suri::test::matrix_test
