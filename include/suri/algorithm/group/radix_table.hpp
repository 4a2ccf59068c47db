// How the blocks of a radix sort share out the keys, and what they tell each other of them.
#pragma once

#include <suri/algorithm/group/radix_tile.hpp>

namespace suri::detail {

/// The keys are cut into tiles, and each of the first blocks counts a stretch of those.
struct RadixLayout {
    /// For tiles of up to `rows` keys a thread. A stretch must have fewer than 2^32 keys.
    SURI_FN static RadixLayout of(Index keys, Index blocks, int threads, int rows) {
        Index const groupItems = radixRowGroup * threads;
        Index const groupsEach = suri::ceilDiv(keys, groupItems * blocks);
        Index const tilesEach = suri::ceilDiv(groupsEach, rows / radixRowGroup);
        Index const tileItems = suri::ceilDiv(groupsEach, tilesEach) * groupItems;
        Index const stretches = suri::ceilDiv(keys, tilesEach * tileItems);
        return {keys, static_cast<int>(tileItems), static_cast<int>(tilesEach), static_cast<int>(stretches),
                stretches > mostUnscanned && keys >> 32 == 0};
    }

    /// Each block reads the counts of all others, unless there are more than this.
    static constexpr int mostUnscanned = 64;

    Index keys;
    int tileItems;
    int tilesEach;
    int stretches;
    bool isScanned; ///< Whether a step of its own adds up the counts, in 32 bits.

    /// Whether the blocks draw the tiles that they scatter from a counter, rather than each keep to its stretch.
    /// Neighbouring tiles then complete each other's cache lines before those are written back. It needs `isScanned`,
    /// and a row of the table for each tile.
    bool interleaves = false;
};

template <class Bits>
class RadixTable {
    static constexpr Index rowBytes = radixDigits * sizeof(unsigned);

public:
    /// Unless the layout interleaves, it fits a cooperative grid's scratch memory.
    static constexpr Index bytesFor(RadixLayout const& layout) {
        Index const rowsEach = (layout.isScanned ? 2 : 1) + (layout.interleaves ? layout.tilesEach : 0);
        return (rowsEach * layout.stretches + (layout.isScanned ? 1 : 0)) * rowBytes + rangeBytes(layout);
    }

    SURI_FN SURI_DETAIL_INLINE RadixTable(void* memory, RadixLayout const& layout)
        : ranges_{static_cast<KeyRange<Bits>*>(memory)},
          rows_{reinterpret_cast<unsigned*>(static_cast<char*>(memory) + rangeBytes(layout))}, layout_{layout} {}

    SURI_FN SURI_DETAIL_INLINE KeyRange<Bits>& range(int stretch) const { return ranges_[stretch]; }

    /// Says how many keys of a stretch have that digit or a lower one.
    SURI_FN SURI_DETAIL_INLINE void publish(int stretch, int digit, unsigned keys) const {
        suri::atomicStore(upTo(stretch, digit), stamp_ + keys);
    }

    /// For a cooperative grid that has used the table, and met since. Where a stretch is one tile its counts are small,
    /// and now carry the round's number, by which a reader tells them from the last round's.
    SURI_FN SURI_DETAIL_INLINE void startPolledRound() {
        if (layout_.tilesEach == 1 && !layout_.isScanned)
            stamp_ += 1U << 24;
    }

    /// Whether `firstPlace` waits for the counts by itself, and needs no barrier before it.
    SURI_FN SURI_DETAIL_INLINE bool isPolled() const { return stamp_ != 0; }

    /// How many keys with that digit the earlier tiles of the same stretch have.
    SURI_FN SURI_DETAIL_INLINE unsigned& beforeTile(Index tile, int digit) const {
        return cell(2 * layout_.stretches + 1 + tile, digit);
    }

    /// How many tiles have been drawn, where they interleave.
    SURI_FN SURI_DETAIL_INLINE unsigned& drawn() const {
        return reinterpret_cast<unsigned&>(ranges_[layout_.stretches]);
    }

    /// That of all keys, in every thread.
    template <class TBlock>
    SURI_FN SURI_DETAIL_INLINE KeyRange<Bits> wholeRange(TBlock const& block) const {
        typename KeyRange<Bits>::Join const join;
        KeyRange<Bits> own;
        SURI_UNROLL_BY(1)
        for (int stretch = block.rank(); stretch < layout_.stretches; stretch += block.size())
            own = join(own, range(stretch));
        return block.reduce(own, join);
    }

