// How the blocks of one algorithm communicate: each takes a tile ID from a counter, and publishes values for the
// others.
//
// A block waits only for blocks with a lower ID, which are running. Nothing depends on the order in which a device
// starts blocks, or on how many it keeps resident.
//
// The state lies in the queue's scratch memory and is never cleared. Each launch has an epoch, which the counter
// carries in its upper half, and every 32 bits of a published value travel with that epoch in one atomic word. So a
// reader can tell a fresh value from a stale one without a fence, an algorithm is a single launch, and a graph can
// replay it.
#pragma once

#include <suri/algorithm/maybe.hpp>
#include <suri/kernel/atomic.hpp>

namespace suri::detail {

using TileWord = unsigned long long;

struct TileId {
    unsigned number;
    unsigned epoch;
};

/// With `ordersMemory` a published value also hands over what its block did before. GPUs need no such promise here, and
/// ThreadSanitizer does.
template <class T, bool ordersMemory>
class TileState {
    static constexpr int wordsPerSlot = (sizeof(T) + 3) / 4;
    static constexpr Index counterWords = 32; ///< The counter has its cache lines to itself.

public:
    static constexpr Index bytesFor(Index values) {
        return (counterWords + values * wordsPerSlot) * Index{sizeof(TileWord)};
    }

    /// `scratch` starts as zeros. The launch must take exactly `ids`.
    TileState(void* scratch, Index ids)
        : words_{static_cast<TileWord*>(scratch)}, lastId_{static_cast<unsigned>(ids - 1)} {}

    /// Pass the result to `resetIfLast`. In between, other work can hide the latency.
    SURI_FN SURI_DETAIL_INLINE TileId nextTileId() const {
        TileWord const counter = suri::atomicAdd(words_[0], 1);
        return {static_cast<unsigned>(counter), static_cast<unsigned>(counter >> 32) + 1};
    }

    /// The block with the last ID resets the counter for the next launch.
    SURI_FN SURI_DETAIL_INLINE TileId resetIfLast(TileId id) const {
        if (id.number == lastId_)
            suri::atomicStore(words_[0], TileWord{id.epoch} << 32);
        return id;
    }

    SURI_FN SURI_DETAIL_INLINE void publish(Index slot, T const& value, unsigned epoch) const {
        unsigned pieces[wordsPerSlot] = {};
        __builtin_memcpy(pieces, &value, sizeof(T));
        for (int i = 0; i < wordsPerSlot; ++i)
            suri::atomicStore(wordOf(slot, i), TileWord{epoch} << 32 | pieces[i],
                              ordersMemory ? Order::release : Order::relaxed);
    }

    /// The values of `count` slots from `first` on, combined in order. It waits for them, `batch` at a time.
    /// Have the warp `sync` afterwards: NVIDIA's lanes stay apart when they have waited, and then shuffle slowly.
    template <int batch, class Op>
    SURI_FN SURI_DETAIL_INLINE Maybe<T> collect(Index first, int count, unsigned epoch, Op const& op) const {
        Maybe<T> result;
        for (int done = 0; done < count; done += batch) {
            Maybe<T> seen[batch];
            SURI_UNROLL
            for (int i = 0; i < batch; ++i)
                seen[i] = peek(first + suri::min(done + i, count - 1), epoch);
            SURI_UNROLL
            for (int i = 0; i < batch; ++i)
                if (done + i < count) {
                    while (!seen[i].present)
                        seen[i] = peek(first + done + i, epoch);
                    result.append(*seen[i], op);
                }
        }
        return result;
    }

private:
    SURI_FN SURI_DETAIL_INLINE TileWord& wordOf(Index slot, int i) const {
        return words_[counterWords + slot * wordsPerSlot + i];
    }

    SURI_FN SURI_DETAIL_INLINE Maybe<T> peek(Index slot, unsigned epoch) const {
        Maybe<T> result;
        result.present = true;
        unsigned pieces[wordsPerSlot];
        for (int i = 0; i < wordsPerSlot; ++i) {
            TileWord const word = suri::atomicLoad(wordOf(slot, i), ordersMemory ? Order::acquire : Order::relaxed);
            pieces[i] = static_cast<unsigned>(word);
            result.present &= word >> 32 == epoch;
        }
        __builtin_memcpy(static_cast<void*>(&result.held), pieces, sizeof(T));
        return result;
    }

    TileWord* words_;
    unsigned lastId_;
};

} // namespace suri::detail
