#include "support/device.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <vector>

namespace suri::test::collective_test {

using Random = std::mt19937_64;

/// Three bytes with no default value: a triangular matrix, whose product is associative but does not commute.
struct Odd {
    SURI_FN explicit Odd(unsigned long bits)
        : a{static_cast<unsigned char>(bits)}, b{static_cast<unsigned char>(bits >> 8)},
          corner{static_cast<unsigned char>(bits >> 16)} {}

    bool operator==(Odd const&) const = default;

    unsigned char a, b, corner;
};

/// Five maps x -> scale * x + shift, of 40 bytes together.
struct Large {
    explicit Large(unsigned long bits) {
        for (int i = 0; i < 5; ++i) {
            scale[i] = static_cast<unsigned>(bits >> i) | 1U;
            shift[i] = static_cast<unsigned>(bits >> (20 + i));
        }
    }

    bool operator==(Large const&) const = default;

    unsigned scale[5];
    unsigned shift[5];
};

struct Compose {
    SURI_FN Odd operator()(Odd left, Odd const& right) const {
        left.corner = static_cast<unsigned char>(left.corner + right.corner + left.a * right.b);
        left.a = static_cast<unsigned char>(left.a + right.a);
        left.b = static_cast<unsigned char>(left.b + right.b);
        return left;
    }

    SURI_FN Large operator()(Large first, Large const& then) const {
        for (int i = 0; i < 5; ++i) {
            first.shift[i] = first.shift[i] * then.scale[i] + then.shift[i];
            first.scale[i] *= then.scale[i];
        }
        return first;
    }
};

template <class T>
SURI_FN auto operationFor() {
    if constexpr (std::is_integral_v<T>)
        return suri::plus;
    else
        return Compose{};
}

enum class Level { warp, block, grid };

/// Back to back and in a loop, a collective must not disturb the one before.
inline constexpr int rounds = 3;

template <class T>
struct Input {
    T value;
    int key; ///< Votes by its lowest bit, and has its extremes sought.
};

template <class T>
struct Output {
    T reduced, inclusive, exclusive, broadcast;
    Index count;
    int least, greatest;
    bool any, all;

    bool operator==(Output const&) const = default;
};

SURI_FN inline Index sourceOf(int round, Index size) {
    return round * (size - 1) / (rounds - 1);
}

template <int... axes>
struct Fixed {
    static constexpr Vec<sizeof...(axes)> block{axes...};
    static constexpr bool cooperative = false;
};

struct Free {
    static constexpr bool cooperative = true;
};

struct FixedAndCooperative {
    static constexpr Vec block{256};
    static constexpr bool cooperative = true;
};

/// Every collective of one level. Votes and extremes do not depend on T, so only the integers' kernels have them.
template <class Options, class T>
struct Collect : Options {
    SURI_FN void operator()(auto const& acc, Level level, T init, View<Input<T> const> inputs,
                            View<Output<T>> outputs) const {
        for (int round = 0; round < rounds; ++round) {
            Index const i = round * acc.grid.size() + acc.grid.rank();
            if (level == Level::warp)
                collect(acc.warp, round, init, inputs[i], outputs[i]);
            else if (level == Level::block)
                collect(acc.block, round, init, inputs[i], outputs[i]);
            else if constexpr (Options::cooperative)
                collect(acc.grid, round, init, inputs[i], outputs[i]);
        }
    }

    SURI_FN static void collect(auto const& group, int round, T const& init, Input<T> const& in, Output<T>& out) {
        auto const op = operationFor<T>();
        out.reduced = group.reduce(in.value, op);
        out.inclusive = group.inclusiveScan(in.value, op);
        out.exclusive = group.exclusiveScan(in.value, init, op);
        out.broadcast = group.broadcast(in.value, sourceOf(round, group.size()));
        if constexpr (std::is_integral_v<T>) {
            out.count = group.count(in.key % 2 != 0);
            out.least = group.reduce(in.key, suri::minimum);
            out.greatest = group.reduce(in.key, suri::maximum);
            out.any = group.any(in.key % 2 != 0);
            out.all = group.all(in.key % 2 != 0);
        }
    }
};

struct Launch {
    Level level;
    Index blocks;
    Index threads;

