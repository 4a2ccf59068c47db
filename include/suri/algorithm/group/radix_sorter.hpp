// A least-significant-digit radix sort by the blocks of a grid (Merrill and Grimshaw, 2011). In a pass each block
// counts the digits of a stretch of the keys, and learns from the others' counts where they go. The blocks then scatter
// the keys tile by tile. Only the blocks of a cooperative grid ever wait for each other.
#pragma once

#include <suri/algorithm/group/radix_exchange.hpp>
#include <suri/algorithm/group/radix_table.hpp>

namespace suri::detail {

/// A block's shared memory, for up to so many threads.
template <int threads>
struct RadixCounters {
    static constexpr int mostWarps = (threads + minWarpSize - 1) / minWarpSize;

    unsigned short ofWarp[mostWarps][radixDigits];
    unsigned short inTile[radixDigits];
    Index next[radixDigits]; ///< Where the block's next key of each digit goes.
    unsigned drawn;          ///< The tile that the block has drawn.
    union {
        unsigned counts[2][radixDigits]; ///< Of one tile and the next, in turn.
        Index offsets[radixDigits];      ///< From a key's place in the tile to that in the output.
    };
};

/// `Exchange` is a RadixExchange, or Nothing for a sort that stores straight from its registers.
template <class Thread, class Key, int rows, class Counters, class Exchange>
class RadixSorter {
    using Range = KeyRange<RegisterOf<Key>>;
    static constexpr bool exchanges = !isSame<Exchange, Nothing>;
    static constexpr bool exchangesValues = requires { requires Exchange::holdsValues; };

public:
    SURI_FN SURI_DETAIL_INLINE RadixSorter(Thread const& thread, Counters& counters, Exchange& exchange, void* memory,
                                           RadixLayout const& layout)
        : table{memory, layout}, layout_{layout}, block_{thread}, counters_{counters}, exchange_{exchange},
          tile_{thread} {}

    /// The whole sort, for a cooperative grid. The caller makes the barriers before and after.
    template <class Home, class Spare>
    SURI_FN SURI_DETAIL_INLINE void sort(Home const& home, Spare const& spare) {
        bool inSpare = false;
        for (bool surveys = true; passes.more(); surveys = false) {
            auto const from = detail::arraysIn(home, spare, inSpare);
            if (layout_.tilesEach > 1)
                count(from.keys, surveys);
            if (scatter<true>(from, detail::arraysIn(home, spare, !inSpare), surveys)) {
                passes.advance();
                inSpare = !inSpare;
            }
            if (passes.more() || inSpare)
                grid().sync();
            // The CPU's threads wait more cheaply at a barrier.
            if constexpr (!Thread::onHost)
                table.startPolledRound();
        }
        if (inSpare)
            detail::copyHome(grid(), home, spare);
    }

    /// Puts the counts of the block's stretch in the table, and if it `surveys` the range of its keys too.
    template <class Keys>
    SURI_FN SURI_DETAIL_INLINE void count(Keys const& keys, bool surveys) {
        Index tile = firstOwnTile();
        load(keys, tile);
        if (blockRank() == 0 && block_.rank() == 0)
            table.drawn() = static_cast<unsigned>(block_.thread().blockCount());
        forOwnDigits(
            [this](int digit) { counters_.next[digit] = counters_.counts[0][digit] = counters_.counts[1][digit] = 0; });
        block_.sync();
        Range range;
        for (; tile_.items > 0; ++tile) {
            unsigned* const counts = counters_.counts[tile % 2];
            if (surveys)
                widen(range, keys[0]);
            tile_.forEachItem([this, counts](int row, bool present) {
                if (present)
                    detail::increment(block_.thread(), counts[passes.digitOf(tile_.keys[row])]);
            });
            load(keys, nextOwnTile(tile));
            block_.sync();
            forOwnDigits([this, counts, tile](int digit) {
                if (layout_.interleaves)
                    table.beforeTile(tile, digit) = static_cast<unsigned>(counters_.next[digit]);
                counters_.next[digit] += counts[digit];
                counts[digit] = 0;
            });
        }
        unsigned sum = sumOfLowerDigits([this](int digit) { return static_cast<unsigned>(counters_.next[digit]); });
        forOwnDigits([this, &sum](int digit) { publish(digit, sum += static_cast<unsigned>(counters_.next[digit])); });
        if (surveys)
            publish(range);
    }

