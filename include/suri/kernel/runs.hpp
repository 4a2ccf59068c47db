// The share of a GPU's thread as one run: a few items close together on the slowest axis, in a grid that so covers the
// extent. A run is counted in 32 bits and has no loop around it. The work of finding its first item is done once, a
// stencil finds its neighbours in registers, and where the compiler unrolls it the loads of all its items overlap.
#pragma once

#include <suri/kernel/nest.hpp>

namespace suri::detail {

/// What `over` chooses for a large extent. A whole run of this length has code of its own, with no test between items.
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

/// Where a member's run starts on the slowest axis, and how many of its `length` items lie within the extent.
struct RunSpan {
    unsigned first = 0;
    int items = 0;
};

template <int N>
inline constexpr unsigned runStep = N == 1 ? interleavedRuns : 1;

/// `runsCover` must hold.
template <int N>
SURI_FN SURI_DETAIL_INLINE RunSpan runSpanOf(Shares<N> const& shares, int length) {
    constexpr unsigned step = runStep<N>;
    auto const count = static_cast<unsigned>(length);
    auto const member = static_cast<unsigned>(shares.member[0]);
    unsigned const first = member + (member - member % step) * (count - 1);
    auto const end = static_cast<unsigned>(shares.extent[0]);
    bool inside = first < end;
    for (int axis = 1; axis < N; ++axis)
        inside &= static_cast<unsigned>(shares.member[axis]) < static_cast<unsigned>(shares.extent[axis]);
    return {first, inside ? static_cast<int>(suri::min((end - first + (step - 1)) / step, count)) : 0};
}

/// The items of a span that is not empty, on N walked axes of an extent of `rank`. The compiler knows their number if
/// it is `length`. With 0 it is kept from unrolling the loop or preparing for it, since that mostly runs once.
template <int N, int rank, int length>
class Run {
    static constexpr int mergedAxes = N == 1 ? 1 : rank - N + 1;
    static constexpr int movingAxis = N == 1 ? rank - 1 : 0;

public:
    static constexpr bool partsMergedAxes = N > 1;
    static constexpr int knownItems = length;

    SURI_FN SURI_DETAIL_INLINE Run(Shares<N> const& shares, Vec<rank> const& extent, RunSpan span)
        : extent_{extent}, left_{length > 0 ? length : span.items} {
        for (int axis = 1; axis < N; ++axis)
            index_[rank - N + axis] = static_cast<unsigned>(shares.member[axis]);
        if constexpr (mergedAxes == 1) {
            index_[rank - N] = span.first;
        } else {
            Vec<mergedAxes> const leading = detail::delinearize(span.first, detail::leadingAxes<mergedAxes>(extent));
            for (int axis = 0; axis < mergedAxes; ++axis)
                index_[axis] = leading[axis];
        }
    }

    SURI_FN SURI_DETAIL_INLINE bool more() const { return left_ != 0; }

    SURI_FN SURI_DETAIL_INLINE void read(Vec<rank>& index, int) const {
        index = index_;
        if constexpr (length == 0) {
            auto moving = static_cast<unsigned>(index[movingAxis]);
            SURI_DETAIL_OPAQUE(moving);
            index[movingAxis] = moving;
        }
    }

    /// On merged axes it counts with a carry, which spares a division.
    SURI_FN SURI_DETAIL_INLINE void advance() {
        --left_;
        if constexpr (length == 0)
            SURI_DETAIL_OPAQUE(left_);
        bool carry = true;
        for (int axis = mergedAxes - 1; axis > 0; --axis) {
            unsigned const next = static_cast<unsigned>(index_[axis]) + (carry ? 1 : 0);
            carry = next == static_cast<unsigned>(extent_[axis]);
            index_[axis] = carry ? 0 : next;
        }
        index_[movingAxis] += carry ? runStep<N> : 0;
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