    /// Where the group that starts at `first` ends, among the threads of all rounds.
    Index endOfGroup(Index first, Index warpWidth) const {
        if (level == Level::warp)
            return first + std::min(warpWidth, threads - first % threads);
        return first + (level == Level::block ? threads : blocks * threads);
    }
};

inline constexpr int initBits = 0x030507;

/// The keys of the first round are all even, and those of the second all odd.
template <class T>
std::vector<Input<T>> randomInputs(Launch const& launch) {
    Random random{static_cast<unsigned long>(launch.threads)};
    std::vector<Input<T>> inputs;
    for (int round = 0; round < rounds; ++round)
        for (Index i = 0; i < launch.blocks * launch.threads; ++i) {
            int const key = static_cast<int>(random() % 200'000) - 100'000;
            // Small enough that no sum of a signed type overflows.
            auto const bits = std::is_integral_v<T> ? random() % 200'000 - 100'000 : random();
            inputs.push_back({static_cast<T>(bits), round < 2 ? 2 * key + round : key});
        }
    return inputs;
}

template <class T>
Output<T> blankOutput() {
    T const zero = static_cast<T>(0);
    return {zero, zero, zero, zero, 0, 0, 0, false, false};
}

template <class T>
void appendSerialAnswers(View<Input<T> const> const& group, int round, std::vector<Output<T>>& outputs) {
    auto const op = operationFor<T>();
    Output<T> out = blankOutput<T>();
    out.reduced = group[0].value;
    for (Index rank = 1; rank < group.size(); ++rank)
        out.reduced = op(out.reduced, group[rank].value);
    out.broadcast = group[sourceOf(round, group.size())].value;
    if constexpr (std::is_integral_v<T>) {
        out.least = out.greatest = group[0].key;
        for (Input<T> const& in : group) {
            out.count += in.key & 1;
            out.least = std::min(out.least, in.key);
            out.greatest = std::max(out.greatest, in.key);
        }
        out.any = out.count > 0;
        out.all = out.count == group.size();
    }
    out.exclusive = static_cast<T>(initBits);
    for (Index rank = 0; rank < group.size(); ++rank) {
        out.inclusive = rank == 0 ? group[0].value : op(out.inclusive, group[rank].value);
        outputs.push_back(out);
        out.exclusive = op(out.exclusive, group[rank].value);
    }
}

template <class T>
void checkAgainstSerial(Launch const& launch, std::vector<Output<T>> const& outputs) {
    auto const inputs = randomInputs<T>(launch);
    std::vector<Output<T>> expected;
    for (Index first = 0; first < std::ssize(inputs); first = std::ssize(expected)) {
        Index const size = launch.endOfGroup(first, testDevice().properties().warpWidth) - first;
        auto const round = static_cast<int>(first / (launch.blocks * launch.threads));
        appendSerialAnswers(View{inputs}.subview(first, size), round, expected);
    }
    Index const rightUpTo = std::mismatch(expected.begin(), expected.end(), outputs.begin()).first - expected.begin();
    CAPTURE(launch.level, launch.blocks, launch.threads, sizeof(T));
    CHECK(rightUpTo == std::ssize(expected));
}

template <class Options, class T, class TApi, int N>
std::vector<Output<T>> run(Device<TApi> const& device, Level level, WorkDiv<N> const& workDiv) {
    Queue const queue{device};
    auto const inputs = queue.upload(randomInputs<T>({level, workDiv.blocks.product(), workDiv.threads.product()}));
    auto outputs = queue.upload(std::vector(inputs.size(), blankOutput<T>()));
    queue.launch(workDiv, Collect<Options, T>{}, level, static_cast<T>(initBits), inputs, outputs);
    return queue.download(outputs);
}

/// As much of `wanted` as the device holds of this kernel: registers may limit the block, and residence the grid.
template <class Options, class T, int N>
WorkDiv<N> fitted(WorkDiv<N> wanted) {
    auto const planned = [&] {
        return plan(testDevice(), wanted, Collect<Options, T>{}, Level::grid, static_cast<T>(0), View<Input<T> const>{},
                    View<Output<T>>{});
    };
    if (int const most = planned().attributes.maxThreadsPerBlock; most > 0)
        wanted.threads[N - 1] = std::min<Index>(wanted.threads[N - 1], most);
    wanted.blocks[0] =
        std::min(wanted.blocks[0], planned().maxActiveBlocks / (wanted.blocks.product() / wanted.blocks[0]));
    return wanted;
}

template <class Options, class T, int N>
void check(Level level, WorkDiv<N> workDiv) {
    if constexpr (Options::cooperative)
        workDiv = fitted<Options, T>(workDiv);
    checkAgainstSerial<T>({level, workDiv.blocks.product(), workDiv.threads.product()},
                          run<Options, T>(testDevice(), level, workDiv));
}

inline void checkFree(Level level, WorkDiv<2> const& workDiv) {
    check<Free, int>(level, workDiv);
    check<Free, Odd>(level, workDiv);
    check<Free, Large>(level, workDiv);
}

inline void checkFreeBlocks(Level level, Index blocks) {
    for (Vec<2> const threads :
         std::initializer_list<Vec<2>>{{1, 1}, {1, 33}, {1, 96}, {1, 256}, {1, 1000}, {1, 1024}, {7, 11}, {20, 16}})
        checkFree(level, {{blocks, 1}, threads});
}

template <class Options, class T>
void checkFixed(Level level) {
    check<Options, T>(level, WorkDiv{Options::block / Options::block * 2, Options::block});
}

/// The sizes and types are paired so that each shape of tree is compiled once.
inline void checkFixedBlocks(Level level) {
    checkFixed<Fixed<1>, Odd>(level);
    checkFixed<Fixed<33>, int>(level);
    checkFixed<Fixed<8, 12>, Large>(level);
    checkFixed<FixedAndCooperative, Odd>(level);
    checkFixed<Fixed<1000>, Odd>(level);
    checkFixed<Fixed<1024>, long>(level);
}

TEST_CASE("a warp's collectives equal a serial loop's, in full and partial warps") {
    checkFreeBlocks(Level::warp, 2);
    checkFixedBlocks(Level::warp);
}

TEST_CASE("a block's collectives equal a serial loop's, for any size and shape of block") {
    checkFreeBlocks(Level::block, 2);
    checkFixedBlocks(Level::block);
}

TEST_CASE("a grid's collectives equal a serial loop's, for any size and shape of block") {
    checkFreeBlocks(Level::grid, 3);
    checkFree(Level::grid, {{1, 1}, {1, 70}});
    checkFree(Level::grid, {{3, 2}, {5, 9}});
    check<FixedAndCooperative, Odd>(Level::grid, WorkDiv{5, 256});
}

TEST_CASE("a grid's collectives equal a serial loop's where blocks outnumber a warp's or a block's threads") {
    for (Index const threads : {1, 5, 33, 64, 96})
        checkFree(Level::grid, {{70, 1}, {1, threads}});
}

template <class T>
bool simulatorAgrees(Device<Cpu> const& simulated, Level level, Vec<2> const& threads) {
    WorkDiv const workDiv = fitted<Free, T>(WorkDiv{Vec{3, 1}, threads});
    return run<Free, T>(testDevice(), level, workDiv) == run<Free, T>(simulated, level, workDiv);
}

TEST_CASE("collective_digest: the simulator's integer collectives equal the device's", "[slow]") {
    std::string const architecture = testDevice().properties().architecture;
    auto const simulated = simulate(architecture == "cpu" ? "sm_90" : architecture, 3);
    for (Level const level : {Level::warp, Level::block, Level::grid})
        for (Vec<2> const threads : std::initializer_list<Vec<2>>{{1, 1}, {1, 33}, {7, 11}, {1, 256}, {1, 1000}}) {
            CAPTURE(level, threads.product());
            CHECK(simulatorAgrees<int>(simulated, level, threads));
            CHECK(simulatorAgrees<Odd>(simulated, level, threads));
        }
}

/// The sums of products invite the compiler to fuse a thread's own product into its first addition.
struct Dot : FixedAndCooperative {
    SURI_FN void operator()(auto const& acc, View<float const> x, View<float, 2> sums) const {
        Index const i = acc.grid.rank();
        sums(0, i) = acc.warp.reduce(x[i] * 1.1f);
        sums(1, i) = acc.block.reduce(x[i] * 1.1f);
        sums(2, i) = acc.grid.reduce(x[i] * 1.1f);
    }
};

TEST_CASE("a sum of floats has the same bits in every thread and on every run") {
    Queue const queue{testDevice()};
    Index const fit = plan(queue.device(), over(1), Dot{}, View<float const>{}, View<float, 2>{}).maxActiveBlocks;
    WorkDiv const workDiv{std::min<Index>(fit, 6), 256};
    Index const threads = workDiv.blocks[0] * 256;
    Random random{3};
    std::vector<float> values(threads);
    for (float& value : values)
        value = std::ldexp(static_cast<float>(random() % 10'000'000), -static_cast<int>(random() % 4));
    auto const x = queue.upload(values);
    auto buffer = alloc<float>(queue, Vec{3, threads});

    queue.launch(workDiv, Dot{}, x, buffer);
    auto const sums = queue.download(buffer);
    Index const groupSizes[] = {queue.device().properties().warpWidth, 256, threads};
    for (int level = 0; level < 3; ++level)
        for (Index first = 0; first < threads; first += groupSizes[level]) {
            double exact = 0;
            for (float const value : View{values}.subview(first, groupSizes[level]))
                exact += 1.1 * value;
            auto const group = View{sums}.subview(level * threads + first, groupSizes[level]);
            CAPTURE(level, first);
            CHECK(group[0] == Catch::Approx(exact).epsilon(1e-5));
            CHECK(std::count(group.begin(), group.end(), group[0]) == group.size());
        }

    for (int again = 0; again < 3; ++again) {
        queue.launch(workDiv, Dot{}, x, buffer);
        CHECK((queue.download(buffer) == sums));
    }
}

} // namespace suri::test::collective_test
