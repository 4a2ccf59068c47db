// The reduction of a box, a strided view or `indices`. Where the order is free, a few lanes take a piece of one row at
// a time, so that they find its place once for many elements.
#pragma once

#include <suri/algorithm/launch.hpp>
#include <suri/algorithm/reduce_blocks.hpp>

namespace suri::detail {

template <int N>
struct RowPieces {
    /// For blocks of `threads`, which is 1 or whole warps.
    static RowPieces of(Vec<N> extent, int threads, int batch) {
        constexpr int mostLength = 1024;
        Index const row = extent[N - 1];
        int shift = 0;
        while (2 << shift <= suri::min(threads, +minWarpSize) && batch << shift < row)
            ++shift;
        // Where there are few rows, a piece is one batch, so that more warps have one.
        int const length = threads == 1 || extent.product() > 1 << 22 ? mostLength : batch << shift;
        extent[N - 1] = suri::ceilDiv(row, length);
        return {Delinearizer<N>{extent}, length, shift};
    }

    SURI_FN Index count() const { return indexOf.extent().product(); }

    Delinearizer<N> indexOf; ///< Its last axis counts pieces.
    int length;
    int laneShift; ///< A piece has 2^laneShift lanes.
};

template <class Policy, class T>
struct ReduceSequence {
    using EndsSoon = void;

    static constexpr Vec block{Policy::reduceThreads};
    using Totals = TileState<T, Policy::ordersMemory>;

    /// A block has `each` elements where it keeps their order, and on the CPU `each` pieces.
    template <class In, class Op, class Function, class Finish, class Out>
    SURI_FN void operator()(auto const& acc, In const& in, RowPieces<In::rank> const& pieces, Index each, Op const& op,
                            Function const& function, Finish const& finish, View<Out> out, Totals totals) const {
        TileId const id = detail::takeBlockId(acc, totals);
        Index const first = acc.grid.block()[0] * each;
        Maybe<T> total;
        if constexpr (NearlyAnyOrder<Op, T>) {
            // A GPU's blocks take turns, which is kinder to its memory.
            constexpr bool inTurns = Policy::reduceThreads > 1;
            Index const end = inTurns ? pieces.count() : suri::min(first + each, pieces.count());
            Index const step = inTurns ? acc.grid.size() >> pieces.laneShift : 1;
            for (Index piece = inTurns ? acc.grid.rank() >> pieces.laneShift : first; piece < end; piece += step)
                total.append(reducePiece(in, pieces, piece, acc.block.rank(), op, function), op);
        } else {
            auto const team = detail::teamOf(acc.block);
            Span const own = team.stretchOfWarp(suri::min(each, in.size() - first));
            total = detail::reduceStretch<T>(team, in, {first + own.first, first + own.end}, op, function);
        }
        detail::combineBlocks(acc, total, op, totals, id, finish, out);
    }

private:
    template <class In, class Op, class Function, int N>
    SURI_FN SURI_DETAIL_INLINE static Maybe<T> reducePiece(In const& in, RowPieces<N> const& pieces, Index piece,
                                                           int rank, Op const& op, Function const& function) {
        Vec<N> start = pieces.indexOf(piece);
        start[N - 1] *= pieces.length;
        auto const length = static_cast<int>(suri::min(in.extent()[N - 1] - start[N - 1], pieces.length));
        auto const valueAt = [&in, &start, &function](int a, int b) {
            Vec<N> index = start;
            index[N - 1] += Index{a} + b;
            return function(in.at(index));
        };
        Maybe<T> total;
        // The usual number of lanes is a constant in a path of its own.
        constexpr int most = suri::min(Policy::reduceThreads, +minWarpSize);
        if (int const lanes = 1 << pieces.laneShift; most == 1 || lanes == most)
            detail::appendShare<batchOf<T>>(total, rank & (most - 1), most, length, op, valueAt);
        else if (int const lane = rank & (lanes - 1); lane < length)
            detail::appendBatch<batchOf<T>, false>(total, lane, lanes, length, op, valueAt);
        return total;
    }
};

/// Leaves `finish(total, op)` in `out`, where the total is a Maybe<T>.
template <class T, class Policy, class TApi, class In, class Op, class Function, class Finish, class Out>
void launchSequenceReduce(Queue<TApi> const& queue, Policy policy, In const& in, Op const& op, Function const& function,
                          Finish const& finish, Out const& out) {
    using Kernel = ReduceSequence<Policy, T>;
    constexpr int threads = Policy::reduceThreads;
    auto const pieces = RowPieces<In::rank>::of(in.extent(), threads, batchOf<T>);
    Index const units = NearlyAnyOrder<Op, T> ? pieces.count() : in.size();
    // On the CPU a block has to pay for waking a thread. Every block must have a piece.
    Index wanted = suri::ceilDiv(in.size(), threads == 1 ? Policy::tileBytes / 2 : threads * batchOf<T>);
    if constexpr (NearlyAnyOrder<Op, T> && threads > 1)
        wanted = suri::ceilDiv(units, threads >> pieces.laneShift);
    wanted = suri::min(wanted, policy.reduceBlocks);
    Index const most = Policy::ordersMemory
                           ? suri::max(wanted, 1)
                           : detail::residentBlocks(queue, wanted, Kernel{}, in, pieces, units, op, function, finish,
                                                    out, typename Kernel::Totals{nullptr, 1});
    Index const each = suri::max(suri::ceilDiv(units, most), 1);
    Index const blocks = NearlyAnyOrder<Op, T> && threads > 1 ? most : suri::max(suri::ceilDiv(units, each), 1);

    ScratchLease const scratch{Access::stateOf(queue), Kernel::Totals::bytesFor(blocks)};
    queue.launch(WorkDiv{blocks, threads}, Kernel{}, in, pieces, each, op, function, finish, out,
                 typename Kernel::Totals{scratch.data(), blocks});
}

} // namespace suri::detail
