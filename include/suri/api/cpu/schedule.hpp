// The order of blocks and threads under SURI_SCHEDULE. The same seed gives the same order on every machine.
#pragma once

#include <suri/core/index.hpp>

namespace suri::detail {

class Schedule {
public:
    Schedule(Index seed, Index blocks) : state_{static_cast<unsigned long>(seed)}, blocks_{blocks} {
        // Any step that shares no factor with the count visits every block once, and needs no table.
        offset_ = below(blocks);
        do {
            step_ = 1 + below(blocks);
        } while (commonFactor(step_, blocks) != 1);
    }

    Index blockAt(Index position) const {
        __extension__ using Wide = unsigned __int128;
        return static_cast<Index>(
            (static_cast<Wide>(position) * static_cast<Wide>(step_) + static_cast<Wide>(offset_)) %
            static_cast<Wide>(blocks_));
    }

    /// SplitMix64 (Steele, Lea and Flood).
    Index below(Index bound) {
        state_ += 0x9e37'79b9'7f4a'7c15;
        unsigned long bits = (state_ ^ (state_ >> 30)) * 0xbf58'476d'1ce4'e5b9;
        bits = (bits ^ (bits >> 27)) * 0x94d0'49bb'1331'11eb;
        return static_cast<Index>((bits ^ (bits >> 31)) % static_cast<unsigned long>(bound));
    }

    template <class T>
    void shuffle(T* items, int count) {
        for (int i = count - 1; i > 0; --i) {
            T const item = items[i];
            Index const other = below(i + 1);
            items[i] = items[other];
            items[other] = item;
        }
    }

private:
    static Index commonFactor(Index a, Index b) { return b == 0 ? a : commonFactor(b, a % b); }

    unsigned long state_;
    Index blocks_;
    Index offset_ = 0;
    Index step_ = 1;
};

} // namespace suri::detail