    /// With `meets` it waits for the other blocks' counts, and a stretch of one tile is counted here. It then says
    /// false, and moves nothing, if the survey finds that this digit needs no pass.
    template <bool meets, class From, class To>
    SURI_FN SURI_DETAIL_INLINE bool scatter(From const& from, To const& to, bool surveys) {
        bool const counts = meets && layout_.tilesEach == 1;
        Index tile = layout_.interleaves ? blockRank() : firstOwnTile();
        load(from.keys, tile);
        if (Range range; counts && surveys) {
            widen(range, from.keys[0]);
            publish(range);
        }
        for (bool first = true; first || tile_.items > 0; first = false) {
            unsigned const drawn = drawTileIf(!first);
            arrange(from, counts);
            if constexpr (meets)
                if (first && !meetOtherBlocks(surveys))
                    return false;
            if (first)
                findFirstPlaces(tile);
            if (layout_.interleaves && block_.rank() == 0)
                counters_.drawn = first ? drawTileIf(true) : drawn;
            findOffsets();
            tile = layout_.interleaves ? counters_.drawn : nextOwnTile(tile);
            // On an H200 this order saves narrow keys up to 5%, and costs wide ones up to 10%.
            constexpr bool placesFirst = sizeof(Key) <= 4;
            if (placesFirst && layout_.interleaves)
                findFirstPlaces(tile);
            storeAndLoad(from, to, tile);
            if (!placesFirst && layout_.interleaves)
                findFirstPlaces(tile);
        }
        return true;
    }

    RadixTable<RegisterOf<Key>> table;
    RadixPasses<Key> passes;

private:
    SURI_FN SURI_DETAIL_INLINE auto grid() const { return Team<Thread, Level::grid>{block_.thread()}; }
    SURI_FN SURI_DETAIL_INLINE int blockRank() const { return static_cast<int>(block_.thread().blockRank()); }
    SURI_FN SURI_DETAIL_INLINE int warpOf(int rank) const {
        return static_cast<int>(static_cast<unsigned>(rank) / static_cast<unsigned>(block_.thread().warpWidth()));
    }
    SURI_FN SURI_DETAIL_INLINE int warps() const { return warpOf(block_.size() - 1) + 1; }
    SURI_FN SURI_DETAIL_INLINE unsigned short* ofWarp() const { return counters_.ofWarp[warpOf(block_.rank())]; }

    SURI_FN SURI_DETAIL_INLINE Index firstOwnTile() const { return Index{blockRank()} * layout_.tilesEach; }

    /// After the stretch's last, one that is past the keys.
    SURI_FN SURI_DETAIL_INLINE Index nextOwnTile(Index tile) const {
        return tile + 1 < firstOwnTile() + layout_.tilesEach ? tile + 1 : Index{layout_.stretches} * layout_.tilesEach;
    }

    /// In the block's first thread, where the tiles interleave.
    SURI_FN SURI_DETAIL_INLINE unsigned drawTileIf(bool wanted) const {
        // On an address that all lanes share, ptxas makes one atomic for the warp, and waits for it at once.
        int zero = block_.rank();
        SURI_DETAIL_OPAQUE(zero);
        return wanted && layout_.interleaves && block_.rank() == 0 ? suri::atomicAdd((&table.drawn())[zero], 1U) : 0;
    }

    template <class Keys>
    SURI_FN SURI_DETAIL_INLINE void load(Keys const& keys, Index tile) {
        Index const first = suri::min(tile * layout_.tileItems, layout_.keys);
        tile_.load(keys, first, static_cast<int>(suri::min(layout_.keys - first, layout_.tileItems)), passes);
    }

    /// The threads have neighbouring digits, in order.
    template <class Function>
    SURI_FN SURI_DETAIL_INLINE void forOwnDigits(Function const& function) const {
        int const each = block_.size() >= radixDigits ? 1 : (radixDigits + block_.size() - 1) / block_.size();
        SURI_UNROLL_BY(1)
        for (int i = 0; i < each; ++i)
            if (int const digit = block_.rank() * each + i; digit < radixDigits)
                function(digit);
    }

    /// Of `countOf(digit)`, for the digits below this thread's.
    template <class CountOf>
    SURI_FN SURI_DETAIL_INLINE unsigned sumOfLowerDigits(CountOf const& countOf) const {
        unsigned own = 0;
        forOwnDigits([&own, &countOf](int digit) { own += countOf(digit); });
        return block_.exclusiveScan(own, 0U);
    }

    SURI_FN SURI_DETAIL_INLINE void widen(Range& range, Key firstKey) const {
        tile_.forEachItem([this, &range, sample = detail::orderedBits(firstKey)](int row, bool present) {
            auto const bits = present ? detail::orderedBits(tile_.keys[row]) : sample;
            range = typename Range::Join{}(range, {bits, bits, bits ^ sample});
        });
    }

    SURI_FN SURI_DETAIL_INLINE void publish(int digit, unsigned upTo) const {
        if (blockRank() < layout_.stretches)
            table.publish(blockRank(), digit, upTo);
    }

    SURI_FN SURI_DETAIL_INLINE void publish(Range const& own) const {
        Range const range = block_.reduce(own, typename Range::Join{});
        if (blockRank() < layout_.stretches && block_.rank() == 0)
            table.range(blockRank()) = range;
    }

