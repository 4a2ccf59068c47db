// A whole breadth-first search as one cooperative kernel, which takes many levels between two barriers of the grid.
//
// The search goes in rounds. A round deals the queue out to the blocks, whose threads share the edges evenly whatever
// the degrees. While the frontier is wide that is all, and a round is one level. While it is narrow a barrier would
// cost more than a level, so each block keeps what it finds in shared memory and runs on alone, up to a horizon.
//
// A block that is ahead of the others may reach a vertex by a detour. So distances are lowered with an atomic minimum,
// and whoever lowers one must follow that vertex's edges, or queue it. The next round starts from the least distance
// in the queue, where all is final. The horizon doubles while rounds reach it and falls back to one level when they
// do not, which bounds the work that detours waste.

#pragma once

#include <suri/cooperative.hpp>

#include <climits>

namespace example {

/// The distance of a vertex that no path leads to.
inline constexpr int unreached = INT_MAX;

/// Finds how many edges lie between `source` and each vertex. The edges of a vertex are the columns of its row.
struct BreadthFirstSearch {
    static constexpr int threads = 256;
    static constexpr suri::Vec block{threads};
    static constexpr int minBlocksPerMultiprocessor = 4;
    static constexpr bool cooperative = true;

    /// The most levels in a round. On an H200 a round costs as much as four levels, so more gains little.
    static constexpr int maxStride = 128;
    /// A queue of up to so many pieces a block is narrow: at the degrees of a mesh, their edges can be kept.
    static constexpr int narrowPerBlock = 64;
    /// One thread lists a kept vertex's neighbours, so they must be few.
    static constexpr int maxKeptDegree = 64;
    /// A vertex with more edges is queued in several pieces, which go to different blocks.
    static constexpr int maxPieceEdges = 1024;

    // With these, four blocks fit in 64 KiB of shared memory.
    static constexpr int maxKept = 512;
    static constexpr int maxStaged = 2048;

    /// Edges of one vertex.
    struct alignas(16) Piece {
        int vertex;
        int firstEdge;
        int edges;

        /// How many it takes in a queue.
        [[nodiscard]] SURI_FN unsigned pieces() const {
            return static_cast<unsigned>(suri::ceilDiv(edges, maxPieceEdges));
        }
    };

    /// The counts go on past the ends of their lists.
    struct Shared {
        int edgesBefore[threads]; ///< In the pieces of the threads before this one.
        int firstEdge[threads];
        int keptCount[maxStride]; ///< For each level of the round.
        int kept[2][maxKept];     ///< The vertices that this block visits in the next level.
        int stagedCount;
        int staged[maxStaged]; ///< Vertices that wait for their places in the queue.
    };

    suri::View<int const> rowOffsets;
    suri::View<int const> columns;
    suri::View<int> distances;

    // Scratch.
    suri::View<int> queuedAt;    ///< For each vertex, the level of the last round that queued it.
    suri::View<Piece, 2> queues; ///< Two, of `queueCapacity` pieces, which rounds read and write in turn.
    suri::View<unsigned> ticket; ///< One counter of all pieces so far. It may wrap.

    /// A vertex is in a queue at most once, and no piece is empty.
    static suri::Index queueCapacity(suri::Index vertices, suri::Index edges) {
        return suri::min(vertices + (edges / maxPieceEdges), edges);
    }

    SURI_FN void operator()(auto const& acc, int source) const {
        if (acc.block.rank() == 0)
            acc.shared().stagedCount = 0;
        Round round; // The one before the first, which only queues the source.
        for (auto vertex : acc.grid.each(distances.size())) {
            distances[vertex] = vertex == source ? 0 : unreached;
            queuedAt[vertex] = unreached;
            if (vertex == source) {
                ticket[0] = 0;
                round.queued.leastDistance = 0;
                enqueueAlone(round, source);
            }
        }
        while (true) {
            Queued const queued = acc.grid.reduce(round.queued);
            if (queued.pieces == 0)
                return;
            round = round.next(queued, queued.pieces <= acc.grid.blocks()[0] * narrowPerBlock);
            if (acc.grid.block()[0] < queued.pieces) {
                expandQueue(acc, round, queued.pieces);
                if (round.stride > 1)
                    runAhead(acc, round);
            }
        }
    }

private:
    using Neighbours = suri::Pack<int, 8>;

