// Kernels in CUDA's habits get the division, the shared memory and the numbers that they count on.

// Some launches narrow on purpose.
#pragma GCC diagnostic ignored "-Wconversion"
#pragma GCC diagnostic ignored "-Wfloat-conversion"

#include "support/queued_work.hpp"

#include <algorithm>
#include <limits>

namespace suri::test::usage_test {

/// Its overloads index, loop by hand, and return before they loop.
struct Mark {
    SURI_FN void operator()(auto const& acc, View<char> marks) const {
        if (Index const i = acc.grid.rank(); i < marks.size())
            ++marks[i];
    }

    SURI_FN void operator()(auto const& acc, View<char, 2> marks) const {
        if (marks.contains(acc.grid.thread()))
            ++marks[acc.grid.thread()];
    }

    SURI_FN void operator()(auto const& acc, View<char> marks, int) const {
        if (acc.grid.rank() >= marks.size())
            return;
        for (Index i = acc.grid.rank(); i < marks.size(); i += acc.grid.size())
            ++marks[i];
    }
};

inline bool allOnes(Queue<Api> const& queue, auto const& marks) {
    std::vector<char> const host = queue.download(marks);
    return std::count(host.begin(), host.end(), 1) == marks.size();
}

TEST_CASE("over gives a thread for each item to a kernel that does not loop") {
    Queue const queue{testDevice()};
    Index const size = GENERATE(1, 1000, onGpu ? 40'000'001 : 500'001);
    auto marks = queue.upload(std::vector<char>(static_cast<std::size_t>(size)));
    queue.launch(over(size), Mark{}, marks);
    CHECK(allOnes(queue, marks));

    queue.fill(marks, 0);
    queue.launch(over(size), Mark{}, marks, 0);
    CHECK(allOnes(queue, marks));
    CHECK(plan(queue.device(), over(Index{1} << 36), Mark{}, marks, 0).itemsPerThread > 1);
}

TEST_CASE("over covers a tall extent for a kernel that does not loop, or refuses it") {
    Queue const queue{testDevice()};
    auto marks = queue.upload(std::vector<char>(70'001 * 3), Vec{70'001, 3});
    queue.launch(over(marks.extent()), Mark{}, marks);
    CHECK(allOnes(queue, marks));
    Error const error = errorOf([&] { queue.launch(over(Vec{Index{1} << 30, 3}), Mark{}, marks); });
    CHECK(mentions(error, "too large for a thread for each item. Loop in the kernel with acc.grid.each"));
}

struct SumByShuffles {
    SURI_FN void operator()(auto const& acc, Index items, View<int> total) const {
        int sum = 0;
        for ([[maybe_unused]] auto i : acc.grid.each(items))
            ++sum;
        for (int distance = acc.warp.width() / 2; distance > 0; distance /= 2)
            sum += acc.warp.shuffleDown(sum, distance);
        if (acc.warp.rank() == 0)
            atomicAdd(total[0], sum);
    }
};

TEST_CASE("over gives whole warps to a kernel that counts on their width") {
    Queue const queue{testDevice()};
    int const items = GENERATE(1, 10, 1000);
    auto total = queue.upload(std::vector{0});
    queue.launch(over(items), SumByShuffles{}, items, total);
    CHECK(queue.download(total)[0] == items);
}

template <int spare>
struct CountThreads {
    struct Shared {
        int count = 100;
        char room[spare];
    };

    SURI_FN void operator()(auto const& acc, View<int> counts) const {
        atomicAdd(acc.shared().count, 1);
        acc.block.sync();
        if (acc.block.rank() == 0)
            counts[acc.grid.block()] = acc.shared().count;
    }
};

TEST_CASE("the initialisers of Shared run once for each block") {
    Queue const queue{testDevice()};
    auto counts = alloc<int>(queue, 40);
    queue.launch(WorkDiv{40, 70}, CountThreads<1>{}, counts);
    CHECK(queue.download(counts) == std::vector<int>(40, 170));
    queue.launch(WorkDiv{40, 33}, CountThreads<50'000>{}, counts);
    CHECK(queue.download(counts) == std::vector<int>(40, 133));
}

struct Counter {
    mutable int calls = 0;
    int table[60] = {};
};

struct CountCalls {
    SURI_FN void operator()(auto const& acc, Counter const& argument, View<int> seen) const {
        ++calls;
        ++argument.calls;
        acc.block.sync();
        seen[acc.grid.rank()] = 10 * ++calls + argument.calls;
    }

    mutable int calls = 0;
};

TEST_CASE("a mutable member of a kernel or an argument is each thread's own") {
    Queue const queue{testDevice()};
    auto seen = alloc<int>(queue, 4 * 64);
    Counter const counter;
    queue.launch(WorkDiv{4, 64}, CountCalls{}, counter, seen);
    CHECK(queue.download(seen) == std::vector<int>(4 * 64, 21));
    CHECK(counter.calls == 0);
}

class HidesBlock final {
    [[maybe_unused]] static constexpr Vec block{64};

public:
    SURI_FN void operator()(auto const& acc, View<int> size) const {
        if (acc.grid.rank() == 0)
            size[0] = acc.block.size();
    }
};

struct FinalLoop final : AddToEach {};

TEST_CASE("over refuses a final kernel only if it depends on a block that it may be hiding") {
    Queue const queue{testDevice()};
    auto values = queue.upload(countFrom(0, 5));
    CHECK(mentions(errorOf([&] { queue.launch(over(512), HidesBlock{}, values); }), "Remove `final`"));
    queue.launch(over(5), FinalLoop{}, values, 1);
    CHECK(queue.download(values) == countFrom(1, 5));
}

struct Store {
    SURI_FN void operator()(auto const&, int whole, unsigned count, float real, auto any, View<double> out) const {
        out[0] = whole;
        out[1] = count;
        out[2] = real;
        out[3] = static_cast<double>(any);
    }
};

TEST_CASE("a launch refuses a number that its parameter cannot hold, and takes one that it can") {
    Queue const queue{testDevice()};
    auto out = queue.upload(std::vector<double>(4));
    auto const store = [&](double whole, Index count, double real) {
        queue.launch(WorkDiv{1, 1}, Store{}, whole, count, real, 5e9, out);
    };
    CHECK(mentions(errorOf([&] { store(2.75, 0, 0); }), "argument 1 is 2.75, which `int` cannot hold"));
    CHECK(mentions(errorOf([&] { store(2147483648.0, 0, 0); }), "argument 1 is 2147483648,"));
    CHECK(mentions(errorOf([&] { store(std::numeric_limits<double>::quiet_NaN(), 0, 0); }), "argument 1 is nan"));
    CHECK(mentions(errorOf([&] { store(0, -1, 0); }), "argument 2 is -1, which `unsigned int` cannot hold"));
    CHECK(mentions(errorOf([&] { store(0, 5'000'000'000, 0); }), "argument 2 is 5000000000,"));
    CHECK(mentions(errorOf([&] { store(0, 0, 1e300); }), "argument 3 is 1e+300, which `float` cannot hold"));
    CHECK(queue.download(out) == std::vector<double>(4));

    store(-2147483648.0, 4'294'967'295, 0.1);
    CHECK(queue.download(out) == std::vector<double>{-2147483648.0, 4294967295.0, double{0.1f}, 5e9});
    CHECK_NOTHROW(store(0, 0, std::numeric_limits<double>::infinity()));
}

struct TakeInt {
    SURI_FN void operator()(int) const {}
};

TEST_CASE("fill and forEach refuse numbers that would change") {
    Queue const queue{testDevice()};
    auto values = queue.upload(countFrom(0, 3));
    CHECK(mentions(errorOf([&] { queue.fill(values, 2.75); }), "is 2.75, which `int` cannot hold"));
    CHECK(mentions(errorOf([&] { queue.forEach(3'000'000'000, TakeInt{}); }), "last index of forEach is 2999999999"));
    CHECK(queue.download(values) == countFrom(0, 3));
    queue.fill(values, 2.0);
    CHECK(queue.download(values) == std::vector{2, 2, 2});
    queue.fill(values, {});
    CHECK(queue.download(values) == std::vector{0, 0, 0});
}

struct MixWidths {
    SURI_FN void operator()(auto const&, Index wide, int minusOne, View<int> signs, View<unsigned> bits) const {
        atomicMin(signs[0], wide);
        atomicAdd(bits[0], minusOne);
    }
};

TEST_CASE("an atomic takes a wider number that fits, and -1 to count an unsigned down") {
    Queue const queue{testDevice()};
    auto signs = queue.upload(std::vector{7});
    auto bits = queue.upload(std::vector{7U});
    queue.launch(WorkDiv{1, 1}, MixWidths{}, Index{-3}, -1, signs, bits);
    CHECK(queue.download(signs)[0] == -3);
    CHECK(queue.download(bits)[0] == 6);
}

struct Large {
    double values[16];
};

struct First {
    SURI_FN Large operator()(Large const& a, Large const&) const { return a; }
};

struct UseCollectives {
    struct Shared {
        int values[100];
    };

    SURI_FN void operator()(auto const& acc, View<int> out) const {
        acc.shared().values[acc.block.rank() % 100] = out[0];
        out[0] = acc.block.reduce(acc.shared().values[out[1]]) + acc.block.inclusiveScan(1) + acc.warp.reduce(2);
        out[1] = static_cast<int>(acc.block.reduce(Large{{1.0 * out[2]}}, First{}).values[0]);
    }
};

TEST_CASE("a simulated GPU counts the shared memory of collectives as the real one does") {
    DeviceProperties const& device = testDevice().properties();
    Index const warps = onGpu || device.simulated ? 1024 / device.warpWidth : 0;
    auto const planned = plan(testDevice(), WorkDiv{1, 64}, UseCollectives{}, View<int>{});
    CHECK(planned.attributes.staticSharedBytes == 400 + warps * (2 * 4 + 128));
}

} // namespace suri::test::usage_test
