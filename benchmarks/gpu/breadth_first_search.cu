// example/breadth_first_search, beside a hand-written kernel with a frontier queue and one launch a level. The host
// cannot know the depth, so it must look at the frontier's size; the baselines differ in how often. All are timed on
// the host.
#include "gpu.hpp"

#include <breadth_first_search/graph.hpp>
#include <breadth_first_search/search.hpp>

namespace bench {
namespace {

using example::unreached;

struct Levels {
    int const* rowOffsets;
    int const* columns;
    int* distances;
    int* frontiers[2];
    int* sizes;             ///< Three in turn: one is read, one counted up and one cleared.
    int* level;             ///< Two in turn. It is kept on the device so that a graph can repeat.
    int volatile* progress; ///< In pinned memory: the levels begun, or -1 once a frontier was empty.
};

constexpr int threads = 128;
constexpr int lanesPerVertex = 4;

/// The turns of `Levels` come round after so many launches.
constexpr int period = 6;

__global__ void startLevels(Levels levels, int vertices) {
    int const vertex = blockIdx.x * blockDim.x + threadIdx.x;
    if (vertex < vertices)
        levels.distances[vertex] = vertex == 0 ? 0 : unreached;
    if (vertex == 0) {
        levels.frontiers[0][0] = 0;
        levels.sizes[0] = 1;
        levels.sizes[1] = 0;
        levels.level[0] = 0;
    }
}

/// A few lanes share a vertex, so that its edges do not wait for each other. The compiler merges a warp's additions.
__global__ void __launch_bounds__(threads) expandLevel(Levels levels, int turn, bool report) {
    int const thread = blockIdx.x * threads + threadIdx.x;
    int const size = levels.sizes[turn % 3];
    int const level = levels.level[turn % 2];
    int const* frontier = turn % 2 == 0 ? levels.frontiers[0] : levels.frontiers[1];
    int* next = turn % 2 == 0 ? levels.frontiers[1] : levels.frontiers[0];
    if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) {
        levels.sizes[(turn + 2) % 3] = 0;
        levels.level[(turn + 1) % 2] = level + 1;
        if (report)
            *levels.progress = size == 0 ? -1 : level + 1;
    }
    for (int i = thread / lanesPerVertex; i < size; i += gridDim.x * threads / lanesPerVertex) {
        int const vertex = frontier[i];
        int const end = levels.rowOffsets[vertex + 1];
        for (int edge = levels.rowOffsets[vertex] + thread % lanesPerVertex; edge < end; edge += lanesPerVertex) {
            int const neighbour = levels.columns[edge];
            if (atomicCAS(&levels.distances[neighbour], unreached, level + 1) == unreached)
                next[atomicAdd(&levels.sizes[(turn + 1) % 3], 1)] = neighbour;
        }
    }
}

/// Works on the graph and the distances of Suri's search.
class LevelSearch {
public:
    /// The host looks at the frontier after every `batch` launches, which are a graph if there are several.
    LevelSearch(example::Search& search, int blocks, int batch)
        : vertices_{static_cast<int>(search.distances.size())}, blocks_{blocks}, batch_{batch},
          levels_{search.rowOffsets.data(), search.columns.data(),
                  search.distances.data(),  {frontiers_.data(), frontiers_.data() + vertices_},
                  counters_.data(),         counters_.data() + 3,
                  progress_.data()} {
        if (batch == 1)
            return;
        VENDOR(Graph_t) graph = nullptr;
        checkStatus(VENDOR(StreamBeginCapture)(stream(), VENDOR(StreamCaptureModeGlobal)));
        for (int turn = 0; turn < batch; ++turn)
            expandLevel<<<blocks_, threads, 0, stream()>>>(levels_, turn % period, turn == batch - 1);
        checkStatus(VENDOR(StreamEndCapture)(stream(), &graph));
        checkStatus(VENDOR(GraphInstantiateWithFlags)(&graph_, graph, 0));
        checkStatus(VENDOR(GraphDestroy)(graph));
    }

