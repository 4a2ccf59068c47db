// The manual's code that no example holds. harness/manual.py keeps the two alike.

#include "support/device.hpp"

#include <suri/algorithm.hpp>
#include <suri/report.hpp>

namespace manual {

struct Saxpy {
    SURI_FN void operator()(auto const& acc, float a, suri::View<float const> x, suri::View<float> y) const {
        for (auto i : acc.grid.each(y.size()))
            y[i] += a * x[i];
    }
};

struct RowSums {
    SURI_FN void operator()(auto const& acc, suri::View<float const, 2> matrix, suri::View<float> sums) const {
        for (auto row : acc.grid.eachBlock(matrix.extent(0))) {
            float sum = 0;
            for (auto column : acc.block.each(matrix.extent(1)))
                sum += matrix(row, column);
            sum = acc.block.reduce(sum);
            if (acc.block.rank() == 0)
                sums[row] = sum;
        }
    }
};

struct Twice {
    SURI_FN void operator()(auto const& acc, suri::View<float> x) const {
        suri::Index const packs = x.size() / 4;
        for (auto p : acc.grid.each(packs)) {
            auto pack = suri::load<4>(x, 4 * p);
            for (int k = 0; k < pack.size(); ++k)
                pack[k] *= 2;
            suri::store(x, 4 * p, pack);
        }
        for (auto i : acc.grid.each(x.size() % 4))
            x[4 * packs + i] *= 2;
    }
};

struct Normalize {
    static constexpr bool cooperative = true;

    SURI_FN void operator()(auto const& acc, suri::View<float> x) const {
        float sum = 0;
        for (auto i : acc.grid.each(x.size()))
            sum += x[i] * x[i];
        float const scale = suri::rsqrt(acc.grid.reduce(sum));
        for (auto i : acc.grid.each(x.size()))
            x[i] *= scale;
    }
};

struct Multiply {
    static constexpr int side = 16;
    static constexpr suri::Vec block{side, side};

    struct Shared {
        float a[side][side];
        float b[side][side];
    };

    using In = suri::View<float const, 2>;

    SURI_FN void operator()(auto const& acc, In a, In b, suri::View<float, 2> c) const {
        auto& tile = acc.shared();
        auto const [y, x] = acc.block.thread();
        auto const [row, column] = acc.grid.thread();
        float sum = 0;
        for (suri::Index k = 0; k < a.extent(1); k += side) {
            tile.a[y][x] = a.contains({row, k + x}) ? a(row, k + x) : 0;
            tile.b[y][x] = b.contains({k + y, column}) ? b(k + y, column) : 0;
            acc.block.sync();
            SURI_UNROLL_BY(8)
            for (int i = 0; i < side; ++i)
                sum += tile.a[y][i] * tile.b[i][x];
            acc.block.sync();
        }
        if (c.contains({row, column}))
            c(row, column) = sum;
    }
};

struct Square {
    SURI_FN int operator()(int value) const { return value * value; }
};

struct IsOdd {
    SURI_FN bool operator()(int value) const { return value % 2 != 0; }
};

void iota(suri::AnyQueue const& queue, suri::View<suri::Index> out) {
    queue.forEach(out.size(), [=] SURI_FN(suri::Index i) { out[i] = i; });
}

} // namespace manual

using manual::RowSums;
SURI_KERNEL_NAME(rowSums, RowSums);
SURI_KERNEL_SCOPED_NAME(linear, twice, manual::Twice);

namespace manual {

struct WithVectors {
    bool allAre(float value) { return queue.download(y) == std::vector<float>(1003, value); }