    /// What a thread, or the grid, has put in the next queue.
    struct Queued {
        int pieces = 0;
        int leastDistance = unreached;

        SURI_FN Queued operator+(Queued other) const {
            return {pieces + other.pieces, suri::min(leastDistance, other.leastDistance)};
        }
    };

    /// All but `queued` is the same in every thread.
    struct Round {
        int level = -1; ///< The distance that it starts from.
        int stride = 1; ///< How many levels away its horizon is.
        int output = 0; ///< The queue that it writes.
        unsigned firstTicket = 0;
        Queued queued;

        [[nodiscard]] SURI_FN Round next(Queued all, bool narrow) const {
            bool const reachedHorizon = all.leastDistance - level >= stride;
            int const nextStride = narrow && reachedHorizon ? suri::min(2 * stride, +maxStride) : 1;
            return {all.leastDistance, nextStride, output ^ 1, firstTicket + static_cast<unsigned>(all.pieces), {}};
        }
    };

    /// Takes the round's first level. Neighbouring pieces go to different blocks, which spreads a large vertex.
    SURI_FN void expandQueue(auto const& acc, Round& round, unsigned pieces) const {
        for (auto step : acc.block.each(round.stride))
            acc.shared().keptCount[step] = 0;
        // Unsigned, so that a step past the end cannot overflow.
        auto const blocks = static_cast<unsigned>(acc.grid.blocks()[0]);
        for (auto first = static_cast<unsigned>(acc.grid.block()[0]); first < pieces; first += blocks * threads) {
            unsigned const own = first + (acc.block.rank() * blocks);
            auto const owners = static_cast<int>(suri::min(((pieces - first - 1) / blocks) + 1, unsigned{threads}));
            expandPieces(acc, round, own < pieces ? take(acc.shared(), round, own) : Piece{}, owners);
            flush(acc, round);
        }
    }

    /// A piece of the queue, if its vertex is at the round's level. One that is further waits for a later round.
    [[nodiscard]] SURI_FN Piece take(Shared& shared, Round& round, suri::Index position) const {
        Piece const piece = queues(round.output ^ 1, position);
        int const distance = suri::atomicLoad(distances[piece.vertex]);
        if (distance > round.level)
            enqueue(shared, round, piece.vertex, distance);
        return distance == round.level ? piece : Piece{};
    }

    /// The first `owners` threads bring a piece each, and all share their edges out.
    SURI_FN void expandPieces(auto const& acc, Round& round, Piece piece, int owners) const {
        Shared& shared = acc.shared();
        int const before = acc.block.exclusiveScan(piece.edges, 0);
        shared.edgesBefore[acc.block.rank()] = before;
        shared.firstEdge[acc.block.rank()] = piece.firstEdge;
        int const edges = acc.block.broadcast(before + piece.edges, threads - 1);

        for (int i = acc.block.rank(); i < edges; i += threads) {
            int owner = 0;
            for (auto half = static_cast<int>(suri::bit_floor(static_cast<unsigned>(owners - 1))); half > 0; half /= 2)
                owner += shared.edgesBefore[owner + half] <= i ? half : 0;
            int const vertex = columns[shared.firstEdge[owner] + (i - shared.edgesBefore[owner])];
            // In a wide frontier most edges lead to known vertices, and a load is cheaper than an atomic.
            if (round.stride > 1 || suri::atomicLoad(distances[vertex]) > round.level + 1)
                visit(shared, round, vertex, 1);
        }
    }

    /// Takes the round's other levels, from the vertices that this block kept.
    SURI_FN void runAhead(auto const& acc, Round& round) const {
        Shared& shared = acc.shared();
        for (int step = 1; step < round.stride && shared.keptCount[step] > 0; ++step) {
            int const count = suri::min(shared.keptCount[step], +maxKept);
            for (int i = acc.block.rank(); i < count; i += threads)
                visit(shared, round, shared.kept[step % 2][i], step + 1);
            acc.block.sync();
        }
        flush(acc, round);
    }

    /// Reaches `vertex` at `step` levels into the round. A narrow level takes as long as this chain of accesses, so
    /// the neighbours are loaded while the minimum is still on its way.
    SURI_FN void visit(Shared& shared, Round& round, int vertex, int step) const {
        Piece const all = edgesOf(vertex);
        int const distance = round.level + step;
        int const oldDistance = suri::atomicMin(distances[vertex], distance);
        bool const keeps = step < round.stride && all.edges <= maxKeptDegree;
        Neighbours const early = keeps ? firstNeighbours(all) : Neighbours{};
        if (distance < oldDistance && !(keeps && keep(shared, all, early, step)))
            enqueue(shared, round, vertex, distance);
    }

