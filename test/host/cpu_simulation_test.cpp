// What a simulated target shares with its GPU.

#include "support/device.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace cpu_simulation_test {

using suri::ErrorKind;
using suri::Index;
using suri::Vec;
using suri::View;
using suri::WorkDiv;
using suri::test::errorOf;
using suri::test::mentions;
using Queue = suri::Queue<suri::Cpu>;

struct CountLanes {
    void operator()(auto const& acc, View<int> lanes) const { lanes[acc.grid.rank()] = acc.warp.reduce(1); }
};

struct NoteOwners {
    void operator()(auto const& acc, View<Index> owners) const {
        for (auto i : acc.grid.each(owners.size()))
            owners[i] = acc.grid.rank();
    }
};

struct Reserve {
    static auto dynamicShared(auto, Index bytes) { return suri::arrays<char>(bytes); }
    void operator()(auto const&, Index) const {}
};

struct CountGrid {
    static constexpr bool cooperative = true;

    void operator()(auto const& acc, View<Index> total) const {
        Index const count = acc.grid.reduce(Index{1});
        if (acc.grid.rank() == 0)
            total[0] = count;
    }
};

/// Adds one to a static and to a dynamic value.
struct Increment {
    struct Shared {
        float value;
    };

    static auto dynamicShared(Vec<1>, bool, View<double>) { return suri::arrays<double>(1); }

    void operator()(auto const& acc, bool mended, View<double> results) const {
        auto [dynamic] = acc.dynamicShared();
        if (mended) {
            acc.shared().value = 0;
            dynamic[0] = 0;
        }
        results[2 * acc.grid.rank()] = ++acc.shared().value;
        results[2 * acc.grid.rank() + 1] = ++dynamic[0];
        acc.shared().value = 0;
        dynamic[0] = 0;
    }
};

template <class T>
bool allNan(std::vector<T> const& values) {
    return std::all_of(values.begin(), values.end(), [](T value) { return std::isnan(value); });
}

TEST_CASE("a simulated target has its warp width, down to the last partial warp") {
    auto const lanesOn = [](char const* target) {
        Queue const queue{suri::simulate(target)};
        auto lanes = suri::alloc<int>(queue, 112);
        queue.launch(WorkDiv{1, 112}, CountLanes{}, lanes);
        std::vector<int> const result = queue.download(lanes);
        return std::pair{result.front(), result.back()};
    };
    CHECK(lanesOn("sm_90") == std::pair{32, 16});
    CHECK(lanesOn("gfx942") == std::pair{64, 48});
    CHECK(lanesOn("gfx1100") == std::pair{32, 16});
}

TEST_CASE("a simulated target refuses more shared memory than its GPU has") {
    auto const [target, kib] = GENERATE(table<char const*, Index>({{"sm_86", 99}, {"sm_90", 227}, {"gfx942", 64}}));
    Index const limit = kib * 1024;
    Queue const queue{suri::simulate(target)};
    auto const error = errorOf([&] { queue.launch(WorkDiv{1, 1}, Reserve{}, limit + 1); });
    CHECK(error.kind() == ErrorKind::sharedMemory);
    CHECK(mentions(error, std::string{"Reserve on simulated "} + target));
    CHECK(mentions(error, std::to_string(limit)));
    queue.launch(WorkDiv{1, 1}, Reserve{}, limit);
    CHECK_NOTHROW(queue.wait());
}

TEST_CASE("a simulated target has its vendor's limits on blocks and grids") {
    auto const accepts = [](char const* target, Vec<3> blocks, Vec<3> threads) {
        auto const problem = suri::plan(suri::simulate(target), WorkDiv{blocks, threads}, Reserve{}, Index{0}).problem;
        CHECK((!problem || problem->kind() == ErrorKind::invalidWorkDiv));
        return !problem;
    };
    CHECK_FALSE(accepts("sm_90", {1, 1, 1}, {128, 1, 1}));
    CHECK(accepts("gfx942", {1, 1, 1}, {128, 1, 1}));
    CHECK(accepts("sm_90", {1, 1, 1 << 22}, {1, 1, 1024}));
    CHECK_FALSE(accepts("gfx942", {1, 1, 1 << 22}, {1, 1, 1024}));
    CHECK_FALSE(accepts("sm_90", {1, 65536, 1}, {1, 1, 1}));
    CHECK_FALSE(accepts("gfx942", {1, 1, 1}, {1, 2, 513}));
}

