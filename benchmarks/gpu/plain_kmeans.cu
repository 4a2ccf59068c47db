// K-means, twice: the step that assigns points to their nearest centres as a plain kernel, and twenty whole rounds in
// one cooperative launch beside the same in cooperative groups.
#include "plain.hpp"

#include <suri/cooperative.hpp>

#if defined(__HIP__)
#include <hip/hip_cooperative_groups.h>
#else
#include <cooperative_groups.h>
#endif

namespace bench::plain {

constexpr int clusters = 16;
constexpr int coordinates = 4;

struct alignas(16) Point {
    float at[coordinates];
};

SURI_FN inline int nearestCentre(Point point, Point const* centres) {
    int nearest = 0;
    float least = 1e30F;
    for (int k = 0; k < clusters; ++k) {
        float squares = 0;
        for (int j = 0; j < coordinates; ++j)
            squares = fmaf(point.at[j] - centres[k].at[j], point.at[j] - centres[k].at[j], squares);
        nearest = squares < least ? k : nearest;
        least = fminf(squares, least);
    }
    return nearest;
}

__global__ void assign(Point const* __restrict__ points, Point const* __restrict__ centres, int* __restrict__ labels,
                       int n) {
    if (int const i = draftX(); i < n)
        labels[i] = nearestCentre(points[i], centres);
}

struct Assign {
    static Assign make(Arrays& arrays, Index items) {
        Vec<1> const n = raggedExtent<1>(items);
        return {arrays.input<Point, float>(n), arrays.input<Point, float>(Vec{clusters}), arrays.output<int>(n)};
    }

    Index extent() const { return labels.size(); }
    SURI_FN void operator()(Index i) const { labels[i] = nearestCentre(points[i], centres.data()); }
    void launchDraft() const {
        launchOver(labels.extent(), assign, points.data(), centres.data(), labels.data(), extent());
    }

    View<Point const> points;
    View<Point const> centres;
    View<int> labels;
};

constexpr int rounds = 20;
constexpr int threads = 256;
constexpr int sumCount = clusters * (coordinates + 1); // The last of each centre's counts its points.

struct Rounds {
    static constexpr bool cooperative = true;
    static constexpr Vec block{threads};

    struct Shared {
        Point centres[clusters];
        float sums[sumCount];
    };

    SURI_FN void operator()(auto const& acc, View<Point const> points, View<Point> centres, View<float> sums) const {
        auto& shared = acc.shared();
        for (int round = 0; round < rounds; ++round) {
            for (auto k : acc.block.each(clusters))
                shared.centres[k] = centres[k];
            for (auto k : acc.block.each(sumCount))
                shared.sums[k] = 0;
            acc.block.sync();
            for (auto i : acc.grid.each(points.size())) {
                Point const point = points[i];
                float* const own = shared.sums + nearestCentre(point, shared.centres) * (coordinates + 1);
                for (int j = 0; j <= coordinates; ++j)
                    suri::atomicAdd(own[j], j < coordinates ? point.at[j] : 1, suri::Scope::block);
            }
            acc.block.sync();
            for (auto k : acc.block.each(sumCount))
                suri::atomicAdd(sums[k], shared.sums[k]);
            acc.grid.sync();
            for (auto k : acc.grid.each(clusters))
                moveCentre(centres[k], sums.data() + k * (coordinates + 1));
            acc.grid.sync();
        }
    }