    SURI_FN SURI_DETAIL_INLINE bool meetOtherBlocks(bool surveys) {
        if (table.isPolled())
            return true;
        grid().sync();
        if (surveys) {
            passes = RadixPasses<Key>{table.wholeRange(block_)};
            if (!passes.isAtLowestDigit())
                return false;
        }
        if (layout_.isScanned) {
            table.scan(block_.thread());
            grid().sync();
        }
        return true;
    }

    /// For the first tile of a stretch, or for any where they interleave.
    SURI_FN SURI_DETAIL_INLINE void findFirstPlaces(Index tile) const {
        if (tile * layout_.tileItems >= layout_.keys)
            return;
        int const stretch = layout_.interleaves ? static_cast<int>(tile) / layout_.tilesEach : blockRank();
        forOwnDigits([this, stretch, tile](int digit) {
            counters_.next[digit] =
                (layout_.interleaves ? table.beforeTile(tile, digit) : 0) + table.firstPlace(stretch, digit);
        });
    }

    /// Turns the tile's ranks into places in the order of the digits, and fills the exchange.
    template <class From>
    SURI_FN SURI_DETAIL_INLINE void arrange(From const& from, bool publishes) {
        tile_.rank(passes, ofWarp());
        Uninitialized<typename ValueTypeOf<decltype(from.values)>::Type> values[exchangesValues ? rows : 1];
        if constexpr (exchangesValues)
            tile_.loadValues(values, from.values);
        block_.sync();
        placeWarps(publishes);
        block_.sync();
        // All loads come before the stores, past which the compiler would not move them.
        tile_.forEachItem([this](int row, bool) { tile_.ranks[row] += ofWarp()[passes.digitOf(tile_.keys[row])]; });
        if constexpr (exchanges)
            tile_.forEachItem([this, &values](int row, bool) {
                static_cast<void>(values);
                exchange_.keys[tile_.ranks[row]] = tile_.keys[row];
                if constexpr (exchangesValues)
                    exchange_.values[tile_.ranks[row]].set(values[row].get());
            });
    }

    /// Turns the warps' counts into the place in the tile of each one's first key of each digit.
    SURI_FN SURI_DETAIL_INLINE void placeWarps(bool publishes) const {
        unsigned place = sumOfLowerDigits([this](int digit) {
            unsigned sum = 0;
            for (int warp = 0; warp < warps(); ++warp)
                sum += counters_.ofWarp[warp][digit];
            counters_.inTile[digit] = static_cast<unsigned short>(sum);
            return sum;
        });
        forOwnDigits([this, &place, publishes](int digit) {
            constexpr int batch = suri::min(+Counters::mostWarps, 8);
            for (int first = 0; first < warps(); first += batch) {
                unsigned counts[batch];
                SURI_UNROLL
                for (int i = 0; i < batch; ++i)
                    counts[i] = first + i < warps() ? counters_.ofWarp[first + i][digit] : 0;
                SURI_UNROLL
                for (int i = 0; i < batch; place += counts[i++])
                    if (first + i < warps())
                        counters_.ofWarp[first + i][digit] = static_cast<unsigned short>(place);
            }
            if (publishes)
                publish(digit, suri::min(place, static_cast<unsigned>(tile_.items)));
        });
    }

    /// It ends in a barrier.
    SURI_FN SURI_DETAIL_INLINE void findOffsets() const {
        if (tile_.items > 0)
            forOwnDigits([this](int digit) {
                counters_.offsets[digit] = counters_.next[digit] - counters_.ofWarp[0][digit];
                counters_.next[digit] += counters_.inTile[digit];
            });
        block_.sync();
    }

    /// Stores the tile. It loads the next as soon as the registers are free.
    template <class From, class To>
    SURI_FN SURI_DETAIL_INLINE void storeAndLoad(From const& from, To const& to, Index nextTile) {
        constexpr bool storesFromRegisters = !exchanges || (From::hasValues && !exchangesValues);
        int const items = tile_.items;
        if constexpr (storesFromRegisters) {
            tile_.forEachItem([this, &from, &to](int row, bool present) {
                Index const target = counters_.offsets[passes.digitOf(tile_.keys[row])] + tile_.ranks[row];
                if (!exchanges && present)
                    to.keys[target] = tile_.keys[row];
                if (present)
                    to.takeValue(target, from, tile_.first + tile_.firstItem() + row * block_.thread().lanes());
            });
        }
        load(from.keys, nextTile);
        if constexpr (exchanges)
            exchange_.store(block_, to, items, [this](Key key) { return counters_.offsets[passes.digitOf(key)]; });
    }

    RadixLayout const& layout_;
    Team<Thread, Level::block> const block_;
    Counters& counters_;
    Exchange& exchange_;
    RadixTile<Thread, Key, rows> tile_;
};

} // namespace suri::detail
