// The host's side of a search: the kernel's memory and its launch.

#pragma once

#include <breadth_first_search/kernel.hpp>
#include <common/sparse_matrix.hpp>

namespace example {

/// A graph in a device's memory. Each stored entry of the matrix is an edge from its row to its column.
struct Search {
    Search(suri::AnyQueue const& queue, SparseMatrix const& graph)
        : rowOffsets{queue.upload(graph.rowOffsets)}, columns{queue.upload(graph.columns)},
          distances{suri::alloc<int>(queue, graph.rows())}, queuedAt{suri::alloc<int>(queue, graph.rows())},
          queues{suri::alloc<BreadthFirstSearch::Piece>(
              queue, suri::Vec{2, BreadthFirstSearch::queueCapacity(graph.rows(), columns.size())})},
          ticket{suri::alloc<unsigned>(queue, 1)} {}

    /// The launch that fills `distances`, for the queue that the search was made with.
    [[nodiscard]] auto task(int source) {
        BreadthFirstSearch const kernel{
            .rowOffsets = rowOffsets.view(),
            .columns = columns.view(),
            .distances = distances.view(),
            .queuedAt = queuedAt.view(),
            .queues = queues.view(),
            .ticket = ticket.view(),
        };
        return suri::Task{suri::over(suri::max(distances.size(), columns.size())), kernel, source};
    }

    suri::AnyBuffer<int> rowOffsets;
    suri::AnyBuffer<int> columns;
    suri::AnyBuffer<int> distances;
    suri::AnyBuffer<int> queuedAt;
    suri::AnyBuffer<BreadthFirstSearch::Piece, 2> queues;
    suri::AnyBuffer<unsigned> ticket;
};

} // namespace example
