// What Suri does of its own accord to make a plain kernel fast changes no result.

#include "support/apart_kernels.hpp"
#include "support/device.hpp"

#include <algorithm>
#include <numeric>
#include <set>
#include <vector>

namespace suri::test::plain_test {

inline constexpr bool onCuda = std::is_same_v<Api, Cuda>;

/// Enough for runs, on the API that has them.
inline constexpr Index many = onCuda ? 1'500'007 : 3'001;

template <int N = 1>
Buffer<Api, int, N> zeros(Queue<Api> const& queue, Vec<N> const& extent) {
    auto buffer = alloc<int>(queue, extent);
    queue.fill(buffer, 0);
    return buffer;
}

inline bool allAre(int value, std::vector<int> const& values) {
    return std::ranges::all_of(values, [value](int found) { return found == value; });
}

inline bool areMultiples(int factor, std::vector<int> const& values) {
    return std::ranges::all_of(values, [factor, i = 0](int found) mutable { return found == factor * i++; });
}

template <int N>
void numberByForEach(Queue<Api> const& queue, View<int, N> out) {
    queue.forEach(out.extent(),
                  [=] SURI_FN(Vec<N> at) { out[at] += static_cast<int>(detail::linearize(at, out.extent())); });
}

template <int N>
void checkCover(Vec<N> const& large, Vec<N> const& small) {
    Queue const queue{testDevice()};
    Vec<N> const extent = onCuda ? large : small;
    UNSCOPED_INFO("rank " << N << ", " << extent.product() << " items");
    auto out = zeros(queue, extent);
    CHECK(plan(queue.device(), over(extent), plain::Number{}, out).viewsApart == onCuda);
    numberByForEach(queue, out.view());
    queue.launch(over(extent), plain::Number{}, out);
    // The kernel's extent need not be the launch's.
    queue.launch(over(extent + 3), plain::Number{}, out);
    queue.launch(over(ceilDiv(extent * 3, 4)), plain::Number{}, out);
    queue.launch(over(extent.product()), plain::Number{}, out);
    queue.launch(over(Vec{extent.product() / 77 + 1, 77}), plain::Number{}, out);
    for (Index const length : {1, 3, 8}) {
        Vec<N> items = Vec<N>::all(1);
        items[0] = length;
        queue.launch(over(extent).perThread(items), plain::Number{}, out);
    }
    CHECK(areMultiples(9, queue.download(out)));
}

TEST_CASE("each and forEach cover large ragged extents of any rank exactly once") {
    checkCover<1>({1'500'007}, {301});
    checkCover<1>({70'001}, {33});
    checkCover<2>({1'201, 1'003}, {13, 35});
    checkCover<2>({400'001, 3}, {101, 3});
    checkCover<3>({131, 97, 101}, {9, 5, 7});
    checkCover<3>({3, 700, 701}, {3, 2, 67});
    checkCover<4>({37, 3, 101, 99}, {3, 3, 5, 7});
}

struct NumberByGrid {
    SURI_FN void operator()(auto const& acc, View<int, 3> out) const {
        acc.grid.forEach(out.extent(),
                         [&out](Vec<3> at) { out[at] += static_cast<int>(detail::linearize(at, out.extent())); });
    }
};

struct NumberByBlockAndWarp {
    SURI_FN void operator()(auto const& acc, View<int> out) const {
        auto const add = [&out](Index i) { out[i] += static_cast<int>(i); };
        acc.block.forEach(out.size(), add);
        acc.block.sync();
        if (acc.block.rank() < acc.warp.width())
            acc.warp.forEach(out.size(), add);
    }
};

TEST_CASE("a group's forEach visits each index once") {
    Queue const queue{testDevice()};
    Vec<3> const extent = onCuda ? Vec{131, 97, 101} : Vec{9, 5, 7};
    auto box = zeros(queue, extent);
    CHECK(plan(queue.device(), over(extent), NumberByGrid{}, box).viewsApart == onCuda);
    queue.launch(over(extent), NumberByGrid{}, box);
    queue.launch(over(ceilDiv(extent * 3, 4)), NumberByGrid{}, box);
    CHECK(areMultiples(2, queue.download(box)));

    auto row = zeros<1>(queue, 301);
    queue.launch(WorkDiv{1, 70}, NumberByBlockAndWarp{}, row);
    CHECK(areMultiples(2, queue.download(row)));
}

inline void writeThenReadByForEach(Queue<Api> const& queue, View<int const> in, View<int> out, View<int> seen) {
    int const one = 1;
    queue.forEach(seen.size(), [=] SURI_FN(Index i) {
        int const before = in[i];
        out[i] = before + one;
        seen[i] = in[i] - before;
    });
}

TEST_CASE("a kernel reads what it wrote through another view, if the two overlap") {
    Queue const queue{testDevice()};
    auto memory = zeros<1>(queue, 2 * many);
    auto seen = zeros<1>(queue, many);
    auto const in = memory.subview(many, many);
    auto const planned = [&](auto const& out) {
        return plan(queue.device(), over(many), plain::WriteThenRead{}, in, out, seen);
    };

    for (Index const first : {many, Index{0}}) {
        auto const out = memory.subview(first, many);
        CHECK(planned(out).viewsApart == (onCuda && first == 0));
        queue.launch(over(many), plain::WriteThenRead{}, in, out, seen);
        CHECK(allAre(first == many ? 1 : 0, queue.download(seen)));
        queue.fill(seen, -1);
        writeThenReadByForEach(queue, in, out, seen.view());
        CHECK(allAre(first == many ? 1 : 0, queue.download(seen)));
    }
    CHECK_FALSE(planned(memory.subview(1, many)).viewsApart);
    CHECK(planned(in).workDiv == planned(memory.subview(0, many)).workDiv);
}

TEST_CASE("a kernel reads what it wrote through an address that it found in memory") {
    Queue const queue{testDevice()};
    auto values = zeros<1>(queue, many);
    auto seen = zeros<1>(queue, many);
    auto address = queue.upload(std::vector{reinterpret_cast<Index>(values.data())});
    CHECK_FALSE(plan(queue.device(), over(many), unsafe::WriteThroughElement{}, values, address, seen).viewsApart);
    queue.launch(over(many), unsafe::WriteThroughElement{}, values, address, seen);
    CHECK(allAre(1, queue.download(seen)));
}

TEST_CASE("the items of a plain kernel can hand values to each other") {
    Queue const queue{testDevice()};
    auto values = zeros<1>(queue, 2 * many);
    auto arrivals = zeros<1>(queue, many);
    auto sums = zeros<1>(queue, many);
    CHECK_FALSE(plan(queue.device(), over(2 * many), unsafe::MeetInPairs{}, values, arrivals, sums).viewsApart);
    queue.launch(over(2 * many), unsafe::MeetInPairs{}, values, arrivals, sums);
    std::vector<int> found = queue.download(sums);
    std::ranges::for_each(found, [](int& sum) { sum -= many; });
    CHECK(areMultiples(2, found));
}

TEST_CASE("what a kernel does outside its loop happens once, and a second loop may be longer") {
    Queue const queue{testDevice()};
    auto out = zeros<1>(queue, many);
    auto threads = zeros<1>(queue, 1);
    auto const division = plan(queue.device(), over(many), unsafe::CountOutsideTheLoop{}, out, threads).workDiv;
    queue.launch(over(many), unsafe::CountOutsideTheLoop{}, out, threads);
    CHECK(queue.download(threads)[0] == (division.blocks * division.threads).product());

    auto longer = zeros<1>(queue, 3 * many);
    queue.launch(over(many), unsafe::TwoLoops{}, out, longer);
    CHECK(allAre(2, queue.download(out)));
    CHECK(allAre(1, queue.download(longer)));
}

/// Its last items take longest, and are the first that the next launch reads.
struct ReverseSlowly {
    SURI_FN void operator()(auto const& acc, View<int const> in, View<int> out, int rounds) const {
        for (auto i : acc.grid.each(out.size())) {
            auto churned = static_cast<unsigned>(in[0]);
            for (int round = 0; round < (i > out.size() - 100 ? rounds : 0); ++round)
                churned = churned * churned | 1U;
            out[i] = suri::min(in[0], in[out.size() - 1 - i]) +
                     (churned % 2 == 1 || churned == static_cast<unsigned>(in[0]) ? 1 : 0);
        }
    }
};

TEST_CASE("each launch of a chain sees all that the one before wrote, in a graph too") {
    Queue const queue{testDevice()};
    Index const size = GENERATE(30'000, 70'000) / (onCuda ? 1 : 100);
    int const links = onCuda ? 50 : 2;
    auto even = zeros<1>(queue, size);
    auto odd = zeros<1>(queue, size);
    auto const chain = [&] {
        for (int link = 0; link < links; ++link) {
            queue.launch(over(size), ReverseSlowly{}, even, odd, onCuda ? 5000 : 1);
            queue.launch(over(size), ReverseSlowly{}, odd, even, onCuda ? 5000 : 1);
        }
    };
    chain();
    queue.launch(queue.capture(chain));
    CHECK(allAre(4 * links, queue.download(even)));
}

#if defined(SURI_DETAIL_FILE_API_CUDA)

/// It lets the next kernel start at once, and writes late.
__global__ void incrementLate(int* values, int count) {
#if __CUDA_ARCH__ >= 900
    cudaTriggerProgrammaticLaunchCompletion();
#endif
    int const i = static_cast<int>(blockIdx.x * blockDim.x + threadIdx.x);
    int const value = i < count ? values[i] : 0;
    __nanosleep(20'000);
    if (i < count)
        values[i] = value + 1;
}

TEST_CASE("other code's kernels, memsets and copies on the stream keep their places between Suri's launches") {
    Queue const queue{testDevice()};
    constexpr int size = 70'000;
    auto even = zeros<1>(queue, size);
    auto odd = zeros<1>(queue, size);
    queue.launch(over(size), ReverseSlowly{}, odd, even, 5000);
    CHECK(cudaMemsetAsync(even.data(), 0, size * sizeof(int), queue.native()) == cudaSuccess);
    for (int link = 0; link < 20; ++link) {
        queue.launch(over(size), ReverseSlowly{}, even, odd, 5000);
        incrementLate<<<size / 256 + 1, 256, 0, queue.native()>>>(odd.data(), size);
        queue.launch(over(size), ReverseSlowly{}, odd, even, 5000);
        CHECK(cudaMemcpyAsync(odd.data(), even.data(), size * sizeof(int), cudaMemcpyDefault, queue.native()) ==
              cudaSuccess);
        queue.launch(over(size), ReverseSlowly{}, odd, even, 5000);
    }
    CHECK(allAre(80, queue.download(even)));
}

#endif

/// Each block passes a count to the next, round after round.
struct PassOn {
    static constexpr bool cooperative = true;

    SURI_FN void operator()(auto const& acc, View<int> counts, int rounds) const {
        for (int round = 0; round < rounds; ++round) {
            int const next = counts[(acc.grid.rank() + acc.block.size()) % acc.grid.size()];
            acc.grid.sync();
            counts[acc.grid.rank()] = next + 1;
            acc.grid.sync();
        }
    }
};

TEST_CASE("a small cooperative grid synchronises, as a cluster where there are those") {
    Queue const queue{testDevice()};
    Vec<2> const blocks = GENERATE(Vec{1, 1}, Vec{1, 2}, Vec{2, 3}, Vec{7, 1}, Vec{1, 8}, Vec{3, 3});
    WorkDiv const division{blocks, Vec{1, 70}};
    auto counts = zeros<1>(queue, blocks.product() * 70);
    int const rounds = onCuda ? 200 : 3;
    auto const planned = plan(queue.device(), division, PassOn{}, counts, rounds);
    if (blocks.product() > planned.maxActiveBlocks)
        return;
    CHECK(planned.oneCluster ==
          (onCuda && planned.attributes.isaVersion >= 90 && blocks.product() >= 2 && blocks.product() <= 8));
    queue.launch(division, PassOn{}, counts, rounds);
    CHECK(allAre(rounds, queue.download(counts)));
}

/// It has no loop.
struct Increment {
    SURI_FN void operator()(auto const& acc, View<int> values) const {
        if (acc.grid.rank() < values.size())
            ++values[acc.grid.rank()];
    }
};

template <class Kernel, int N>
void checkTuning(Kernel kernel, Vec<N> const& extent, bool (*isRight)(int, std::vector<int> const&)) {
    Queue const queue{testDevice()};
    auto out = zeros(queue, extent);
    Task const task{over(extent).tuned(), kernel, out};
    auto const graph = queue.capture([&] { queue.launch(task); });
    CHECK(plan(queue.device(), task).workDiv == plan(queue.device(), over(extent), kernel, out).workDiv);

    std::set<std::string> tried;
    int launches = 0;
    for (; plan(queue.device(), task).tuning == TuningStage::trying; ++launches) {
        REQUIRE(launches < 100);
        tried.insert(toString(plan(queue.device(), task)));
        queue.launch(task);
    }
    queue.wait();
    auto const settled = plan(queue.device(), task);
    CHECK(settled.tuning == TuningStage::settled);
    CHECK(toString(settled).ends_with(", tuned"));
    // The plain CPU has one way to give each item a thread.
    auto const& device = queue.device().properties();
    CHECK((tried.size() > 1) == (std::is_same_v<Kernel, plain::Number> || !device.traits.serialThreads));

    queue.launch(task);
    queue.launch(graph);
    CHECK(plan(queue.device(), task).workDiv == settled.workDiv);
    CHECK(isRight(launches + 2, queue.download(out)));
}

TEST_CASE("tuned tries several divisions, runs each launch once, and settles within 100") {
    checkTuning(plain::Number{}, Vec{many}, areMultiples);
    checkTuning(plain::Number{}, Vec{many / 70, 70}, areMultiples);
    checkTuning(Increment{}, Vec{many}, allAre);
}

} // namespace suri::test::plain_test
