// A GPU block's collectives: each warp combines its lanes and leaves the result in shared memory, and after one
// barrier every warp combines those.
#pragma once

#include <suri/kernel/tree/warp_tree.hpp>
#include <suri/kernel/usage.hpp>

namespace suri::detail {

/// Shared memory with a slot for each warp, for one collective.
///
/// Collectives take two sets of slots in turn. A thread that comes back to a set has passed the barrier of the
/// collective in between, which everyone reached after reading, so no second barrier is needed. Large values have
/// one set, to save the memory, and pay for that barrier.
template <class Thread, class T>
class WarpSlots {
    static constexpr int sets = warpSlotSets<T>;
    static constexpr int fewWarps = Thread::Lanes::fewWarps;

public:
    /// Whether every thread reading all slots is quicker than a second tree of shuffles.
    static constexpr bool areFew = Thread::maxWarps <= fewWarps;

    SURI_FN SURI_DETAIL_INLINE explicit WarpSlots(Thread const& thread) {
        struct alignas(16) alignas(T) Sets {
            Storage<T> partials[sets][Thread::maxWarps];
        };
        partials_ = Thread::template staticShared<Sets>().partials[sets == 2 ? thread.takeBlockTurn() : 0];
    }

    WarpSlots(WarpSlots const&) = delete;
    WarpSlots& operator=(WarpSlots const&) = delete;

    SURI_FN SURI_DETAIL_INLINE ~WarpSlots() {
        if constexpr (sets == 1)
            Thread::Lanes::syncBlock();
    }

    SURI_FN SURI_DETAIL_INLINE T const& operator[](int warp) const { return partials_[warp].get(); }

    /// Those threads that `write` fill their slot; then all wait.
    SURI_FN SURI_DETAIL_INLINE void publish(bool write, int slot, T const& value) {
        if (write)
            partials_[slot].set(value);
        Thread::Lanes::syncBlock();
    }

    /// The first `count` slots combined, by this thread alone; the first slot if `count` is 0.
    template <class Op>
    SURI_FN SURI_DETAIL_INLINE T fold(int count, Op op) const {
        if constexpr (areFew) {
            return foldHalves<0, fewWarps>(suri::min(count, +Thread::maxWarps), op);
        } else {
            T result = (*this)[0];
            for (int warp = 1; warp < count; ++warp)
                detail::assign(result, static_cast<T>(op(result, (*this)[warp])));
            return result;
        }
    }

private:
    template <int first, int length, class Op>
    SURI_FN SURI_DETAIL_INLINE T foldHalves(int count, Op op) const {
        if constexpr (length == 1) {
            return (*this)[first];
        } else {
            constexpr int middle = first + length / 2;
            T const left = foldHalves<first, length / 2>(count, op);
            return middle < count ? static_cast<T>(op(left, foldHalves<middle, length / 2>(count, op))) : left;
        }
    }

    Storage<T>* partials_;
};

template <>
struct Tree<Level::block> {
    using WarpTree = Tree<Level::warp>;

    template <class Thread>
    SURI_FN SURI_DETAIL_INLINE static void sync(Thread const&, SourceLine = {}) {
        Thread::Lanes::syncBlock();
    }

    template <class Thread>
    SURI_FN SURI_DETAIL_INLINE static int count(Thread const&, bool predicate, SourceLine = {}) {
        return Thread::Lanes::countInBlock(predicate);
    }

    template <class Thread, class T>
    SURI_FN SURI_DETAIL_INLINE static T broadcast(Thread const& thread, T value, int source, SourceLine = {}) {
        WarpSlots<Thread, T> partials{thread};
        partials.publish(thread.threadRank() == source, 0, value);
        return partials[0];
    }

    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T reduce(Thread const& thread, T value, Op op, SourceLine = {}) {
        return combineWarps(thread, WarpTree::reduceToFirst(thread, value, op, thread.lanes()), op, thread.warps());
    }

    /// The values of the first `threads` threads combined, in every thread.
    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T reduceFirst(Thread const& thread, T value, Op op, int threads) {
        constexpr int width = Thread::Lanes::width;
        int const lanes = suri::min(threads - thread.warp() * width, width);
        if (lanes > 0)
            detail::assign(value, WarpTree::reduceToFirst(thread, value, op, lanes));
        return combineWarps(thread, value, op, (threads + width - 1) / width);
    }

    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T inclusiveScan(Thread const& thread, T value, Op op, SourceLine = {}) {
        detail::assign(value, WarpTree::inclusiveScan(thread, value, op));
        T const before = warpsBefore(thread, value, op);
        return thread.warp() == 0 ? value : static_cast<T>(op(before, value));
    }

    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T exclusiveScan(Thread const& thread, T value, T init, Op op, SourceLine = {}) {
        bool const last = thread.threadRank() == thread.threadCount() - 1;
        detail::assign(value, WarpTree::inclusiveScan(thread, value, detail::onlyIf<!Unobservable<Op, T>>(!last, op)));
        T const lanesBefore = WarpTree::shuffleUp(thread, value, 1);
        T const before = warpsBefore(thread, value, op);
        if (thread.warp() != 0)
            detail::assign(init, static_cast<T>(op(init, before)));
        return thread.lane() == 0 ? init : static_cast<T>(op(init, lanesBefore));
    }

private:
    /// What lane 0 of each of the first `warps` warps holds, combined, in every thread.
    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T combineWarps(Thread const& thread, T value, Op op, int warps) {
        WarpSlots<Thread, T> partials{thread};
        int lane = thread.lane();
        SURI_DETAIL_NO_HOIST(lane);
        partials.publish(lane == 0, thread.warp(), value);
        return combineSlots(thread, partials, op, warps);
    }

    /// The first `count` slots combined, in every lane; the first slot if `count` is 0.
    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T combineSlots(Thread const& thread, WarpSlots<Thread, T> const& partials, Op op,
                                                     int count) {
        // The same choice in every warp, since the two ways round differently.
        if (WarpSlots<Thread, T>::areFew || !thread.hasFullWarps())
            return partials.fold(count, op);
        int lane = thread.lane();
        SURI_DETAIL_NO_HOIST(lane);
        T const value = partials[lane < count ? lane : 0];
        return WarpTree::reduceFirst<Thread::maxWarps>(thread, value, op, count);
    }

    /// The totals of the warps before this one, combined; anything in warp 0. `scanned` is the warp's inclusive scan.
    template <class Thread, class T, class Op>
    SURI_FN SURI_DETAIL_INLINE static T warpsBefore(Thread const& thread, T scanned, Op op) {
        WarpSlots<Thread, T> partials{thread};
        partials.publish(thread.lane() == thread.lanes() - 1, thread.warp(), scanned);
        return combineSlots(thread, partials, op, thread.warp());
    }
};

} // namespace suri::detail
