// A scan's operation sees only what some result needs.
#include "support/device.hpp"

#include <suri/algorithm.hpp>

#include <vector>

namespace suri::test::scan_operands_test {

/// The positions from `first` up to, but not including, `end`.
struct Run {
    bool operator==(Run const&) const = default;

    int first;
    int end;
};

/// Counts each call for runs that are not neighbours, or that reach beyond `limit`.
struct Concatenate {
    SURI_FN Run operator()(Run left, Run right) const {
        if (left.end != right.first || right.end > limit)
            suri::atomicAdd(*strays, 1);
        return {left.first, right.end};
    }

    int limit;
    int* strays;
};

/// `{first, i + shift}` for each i; without `first`, runs of one.
std::vector<Run> runs(int size, int shift, std::optional<int> first = {}) {
    std::vector<Run> result;
    result.reserve(static_cast<std::size_t>(size));
    for (int i = 0; i < size; ++i)
        result.push_back({first.value_or(i), i + shift});
    return result;
}

TEST_CASE("a scan combines only neighbours, and an exclusive one never the last element") {
    // Around a pack, a row, a warp's part and a tile.
    int const size = GENERATE(1, 2, 3, 64, 65, 129, 512, 513, 514, 1025, 4095, 4096, 4097, 8192, 9001);
    CAPTURE(size);
    Queue const queue{testDevice()};
    auto const in = queue.upload(runs(size, 1));
    auto out = alloc<Run>(queue, size);
    auto strays = queue.upload(std::vector{0});

    inclusiveScan(queue, in, out, Concatenate{size, strays.view().data()});
    CHECK((queue.download(out) == runs(size, 1, 0)));
    exclusiveScan(queue, in, out, Run{-1, 0}, Concatenate{size - 1, strays.view().data()});
    CHECK((queue.download(out) == runs(size, 0, -1)));
    CHECK(queue.download(strays)[0] == 0);
}

struct ScanInGroups {
    static constexpr bool cooperative = true;

    SURI_FN void operator()(auto const& acc, View<int> strays) const {
        scan(acc.warp, strays);
        scan(acc.block, strays);
        scan(acc.grid, strays);
    }

    SURI_FN static void scan(auto const& group, View<int> strays) {
        auto const rank = static_cast<int>(group.rank());
        Concatenate const op{static_cast<int>(group.size()) - 1, strays.data()};
        Run const before = group.exclusiveScan(Run{rank, rank + 1}, Run{-1, 0}, op);
        SURI_ASSERT(before.first == -1 && before.end == rank);
    }
};

TEST_CASE("a group's exclusive scan never combines the last thread's value") {
    Queue const queue{testDevice()};
    auto strays = queue.upload(std::vector{0});
    queue.launch(WorkDiv{GENERATE(1, 3), GENERATE(1, 2, 70, 320)}, ScanInGroups{}, strays);
    CHECK(queue.download(strays)[0] == 0);
}

} // namespace suri::test::scan_operands_test