TEST_CASE("over chooses a GPU's blocks on a simulated target, and neighbouring threads get neighbouring items") {
    Queue const queue{suri::simulate("gfx942")};
    auto owners = suri::alloc<Index>(queue, 1024);
    suri::Task const task{suri::over(1024).perThread(2), NoteOwners{}, owners};
    auto const division = suri::plan(queue.device(), task).workDiv;
    CHECK(division.blocks[0] == 2);
    CHECK(division.threads[0] == 256);

    queue.launch(task);
    std::vector<Index> expected;
    expected.reserve(1024);
    for (Index i = 0; i < 1024; ++i)
        expected.push_back(i % 512);
    CHECK(queue.download(owners) == expected);
}

TEST_CASE("the number of simulated multiprocessors sets the size of a cooperative grid") {
    int const multiprocessors = GENERATE(1, 2);
    Queue const queue{suri::simulate("sm_75", multiprocessors)};
    auto total = suri::alloc<Index>(queue, 1);
    Index const fit = 16 * multiprocessors;
    CHECK(suri::plan(queue.device(), WorkDiv{1, 8}, CountGrid{}, total).maxActiveBlocks == fit);
    CHECK(errorOf([&] { queue.launch(WorkDiv{fit + 1, 8}, CountGrid{}, total); }).kind() ==
          ErrorKind::cooperativeLaunch);
    queue.launch(WorkDiv{fit, 8}, CountGrid{}, total);
    CHECK(queue.download(total)[0] == fit * 8);
}

TEST_CASE("a simulated device without multiprocessors is refused") {
    CHECK(errorOf([] { suri::simulate("sm_90", 0); }).kind() == ErrorKind::invalidArgument);
}

TEST_CASE("maxActiveBlocks reports the limit on resident threads, and that many run", "[slow]") {
    Queue const queue{suri::simulate("sm_90", 132)};
    auto total = suri::alloc<Index>(queue, 1);
    CHECK(suri::plan(queue.device(), WorkDiv{1, 256}, CountGrid{}, total).maxActiveBlocks == 16384 / 256);
    CHECK(mentions(errorOf([&] { queue.launch(WorkDiv{65, 256}, CountGrid{}, total); }),
                   "at most 16384 threads resident"));
    queue.launch(WorkDiv{64, 256}, CountGrid{}, total);
    CHECK(queue.download(total)[0] == 16384);
}

TEST_CASE("shared memory starts poisoned in every block of a simulated target") {
    Queue const queue{suri::simulate("sm_90")};
    auto results = queue.upload(std::vector<double>(2 * 50));
    queue.launch(WorkDiv{50, 1}, Increment{}, false, results);
    CHECK(allNan(queue.download(results)));
    queue.launch(WorkDiv{50, 1}, Increment{}, true, results);
    CHECK(queue.download(results) == std::vector<double>(2 * 50, 1));
}

TEST_CASE("a new buffer of a simulated target is poisoned, also where an old one was") {
    Queue const queue{suri::simulate("gfx942")};
    CHECK(queue.download(queue.upload(std::vector<float>(100))) == std::vector<float>(100));
    CHECK(allNan(queue.download(suri::alloc<float>(queue, 100))));
    CHECK(allNan(queue.download(suri::allocManaged<double>(queue, 3))));
    CHECK(queue.download(suri::alloc<unsigned>(queue, 1))[0] == 0xfffadead);
    CHECK(queue.download(suri::alloc<unsigned char>(queue, 3)) == std::vector<unsigned char>{0xad, 0xde, 0xfa});
}

} // namespace cpu_simulation_test
