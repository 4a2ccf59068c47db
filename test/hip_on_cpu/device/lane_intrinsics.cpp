// The instructions that move values between lanes, after AMD's ISA guides for CDNA 3 and RDNA 3.

#include "device/wave.hpp"
#include "fail.hpp"

#include <bit>
#include <optional>

namespace hip_on_cpu {

using Word = std::uint32_t;
using Wide = std::uint64_t;

Word countLow(Word mask, Word base) DEVICE_CALL("amdgcn.mbcnt.lo");
Word countHigh(Word mask, Word base) DEVICE_CALL("amdgcn.mbcnt.hi");
LaneMask ballot(unsigned site, Word predicate) DEVICE_CALL("amdgcn.ballot.i64");
Wide readFirstLane(unsigned site, Wide value) DEVICE_CALL("amdgcn.readfirstlane.i64");
Wide readLane(unsigned site, Wide value, Word lane) DEVICE_CALL("amdgcn.readlane.i64");
Word permuteBackward(unsigned site, Word address, Word value) DEVICE_CALL("amdgcn.ds.bpermute");
Word swizzle(unsigned site, Word value, Word pattern) DEVICE_CALL("amdgcn.ds.swizzle");
Word updateDpp(unsigned site, Word old, Word value, Word control, Word rowMask, Word bankMask, Word boundControl)
    DEVICE_CALL("amdgcn.update.dpp.i32");
Word permuteAcrossRows(unsigned site, Word old, Word value, Word lowSelects, Word highSelects, Word fetchInactive,
                       Word boundControl) DEVICE_CALL("amdgcn.permlanex16.i32");

namespace {

LaneMask lanesBelow() {
    return (LaneMask{1} << self->index) - 1;
}

Word offerOr(Wave const& wave, std::optional<unsigned> lane, Word otherwise) {
    return lane && wave.isActive(*lane) ? static_cast<Word>(wave.offers[*lane]) : otherwise;
}

std::optional<unsigned> onlyIf(bool inRange, unsigned lane) {
    return inRange ? std::optional{lane} : std::nullopt;
}

/// The lane that `lane` reads under a DPP control, or none if that is out of range. A row has 16 lanes.
std::optional<unsigned> dppSource(Word control, unsigned lane, bool isCdna) {
    unsigned const row = lane & ~15U;
    unsigned const inRow = lane & 15;
    unsigned const n = control & 15;
    if (control <= 0xff) // quad_perm
        return (lane & ~3U) | (control >> 2 * (lane & 3) & 3);
    if (control > 0x100 && control <= 0x10f) // row_shl
        return onlyIf(inRow + n < 16, lane + n);
    if (control > 0x110 && control <= 0x11f) // row_shr
        return onlyIf(inRow >= n, lane - n);
    if (control > 0x120 && control <= 0x12f) // row_ror
        return row | ((inRow - n) & 15);
    if (control == 0x130 && isCdna) // wave_shl
        return onlyIf(lane < 63, lane + 1);
    if (control == 0x138 && isCdna) // wave_shr
        return onlyIf(lane > 0, lane - 1);
    if (control == 0x140) // row_mirror
        return lane ^ 15;
    if (control == 0x141) // row_half_mirror
        return lane ^ 7;
    if (control == 0x142 && isCdna) // row_bcast:15
        return row - 1;
    if (control == 0x143 && isCdna) // row_bcast:31
        return 31;
    if (control >= 0x150 && control <= 0x15f) // row_share, or row_newbcast
        return row | n;
    if (control >= 0x160 && control <= 0x16f && !isCdna) // row_xmask
        return lane ^ n;
    fail("the DPP control " + std::to_string(control) + " is not one of this GPU's");
}

} // namespace

Word countLow(Word mask, Word base) {
    return base + std::popcount(mask & lanesBelow());
}

Word countHigh(Word mask, Word base) {
    return base + std::popcount(mask & lanesBelow() >> 32);
}

LaneMask ballot(unsigned site, Word predicate) {
    return meet(site, predicate).nonZero;
}

Wide readFirstLane(unsigned site, Wide value) {
    Wave const& wave = meet(site, value);
    return wave.offers[std::countr_zero(wave.exec)];
}

/// It reads an inactive lane too, in whose register the compiler may have left anything. The lane's number is in a
/// scalar register, which the first active lane fills.
Wide readLane(unsigned site, Wide value, Word lane) {
    auto const source = static_cast<unsigned>(readFirstLane(site, lane) % self->wave->width);
    Wave const& wave = meet(site, value);
    return wave.isActive(source) ? wave.offers[source] : garbage;
}

Word permuteBackward(unsigned site, Word address, Word value) {
    Wave const& wave = meet(site, value);
    return offerOr(wave, address / 4 % wave.width, 0);
}

/// In its plainest mode, which works on each 32 lanes with three masks: and, or, xor.
Word swizzle(unsigned site, Word value, Word pattern) {
    if (pattern >= 0x8000)
        fail("ds_swizzle has only its bit-mask mode here");
    unsigned const lane = self->index;
    return offerOr(meet(site, value), (lane & 32) | ((((lane & pattern) | pattern >> 5) ^ pattern >> 10) & 31), 0);
}

Word updateDpp(unsigned site, Word old, Word value, Word control, Word rowMask, Word bankMask, Word boundControl) {
    Wave const& wave = meet(site, value);
    unsigned const lane = self->index;
    if ((rowMask >> lane / 16 & 1) == 0 || (bankMask >> lane / 4 % 4 & 1) == 0)
        return old;
    // The guides do not say what a broadcast gives the rows before it.
    if ((control == 0x142 && lane < 16) || (control == 0x143 && lane < 32))
        return static_cast<Word>(garbage);
    return offerOr(wave, dppSource(control, lane, wave.width == 64), boundControl != 0 ? 0 : old);
}

/// Each lane of a row picks one of the neighbouring row, by four bits of the selects.
Word permuteAcrossRows(unsigned site, Word old, Word value, Word lowSelects, Word highSelects, Word fetchInactive,
                       Word boundControl) {
    Wave const& wave = meet(site, value);
    unsigned const lane = self->index;
    Word const select = (lane % 16 < 8 ? lowSelects : highSelects) >> 4 * (lane % 8) & 15;
    Word const ifInactive = fetchInactive != 0 ? static_cast<Word>(garbage) : boundControl != 0 ? 0 : old;
    return offerOr(wave, ((lane & ~15U) ^ 16) | select, ifInactive);
}

} // namespace hip_on_cpu
