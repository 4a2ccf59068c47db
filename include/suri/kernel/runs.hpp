// The share of a GPU's thread as one run: a few items close together on the slowest axis, in a grid that so covers the
// extent. A run is counted in 32 bits and has no loop around it. The work of finding its first item is done once, a
// stencil finds its neighbours in registers, and where the compiler unrolls it the loads of all its items overlap.
#pragma once

#include <suri/kernel/nest.hpp>

namespace suri::detail {

/// What `over` chooses for a large extent, and `forEach` unrolls.
inline constexpr int usualRunLength = 4;

/// On one axis the runs of so many neighbouring threads interleave, so that their accesses coalesce.
inline constexpr int interleavedRuns = 32;

/// Whether one run of `length` for each member covers the extent, within 31 bits.
template <int N>
SURI_FN SURI_DETAIL_INLINE bool runsCover(Shares<N> const& shares, int length) {
    bool result = N > 1 || shares.members[0] % interleavedRuns == 0;
    for (int axis = 0; axis < N; ++axis) {
        auto const reach =
            static_cast<unsigned long>(shares.members[axis]) * (axis == 0 ? static_cast<unsigned>(length) : 1U);
        result &= static_cast<unsigned long>(shares.extent[axis]) <= reach && reach <= 0x7fff'ffff;
    }
    return result;
}

/// A member's run of at most `length` items, on N walked axes of an extent of `rank`. `runsCover` must hold.
/// If `single`, the length is 1, and the compiler sees no loop at all.
template <int N, int rank, bool single>
class Run {
    static constexpr int mergedAxes = N == 1 ? 1 : rank - N + 1;
    static constexpr unsigned step = N == 1 ? interleavedRuns : 1;

public:
    static constexpr bool partsMergedAxes = N > 1;
    static constexpr bool mayBeUsual = !single;

    SURI_FN SURI_DETAIL_INLINE Run(Shares<N> const& shares, Vec<rank> const& extent, int length) : extent_{extent} {
        unsigned const count = single ? 1 : static_cast<unsigned>(length);
        auto const member = static_cast<unsigned>(shares.member[0]);
        unsigned const first = single ? member : (member - member % step) * count + member % step;
        auto const end = static_cast<unsigned>(shares.extent[0]);
        bool inside = first < end;
        for (int axis = 1; axis < N; ++axis) {
            auto const index = static_cast<unsigned>(shares.member[axis]);
            inside &= index < static_cast<unsigned>(shares.extent[axis]);
            index_[rank - N + axis] = index;
        }
        left_ = inside ? static_cast<int>(single ? 1 : suri::min((end - first + (step - 1)) / step, count)) : 0;
        if constexpr (mergedAxes == 1) {
            index_[rank - N] = first;
        } else if (inside) {
            Vec<mergedAxes> const leading = detail::delinearize(first, detail::leadingAxes<mergedAxes>(extent));
            for (int axis = 0; axis < mergedAxes; ++axis)
                index_[axis] = leading[axis];
        }
    }

    SURI_FN SURI_DETAIL_INLINE bool more() const { return left_ != 0; }
    SURI_FN SURI_DETAIL_INLINE bool isUsual() const { return left_ == usualRunLength; }
    SURI_FN SURI_DETAIL_INLINE void read(Vec<rank>& index, int) const { index = index_; }

    /// On merged axes it counts with a carry, which spares a division.
    SURI_FN SURI_DETAIL_INLINE void advance() {
        left_ = single ? 0 : left_ - 1;
        bool carry = true;
        for (int axis = mergedAxes - 1; axis > 0; --axis) {
            unsigned const next = static_cast<unsigned>(index_[axis]) + (carry ? 1 : 0);
            carry = next == static_cast<unsigned>(extent_[axis]);
            index_[axis] = carry ? 0 : next;
        }
        index_[N == 1 ? rank - 1 : 0] += carry ? step : 0;
    }

private:
    Vec<rank> extent_;
    Vec<rank> index_;
    int left_;
};

/// It has no items.
struct EmptyRun {
    static constexpr bool partsMergedAxes = true;

    SURI_FN SURI_DETAIL_INLINE static bool more() { return false; }
    SURI_FN SURI_DETAIL_INLINE static void advance() {}
    SURI_FN SURI_DETAIL_INLINE static void read(auto&, int) {}
};

} // namespace suri::detail
