#include <breadth_first_search/graph.hpp>
#include <breadth_first_search/search.hpp>
#include <support/catch.hpp>

#include <suri/suri.hpp>

#include <random>
#include <string>
#include <vector>

namespace breadth_first_search_test {

using Kernel = example::BreadthFirstSearch;
using example::unreached;

std::vector<int> search(std::string const& device, example::SparseMatrix const& graph, int source) {
    suri::Queue const queue{device == "cpu" ? suri::Device<suri::Cpu>{} : suri::simulate(device, 1)};
    example::Search memory{queue, graph};
    queue.launch(memory.task(source));
    return queue.download(memory.distances);
}

/// Directed edges, added in any order.
struct Graph {
    void add(int from, int to) {
        entries.push_back({from, to, 1.0});
        vertices = suri::max(vertices, suri::max(from, to) + 1);
    }

    /// Adds `count` new vertices, each with an edge from `from`, and gives the first.
    int fan(int from, int count) {
        int const first = vertices;
        for (int i = 0; i < count; ++i)
            add(from, first + i);
        return first;
    }

    /// Adds a path of `length` new vertices, and gives the last.
    int path(int from, int length) {
        for (int i = 0; i < length; ++i)
            from = fan(from, 1);
        return from;
    }

    [[nodiscard]] example::SparseMatrix matrix() const { return example::assemble(vertices, entries); }

    int vertices = 1;
    std::vector<example::Entry> entries;
};

TEST_CASE("a search of a grid finds the Manhattan distances") {
    constexpr int side = 40;
    std::vector<int> expected(side * side);
    for (int vertex = 0; vertex < side * side; ++vertex)
        expected[vertex] = (vertex / side) + (vertex % side);
    CHECK(example::searchSerially(example::gridGraph(side), 0) == expected);
    CHECK(search(GENERATE("cpu", "sm_90", "gfx942"), example::gridGraph(side), 0) == expected);
}

TEST_CASE("a search follows edges one way, from any source, and leaves the rest unreached") {
    std::string const device = GENERATE("cpu", "sm_90", "gfx942");
    auto const graph = example::assemble(4, {{0, 0, 1.0}, {0, 1, 1.0}, {1, 2, 0.0}});
    CHECK(search(device, graph, 0) == std::vector{0, 1, 2, unreached});
    CHECK(search(device, graph, 1) == std::vector{unreached, 0, 1, unreached});
    CHECK(search(device, graph, 3) == std::vector{unreached, unreached, unreached, 0});
    CHECK(search(device, example::assemble(1, {}), 0) == std::vector{0});
}

TEST_CASE("a search agrees with a serial one on each of the kernel's paths") {
    std::string const device = GENERATE("cpu", "sm_90", "gfx942");
    CAPTURE(device);
    Graph graph;
    std::minstd_rand engine{1};

    SECTION("a path longer than the furthest horizon") {
        graph.path(0, 4 * Kernel::maxStride);
    }
    SECTION("a wide frontier, of more pieces than the grid has threads") {
        constexpr int vertices = 12'000;
        for (int edge = 0; edge < 8 * vertices; ++edge)
            graph.add(edge / 8, static_cast<int>(engine() % vertices));
    }
    SECTION("a vertex of several pieces, met while running ahead") {
        int const degree = (2 * Kernel::maxPieceEdges) + 1;
        graph.path(graph.fan(graph.path(0, 9), degree) + degree - 1, 5);
    }
    SECTION("more edges than a block can keep, and more vertices than it can stage") {
        int const first = graph.fan(graph.path(0, 16), Kernel::maxKeptDegree);
        for (int i = 0; i < Kernel::maxKeptDegree; ++i)
            graph.fan(first + i, Kernel::maxKeptDegree);
        for (int leaf = first + Kernel::maxKeptDegree, end = graph.vertices; leaf < end; ++leaf)
            graph.fan(leaf, 8);
    }
    SECTION("a detour that arrives before the short way, whose vertex waits in the queue") {
        int const fork = graph.path(0, 16);
        int const hub = graph.fan(fork, 1);
        graph.fan(hub, Kernel::maxKeptDegree);
        int const meeting = graph.path(fork, 8);
        graph.add(hub, meeting);
        graph.path(meeting, 30);
    }
    SECTION("a narrow band of random edges, in which blocks overtake each other") {
        for (int edge = 0; edge < 9000; ++edge)
            graph.add(edge / 3, (edge / 3) + static_cast<int>(engine() % 20));
    }

    auto const matrix = graph.matrix();
    CHECK(search(device, matrix, 0) == example::searchSerially(matrix, 0));
}

} // namespace breadth_first_search_test
