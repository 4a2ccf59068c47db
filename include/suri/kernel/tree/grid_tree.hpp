// A cooperative GPU grid's collectives: each block leaves its part in global memory, and after one grid barrier
// every block combines those for itself. All do so in the same order, and so get the same bits.
#pragma once

#include <suri/kernel/tree/block_tree.hpp>

namespace suri::detail {

template <>
struct Tree<Level::grid> {
    using BlockTree = Tree<Level::block>;

    template <class Thread>
    SURI_FN SURI_DETAIL_INLINE static void sync(Thread const& thread, SourceLine = {}) {
        GridBarrier<Thread>::sync(thread);
    }

    template <class Thread>
    SURI_FN SURI_DETAIL_INLINE static Index count(Thread const& thread, bool predicate, SourceLine = {}) {
        // A resident grid has far fewer than 2^31 threads.
        int const own = BlockTree::count(thread, predicate);
        return fold(thread, publish(thread, thread.threadRank() == 0, own), blocks(thread), Plus{});
    }

    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static T broadcast(Thread const& thread, T value, Index source, SourceLine = {}) {
        int const block = static_cast<int>(source) / thread.threadCount();
        int const rank = static_cast<int>(source) % thread.threadCount();
        return publish(thread, thread.blockRank() == block && thread.threadRank() == rank, value)[block];
    }

    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T reduce(Thread const& thread, T value, Op op, SourceLine = {}) {
        T const own = BlockTree::reduce(thread, value, op);
        return fold(thread, publish(thread, thread.threadRank() == 0, own), blocks(thread), op);
    }

    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T inclusiveScan(Thread const& thread, T value, Op op, SourceLine = {}) {
        detail::assign(value, BlockTree::inclusiveScan(thread, value, op));
        T const* totals = publish(thread, thread.threadRank() == thread.threadCount() - 1, value);
        auto const before = static_cast<int>(thread.blockRank());
        return before == 0 ? value : static_cast<T>(op(fold(thread, totals, before, op), value));
    }

    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T exclusiveScan(Thread const& thread, T value, T init, Op op, SourceLine = {}) {
        // No result needs the last block's total.
        bool const last = thread.blockRank() == thread.blockCount() - 1;
        T const own = BlockTree::reduce(thread, value, detail::onlyIf<!Unobservable<Op, T>>(!last, op));
        T const* totals = publish(thread, thread.threadRank() == 0, own);
        if (auto const before = static_cast<int>(thread.blockRank()); before != 0)
            detail::assign(init, static_cast<T>(op(init, fold(thread, totals, before, op))));
        return BlockTree::exclusiveScan(thread, value, init, op);
    }

private:
    template <class Thread>
    SURI_FN SURI_DETAIL_INLINE static int blocks(Thread const& thread) {
        return static_cast<int>(thread.blockCount());
    }

    /// The thread that `write`s fills its block's slot; then all wait. Two sets are taken in turn, as in WarpSlots.
    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static T const* publish(Thread const& thread, bool write, T const& value) {
        auto const offset = static_cast<unsigned>(thread.takeGridTurn() * blocks(thread) * maxCollectiveBytes);
        T* partials = reinterpret_cast<T*>(thread.config().gridPartials() + offset);
        if (write)
            detail::assign(partials[thread.blockRank()], value);
        sync(thread);
        return partials;
    }

    /// The first `count` slots combined, in every thread of the block. Each thread starts on a run of neighbours.
    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T fold(Thread const& thread, T const* partials, int count, Op op) {
        int rank = thread.threadRank();
        SURI_DETAIL_NO_HOIST(rank);
        SURI_DETAIL_NO_HOIST_UNIFORM(count);
        int const threads = thread.threadCount();
        if (count <= threads)
            return BlockTree::reduceFirst(thread, partials[suri::min(rank, count - 1)], op, count);

        // With more slots than threads every thread has some, and the first `longer` have one more.
        int const length = count / threads;
        int const longer = count % threads;
        partials += rank * length + suri::min(rank, longer);
        T value = partials[0];
        for (int i = 1; i < length + (rank < longer ? 1 : 0); ++i)
            detail::assign(value, static_cast<T>(op(value, partials[i])));
        return BlockTree::reduce(thread, value, op);
    }
};

} // namespace suri::detail
