// A graph to search, and the answer to check against.

#pragma once

#include <breadth_first_search/kernel.hpp>
#include <common/sparse_matrix.hpp>

#include <cstddef>
#include <vector>

namespace example {

/// `side` x `side` vertices, each joined to the up to four beside it. It has no values.
inline SparseMatrix gridGraph(int side) {
    SparseMatrix graph;
    for (int vertex = 0; vertex < side * side; ++vertex) {
        if (vertex >= side)
            graph.columns.push_back(vertex - side);
        if (vertex % side > 0)
            graph.columns.push_back(vertex - 1);
        if (vertex % side < side - 1)
            graph.columns.push_back(vertex + 1);
        if (vertex / side < side - 1)
            graph.columns.push_back(vertex + side);
        graph.rowOffsets.push_back(static_cast<int>(graph.columns.size()));
    }
    return graph;
}

/// The distances from `source`, by the textbook's loop.
inline std::vector<int> searchSerially(SparseMatrix const& graph, int source) {
    std::vector<int> distances(static_cast<std::size_t>(graph.rows()), unreached);
    distances[source] = 0;
    std::vector<int> found{source};
    for (std::size_t next = 0; next < found.size(); ++next) {
        int const vertex = found[next];
        for (int edge = graph.rowOffsets[vertex]; edge < graph.rowOffsets[vertex + 1]; ++edge) {
            if (int const neighbour = graph.columns[edge]; distances[neighbour] == unreached) {
                distances[neighbour] = distances[vertex] + 1;
                found.push_back(neighbour);
            }
        }
    }
    return distances;
}

} // namespace example