    /// The step of a layout that `isScanned`. A warp does a digit.
    template <class Thread>
    SURI_FN SURI_DETAIL_INLINE void scan(Thread const& thread) const {
        auto const blocks = static_cast<int>(thread.blockCount());
        int const warps = (thread.threadCount() + thread.warpWidth() - 1) / thread.warpWidth();
        int digit = thread.threadRank() / thread.warpWidth() * blocks + static_cast<int>(thread.blockRank());
        SURI_UNROLL_BY(1)
        for (; digit < radixDigits; digit += warps * blocks)
            scanDigit(Team<Thread, Level::warp>{thread}, digit);
    }

    /// Where the first key of a stretch with that digit goes.
    SURI_FN SURI_DETAIL_INLINE Index firstPlace(int stretch, int digit) const {
        if (layout_.isScanned)
            return lowerDigits(digit) + beforeStretch(stretch, digit);
        // It follows the keys of the earlier stretches up to this digit, and those of the others below it.
        constexpr int batch = 32;
        int const end = digit > 0 ? layout_.stretches : stretch;
        Index place = 0;
        SURI_UNROLL_BY(1)
        for (int first = 0; first < end;) {
            unsigned counts[batch];
            int const own = first * radixDigits + digit;
            SURI_UNROLL
            for (int i = 0; i < batch; ++i) {
                int column = i < stretch - first ? own : own - 1;
                SURI_DETAIL_OPAQUE(column); // Or nvcc chooses in 64 bits.
                counts[i] = i < end - first ? suri::atomicLoad((rows_ + column)[i * radixDigits]) : stamp_;
            }
            Index sum = 0;
            SURI_UNROLL
            for (unsigned const count : counts)
                sum += count;
            // One earlier stamp outweighs all the counts, and the batch is then read again.
            sum -= Index{stamp_} * batch;
            place += suri::max(sum, 0);
            first += sum < 0 ? 0 : batch;
        }
        return place;
    }

private:
    SURI_FN static constexpr Index rangeBytes(RadixLayout const& layout) {
        return detail::roundUp((layout.stretches + 1) * Index{sizeof(KeyRange<Bits>)}, 128);
    }

    SURI_FN SURI_DETAIL_INLINE unsigned& cell(Index row, int digit) const { return rows_[row * radixDigits + digit]; }
    SURI_FN SURI_DETAIL_INLINE unsigned& upTo(int stretch, int digit) const { return cell(stretch, digit); }
    SURI_FN SURI_DETAIL_INLINE unsigned& beforeStretch(int stretch, int digit) const {
        return cell(layout_.stretches + stretch, digit);
    }
    SURI_FN SURI_DETAIL_INLINE unsigned& lowerDigits(int digit) const { return cell(2 * layout_.stretches, digit); }

    template <class TWarp>
    SURI_FN SURI_DETAIL_INLINE void scanDigit(TWarp const& warp, int digit) const {
        constexpr int batch = 9; // A warp then does the stretches of an H200 in one round.
        unsigned lower = 0;
        unsigned total = 0;
        SURI_UNROLL_BY(1)
        for (int round = 0; round < layout_.stretches; round += batch * warp.size()) {
            int const first = round + batch * warp.rank();
            unsigned counts[batch];
            unsigned own = 0;
            SURI_UNROLL
            for (int i = 0; i < batch; ++i) {
                bool const exists = first + i < layout_.stretches;
                unsigned const below = exists && digit > 0 ? upTo(first + i, digit - 1) : 0;
                counts[i] = (exists ? upTo(first + i, digit) : 0) - below;
                lower += below;
                own += counts[i];
            }
            unsigned before = warp.exclusiveScan(own, total);
            SURI_UNROLL
            for (int i = 0; i < batch; before += counts[i++])
                if (first + i < layout_.stretches)
                    beforeStretch(first + i, digit) = before;
            total = warp.broadcast(before, warp.size() - 1);
        }
        lower = warp.reduce(lower);
        if (warp.rank() == 0)
            lowerDigits(digit) = lower;
    }

    KeyRange<Bits>* ranges_;
    unsigned* rows_;
    RadixLayout const& layout_;
    unsigned stamp_ = 0;
};

} // namespace suri::detail