    /// Says whether all the neighbours fitted. Those that do are listed anyway, so that the list has no holes.
    [[nodiscard]] SURI_FN bool keep(Shared& shared, Piece all, Neighbours const& early, int step) const {
        int const first = suri::atomicAdd(shared.keptCount[step], all.edges, suri::Scope::block);
        int const fitting = suri::min(all.edges, maxKept - first);
        for (int i = 0; i < Neighbours::size(); ++i)
            if (i < fitting)
                shared.kept[step % 2][first + i] = early[i];
        for (int i = Neighbours::size(); i < fitting; ++i)
            shared.kept[step % 2][first + i] = columns[all.firstEdge + i];
        return fitting == all.edges;
    }

    /// Leaves a vertex to a later round. It is staged, since atomics on the one ticket take turns.
    SURI_FN void enqueue(Shared& shared, Round& round, int vertex, int distance) const {
        round.queued.leastDistance = suri::min(round.queued.leastDistance, distance);
        if (int const slot = suri::atomicAdd(shared.stagedCount, 1, suri::Scope::block); slot < maxStaged)
            shared.staged[slot] = vertex;
        else
            enqueueAlone(round, vertex);
    }

    /// The slow way, with a ticket of its own.
    SURI_FN void enqueueAlone(Round& round, int vertex) const {
        Piece const all = claim(round, vertex);
        append(round, all, suri::atomicAdd(ticket[0], all.pieces()));
    }

    /// Moves the staged vertices to the queue. It is a barrier of the block.
    SURI_FN void flush(auto const& acc, Round& round) const {
        Shared& shared = acc.shared();
        acc.block.sync();
        int const count = suri::min(shared.stagedCount, +maxStaged);
        if (count == 0)
            acc.block.sync(); // Nobody may stage a vertex until all have read the count.
        int const rank = acc.block.rank();
        for (int first = 0; first < count; first += threads) {
            Piece const all = first + rank < count ? claim(round, shared.staged[first + rank]) : Piece{};
            unsigned const before = acc.block.exclusiveScan(all.pieces(), 0U);
            unsigned firstTicket = 0;
            if (rank == threads - 1) {
                shared.stagedCount = 0;
                firstTicket = suri::atomicAdd(ticket[0], before + all.pieces());
            }
            append(round, all, acc.block.broadcast(firstTicket, threads - 1) + before);
        }
    }

    /// The edges to queue for a vertex: none if this round has queued it before, at a greater distance.
    [[nodiscard]] SURI_FN Piece claim(Round const& round, int vertex) const {
        Piece const all = edgesOf(vertex);
        return suri::atomicExchange(queuedAt[vertex], round.level) == round.level ? Piece{} : all;
    }

    SURI_FN void append(Round& round, Piece all, unsigned firstTicket) const {
        suri::Index position = firstTicket - round.firstTicket;
        // It seldom repeats. In this form compilers do not spend registers on unrolling it.
        while (all.edges > 0) {
            int const edges = suri::min(all.edges, +maxPieceEdges);
            queues(round.output, position++) = {all.vertex, all.firstEdge, edges};
            all.firstEdge += edges;
            all.edges -= edges;
            ++round.queued.pieces;
        }
    }

    [[nodiscard]] SURI_FN Piece edgesOf(int vertex) const {
        int const first = loadNow(rowOffsets[vertex]);
        return {vertex, first, loadNow(rowOffsets[vertex + 1]) - first};
    }

    [[nodiscard]] SURI_FN Neighbours firstNeighbours(Piece all) const {
        Neighbours neighbours{};
        for (int i = 0; i < Neighbours::size(); ++i)
            if (i < all.edges)
                neighbours[i] = loadNow(columns[suri::Index{all.firstEdge} + i]);
        return neighbours;
    }

    /// A compiler moves a plain load down to the branch that uses it, and leaves an atomic one in place.
    [[nodiscard]] SURI_FN static int loadNow(int const& value) { return suri::atomicLoad(value, suri::Scope::block); }
};

} // namespace example

SURI_KERNEL_NAME(breadthFirstSearch, example::BreadthFirstSearch);
