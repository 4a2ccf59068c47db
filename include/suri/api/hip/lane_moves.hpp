// The moves between a wave's lanes that need no trip through the LDS crossbar. DPP works on rows of 16 lanes, as a
// part of another instruction. CDNA's can also cross rows in a few ways; RDNA has `permlanex16` for that.
#pragma once

#include <suri/core/macros.hpp>

#if !defined(__HIPCC_RTC__)
#include <hip/hip_runtime.h>
#endif

namespace suri::detail {

template <int width>
class AmdLaneMoves {
public:
    static constexpr int rowLanes = 16;

    /// Whether a lane has a partner in the step `distance` of a scan: Kogge-Stone within a row, then Sklansky.
    __device__ SURI_DETAIL_INLINE static bool hasScanPartner(int lane, int distance) {
        return distance < rowLanes ? (lane & (rowLanes - 1)) >= distance : (lane & distance) != 0;
    }

    /// The word of that partner, and anything in a lane that has none.
    template <int distance>
    __device__ SURI_DETAIL_INLINE static unsigned fromScanPartner(unsigned word) {
        if constexpr (distance < rowLanes)
            return __builtin_amdgcn_update_dpp(0, word, rowUp + distance, all, all, true);
        else if constexpr (isCdna)
            return __builtin_amdgcn_update_dpp(0, word, distance == 16 ? broadcast15 : broadcast31, all, all, true);
        else
            return fromOtherRow(word, ~0UL);
    }

    /// The same with 0 in a lane that has none.
    template <int distance>
    __device__ SURI_DETAIL_INLINE static unsigned fromScanPartnerOrZero(unsigned word) {
        if constexpr (distance < rowLanes)
            return fromScanPartner<distance>(word);
        else if constexpr (distance == 32)
            return dpp<broadcast31, 0b1100>(word, 0);
        else if constexpr (isCdna)
            return dpp<broadcast15, 0b1010>(word, 0);
        else
            return dpp<quad(0, 1, 2, 3), 0b1010>(fromScanPartner<distance>(word), 0);
    }

    /// Of a shift and an `or`, the compiler would make two additions where the result is added.
    __device__ SURI_DETAIL_INLINE static unsigned long join(unsigned low, unsigned high) {
        using Pair = unsigned __attribute__((vector_size(8)));
        return __builtin_bit_cast(unsigned long, Pair{low, high});
    }

    /// All lanes must name the same `source`.
    __device__ SURI_DETAIL_INLINE static unsigned broadcast(unsigned word, int source) {
        return __builtin_amdgcn_readlane(word, source);
    }

    // The rest take the hardware's general shuffle unless the compiler knows the number, and there is a quicker move.
    // HIP's forms without a mask are in its versions 5, 6 and 7 alike.

    __device__ SURI_DETAIL_INLINE static unsigned shuffle(unsigned word, int source) {
        return __builtin_constant_p(source) ? broadcast(word, source & (width - 1)) : __shfl(word, source, width);
    }

    template <int known = 1>
    __device__ SURI_DETAIL_INLINE static unsigned shuffleUp(unsigned word, int distance) {
        if constexpr (known > maxShift)
            return __shfl_up(word, static_cast<unsigned>(distance), width);
        else
            return is(distance, known) ? shift<known, true>(word) : shuffleUp<2 * known>(word, distance);
    }

    template <int known = 1>
    __device__ SURI_DETAIL_INLINE static unsigned shuffleDown(unsigned word, int distance) {
        if constexpr (known > maxShift)
            return __shfl_down(word, static_cast<unsigned>(distance), width);
        else
            return is(distance, known) ? shift<known, false>(word) : shuffleDown<2 * known>(word, distance);
    }

    template <int known = 1>
    __device__ SURI_DETAIL_INLINE static unsigned shuffleXor(unsigned word, int mask) {
        if constexpr (known > rowLanes)
            return __shfl_xor(word, mask, width);
        else
            return is(mask, known) ? swap<known>(word) : shuffleXor<2 * known>(word, mask);
    }

private:
    static constexpr bool isCdna = width == 64;
    static constexpr int maxShift = isCdna ? 1 : rowLanes;

    // DPP's controls. Those of a row take a number of lanes on top.
    static constexpr int rowDown = 0x100;
    static constexpr int rowUp = 0x110;
    static constexpr int rowRotate = 0x120;
    static constexpr int waveDown = 0x130;
    static constexpr int waveUp = 0x138;
    static constexpr int broadcast15 = 0x142;
    static constexpr int broadcast31 = 0x143;
    static constexpr int rowXor = 0x160;
    static constexpr int all = 0b1111; ///< Of a wave's rows, or of a row's banks of four lanes.

    /// For `fromOtherRow`: each lane takes the one at its own place.
    static constexpr unsigned long samePlaces = 0xfedc'ba98'7654'3210;

    __device__ static constexpr int quad(int a, int b, int c, int d) { return a | b << 2 | c << 4 | d << 6; }

    __device__ SURI_DETAIL_INLINE static bool is(int number, int known) {
        return __builtin_constant_p(number) && number == known;
    }

    /// A lane gets `otherwise` if the masks leave it out, or it has no source.
    template <int control, int rows = all, int banks = all>
    __device__ SURI_DETAIL_INLINE static unsigned dpp(unsigned word, unsigned otherwise) {
        return __builtin_amdgcn_update_dpp(otherwise, word, control, rows, banks, false);
    }

    /// Four bits of `places` for each lane of a row say which lane of the other row it reads.
    __device__ SURI_DETAIL_INLINE static unsigned fromOtherRow(unsigned word, unsigned long places) {
        return __builtin_amdgcn_permlanex16(word, word, static_cast<unsigned>(places),
                                            static_cast<unsigned>(places >> 32), false, false);
    }

    template <int distance, bool up>
    __device__ SURI_DETAIL_INLINE static unsigned shift(unsigned word) {
        if constexpr (isCdna) {
            return dpp<up ? waveUp : waveDown>(word, word);
        } else {
            // First the lanes that read across the rows, and then over them those that read within one.
            constexpr unsigned long places = __builtin_rotateleft64(samePlaces, 4 * (up ? distance : 16 - distance));
            unsigned const crossed = dpp<quad(0, 1, 2, 3), up ? 0b10 : 0b01>(fromOtherRow(word, places), word);
            if constexpr (distance == rowLanes)
                return crossed;
            else
                return dpp<(up ? rowUp : rowDown) + distance>(word, crossed);
        }
    }

    template <int mask>
    __device__ SURI_DETAIL_INLINE static unsigned swap(unsigned word) {
        if constexpr (mask == rowLanes && isCdna)
            return __builtin_amdgcn_ds_swizzle(word, mask << 10 | 31);
        else if constexpr (mask == rowLanes)
            return fromOtherRow(word, samePlaces);
        else if constexpr (mask == 4 && isCdna)
            return dpp<rowUp + 4, all, 0b1010>(word, dpp<rowDown + 4, all, 0b0101>(word, word));
        else
            return __builtin_amdgcn_update_dpp(0, word,
                                               !isCdna     ? rowXor + mask
                                               : mask == 8 ? rowRotate + 8
                                                           : quad(mask, 1 ^ mask, 2 ^ mask, 3 ^ mask),
                                               all, all, true);
    }
};

} // namespace suri::detail