    suri::Device<suri::test::Api> device = suri::test::testDevice();
    suri::Queue<suri::test::Api> queue{device};
    suri::Buffer<suri::test::Api, float> x = queue.upload(std::vector<float>(1003, 1));
    suri::Buffer<suri::test::Api, float> y = queue.upload(std::vector<float>(1003, 1));
};

TEST_CASE_METHOD(WithVectors, "the manual's launches each add 2") {
    suri::Range const range{"assemble"};
    queue.launch(suri::over(y.size()), Saxpy{}, 2.0f, x, y);
    queue.launch(suri::over(y.size()).perThread(4), Saxpy{}, 2.0f, x, y);
    queue.launch(suri::WorkDiv{64, 256}, Saxpy{}, 2.0f, x, y);

    queue.launch(suri::over(y.size()).tuned(), Saxpy{}, 2.0f, x, y);

    suri::Task const task{suri::over(y.size()), Saxpy{}, 2.0f, x, y};
    queue.launch(task);

    suri::Queue other{device};
    auto const start = queue.record();
    queue.launch(suri::over(y.size()), Saxpy{}, 2.0f, x, y);
    auto const end = queue.record();
    other.waitFor(end);
    double const seconds = end.secondsSince(start);
    CHECK(seconds > 0);
    CHECK(allAre(13));

    queue.launch(suri::over(y.size()), Twice{}, y);
    CHECK(allAre(26));
}

TEST_CASE_METHOD(WithVectors, "the manual's plan, table and refusal say what they are about") {
    auto const plan = suri::plan(device, suri::over(y.size()), Saxpy{}, 2.0f, x, y);
    std::string const summary = suri::toString(plan);
    CHECK(summary.starts_with("blocks "));

    std::string const table = suri::toString(suri::kernelTable(device));
    CHECK(table.find("  linear::twice\n") != std::string::npos);

    std::string message;
    try {
        queue.launch(suri::WorkDiv{1, 2048}, Saxpy{}, 2.0f, x, y);
    } catch (suri::Error const& error) {
        message = error.what();
    }
    CHECK(message.ends_with("where the limit is 1024. Use a smaller block, or let suri::over(...) choose."));
}

TEST_CASE_METHOD(WithVectors, "the manual's graph triples its vectors at each replay") {
    auto const graph = queue.capture([&] {
        queue.launch(suri::over(y.size()), Saxpy{}, 2.0f, x, y);
        queue.copy(y, x);
    });
    for (int step = 0; step < 10; ++step)
        queue.launch(graph);
    CHECK(allAre(59049));
}

TEST_CASE_METHOD(WithVectors, "the manual's cooperative kernel gives a vector of length 1") {
    auto const fit = suri::plan(device, suri::WorkDiv{1, 256}, Normalize{}, x).maxActiveBlocks;
    queue.launch(suri::WorkDiv{fit, 256}, Normalize{}, x);
    CHECK(queue.download(x).back() == Catch::Approx(0.0315754));
}

TEST_CASE_METHOD(WithVectors, "the manual's matrices are multiplied, summed and copied") {
    auto a = queue.upload(std::vector<float>(19 * 33, 2), suri::Vec{19, 33});
    auto b = queue.upload(std::vector<float>(33 * 21, 3), suri::Vec{33, 21});
    auto c = suri::alloc<float>(queue, suri::Vec{19, 21});
    queue.launch(suri::WorkDiv{suri::ceilDiv(c.extent(), Multiply::block), Multiply::block}, Multiply{}, a, b, c);
    queue.launch(suri::over(c.size()), RowSums{}, c, y.subview(0, 19));
    CHECK(queue.download(y.subview(0, 19)) == std::vector<float>(19, 2 * 3 * 33 * 21));

    std::vector<float> host(6 * 8, 1.0f);
    auto image = queue.upload(host, suri::Vec{6, 8});
    auto corner = suri::alloc<float>(queue, suri::Vec{2, 3});
    queue.fill(image.subview({0, 0}, {1, 8}), 0.0f);
    queue.copy(image.subview({4, 5}, {2, 3}), corner);
    host = queue.download(corner);
    CHECK(host == std::vector<float>(6, 1));
}

TEST_CASE_METHOD(WithVectors, "the manual's algorithms give the values in its comments") {
    auto values = queue.upload(std::vector{4, 5, 1, 2, 3});
    suri::sort(queue, values);
    suri::transform(queue, values, values, Square{});
    int const sum = suri::reduce(queue, values, 0);
    suri::Index const kept = suri::copyIf(queue, values, values, IsOdd{});
    auto odd = values.subview(0, kept);
    suri::exclusiveScan(queue, odd, odd, 0);
    CHECK(sum == 55);
    CHECK(queue.download(odd) == std::vector{0, 1, 10});

    auto indices = suri::alloc<suri::Index>(queue, 3);
    iota(queue, indices.view());
    CHECK(queue.download(indices) == std::vector<suri::Index>{0, 1, 2});
}

} // namespace manual