    LevelSearch(LevelSearch const&) = delete;
    LevelSearch& operator=(LevelSearch const&) = delete;

    ~LevelSearch() {
        if (graph_ != nullptr)
            static_cast<void>(VENDOR(GraphExecDestroy)(graph_));
    }

    /// The host stays one batch ahead of what it has seen, so the device never waits for it.
    void run() const {
        *levels_.progress = 0;
        startLevels<<<blocksFor(vertices_, 1024), 1024, 0, stream()>>>(levels_, vertices_);
        for (int launched = 0; awaitLevel(launched - batch_); launched += batch_) {
            if (graph_ != nullptr)
                checkStatus(VENDOR(GraphLaunch)(graph_, stream()));
            else
                expandLevel<<<blocks_, threads, 0, stream()>>>(levels_, launched % period, true);
            checkStatus(VENDOR(GetLastError)());
        }
    }

private:
    /// Says whether the search goes on.
    bool awaitLevel(int level) const {
        constexpr int pollsPerQuery = 1 << 20;
        for (int polls = 1;; ++polls) {
            if (int const seen = *levels_.progress; seen < 0 || seen >= level)
                return seen >= 0;
            if (polls % pollsPerQuery == 0)
                queue().wait(); // Throws if a kernel has failed.
        }
    }

    int vertices_;
    int blocks_;
    int batch_;
    Buffer<int> frontiers_ = suri::alloc<int>(queue(), 2 * vertices_);
    Buffer<int> counters_ = suri::alloc<int>(queue(), 5);
    Buffer<int> progress_ = suri::allocPinned<int>(queue(), 1);
    Levels levels_;
    VENDOR(GraphExec_t) graph_ = nullptr;
};

example::SparseMatrix randomGraph(int vertices, int degree) {
    std::minstd_rand engine{1};
    example::SparseMatrix graph;
    for (int vertex = 0; vertex < vertices; ++vertex) {
        for (int edge = 0; edge < degree; ++edge)
            graph.columns.push_back(static_cast<int>(engine() % vertices));
        graph.rowOffsets.push_back(static_cast<int>(graph.columns.size()));
    }
    return graph;
}

/// The baselines get the grid that suits the graph.
std::vector<Variant> searchVariants(example::SparseMatrix const& graph, int blocks) {
    requireCooperativeLaunch();
    auto const expected = std::make_shared<std::vector<int>>(example::searchSerially(graph, 0));
    auto const search = std::make_shared<example::Search>(queue(), graph);
    auto const variant = [=](std::string const& name, std::function<void()> const& launch) {
        auto const job = [=] {
            launch();
            queue().wait();
        };
        auto const check = [=] {
            queue().fill(search->distances, -1);
            job();
            return queue().download(search->distances) == *expected;
        };
        return Variant{name, [=] { return hostSeconds(1, job); }, check};
    };
    std::vector variants{variant("suri", [=] { queue().launch(search->task(0)); })};
    for (int const batch : {1, period, 4 * period, 12 * period}) {
        auto const levels = std::make_shared<LevelSearch>(*search, blocks, batch);
        variants.push_back(variant(batch == 1 ? "a launch a level" : "graphs of " + std::to_string(batch) + " levels",
                                   [=] { levels->run(); }));
    }
    return variants;
}

void addRows() {
    int const side = sized(1000, 30);
    int const log2 = sized(20, 10);
    addRow("breadth-first search, " + std::to_string(side) + " x " + std::to_string(side) + " grid", speedAtLeast(3),
           [side] { return searchVariants(example::gridGraph(side), side * lanesPerVertex / threads + 2); });
    addRow("breadth-first search, random, 2^" + std::to_string(log2) + " vertices of degree 16", speedAtLeast(1),
           [log2] { return searchVariants(randomGraph(1 << log2, 16), sized(16, 1) * multiprocessors()); });
}

Rows const added{addRows};

} // namespace
} // namespace bench