    /// It clears the sums for the next round.
    SURI_FN static void moveCentre(Point& centre, float* sums) {
        for (int j = 0; j < coordinates; ++j)
            centre.at[j] = sums[coordinates] > 0 ? sums[j] / sums[coordinates] : centre.at[j];
        for (int j = 0; j <= coordinates; ++j)
            sums[j] = 0;
    }
};

__global__ void roundsByGroups(Point const* __restrict__ points, Point* centres, float* sums, int n) {
    __shared__ Rounds::Shared shared;
    auto const grid = cooperative_groups::this_grid();
    for (int round = 0; round < rounds; ++round) {
        if (threadIdx.x < clusters)
            shared.centres[threadIdx.x] = centres[threadIdx.x];
        if (threadIdx.x < sumCount)
            shared.sums[threadIdx.x] = 0;
        __syncthreads();
        for (int i = draftX(); i < n; i += gridDim.x * threads) {
            Point const point = points[i];
            float* const own = shared.sums + nearestCentre(point, shared.centres) * (coordinates + 1);
            for (int j = 0; j <= coordinates; ++j)
                atomicAdd(own + j, j < coordinates ? point.at[j] : 1);
        }
        __syncthreads();
        if (threadIdx.x < sumCount)
            atomicAdd(sums + threadIdx.x, shared.sums[threadIdx.x]);
        grid.sync();
        if (int const k = draftX(); k < clusters)
            Rounds::moveCentre(centres[k], sums + k * (coordinates + 1));
        grid.sync();
    }
}

namespace {

/// The points lie in blobs around the corners of a cube, so the order of the sums cannot move one to another centre.
std::vector<Variant> roundsVariants(Index items) {
    requireCooperativeLaunch();
    int const n = static_cast<int>(raggedExtent<1>(items)[0]);
    auto const noise = randomValues<float>(static_cast<std::size_t>(n) * (coordinates + 1), seed());
    std::vector<Point> host(static_cast<std::size_t>(n));
    std::vector<double> totals(sumCount);
    for (int i = 0; i < n; ++i) {
        float const* const own = &noise[static_cast<std::size_t>(i) * (coordinates + 1)];
        int const blob = i < clusters ? i : static_cast<int>(own[coordinates] * clusters);
        for (int j = 0; j < coordinates; ++j)
            totals[blob * (coordinates + 1) + j] += host[i].at[j] = own[j] + static_cast<float>(8 * (blob >> j & 1));
        totals[blob * (coordinates + 1) + coordinates] += 1;
    }
    auto const points = std::make_shared<Buffer<Point>>(queue().upload(host));
    auto const centres = std::make_shared<Buffer<Point>>(suri::alloc<Point>(queue(), clusters));
    auto const sums = std::make_shared<Buffer<float>>(suri::alloc<float>(queue(), sumCount));
    auto const check = [=](auto const& job) {
        queue().copy(points->subview(0, clusters), *centres);
        queue().fill(*sums, 0);
        job();
        std::vector<Point> const found = queue().download(*centres);
        bool right = true;
        for (int k = 0; k < clusters; ++k)
            for (int j = 0; j < coordinates; ++j)
                right &= near(found[k].at[j],
                              totals[k * (coordinates + 1) + j] / totals[k * (coordinates + 1) + coordinates], 1e-3);
        return right;
    };
    int each = 0;
    checkStatus(VENDOR(OccupancyMaxActiveBlocksPerMultiprocessor)(&each, roundsByGroups, threads, 0));
    auto const byGroups = [=, blocks = suri::min(blocksFor(n, threads), each * multiprocessors())] {
        Point* pointData = points->data();
        Point* centreData = centres->data();
        float* sumData = sums->data();
        int count = n;
        void* arguments[] = {&pointData, &centreData, &sumData, &count};
        checkStatus(VENDOR(LaunchCooperativeKernel)(reinterpret_cast<void*>(roundsByGroups),
                                                    static_cast<unsigned>(blocks), threads, arguments, 0, stream()));
    };
    return {onDevice(
                "suri", 1, [=] { queue().launch(suri::over(n), Rounds{}, *points, *centres, *sums); }, check),
            onDevice("cooperative groups", 1, byGroups, check)};
}

void addRows() {
    addJob<Assign>("K-means, assigning", 30'000'000);
    for (Index const items : sized<std::vector<Index>>({100'000, 4'000'000, 10'000'000}, {600}))
        addRow("K-means, 20 rounds, " + roughly(items) + ", each", eachGoal, [items] { return roundsVariants(items); });
}

Rows const added{addRows};

} // namespace
} // namespace bench::plain
