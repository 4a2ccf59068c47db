// A nest is one member's share of the indices of several axes: a walk for each, one inside the other.
#pragma once

#include <suri/kernel/walk.hpp>

namespace suri::detail {

/// What N axes have to be shared out, and among whom.
template <int N>
struct Shares {
    Vec<N> extent;
    Vec<N> member;
    Vec<N> members;
};

/// The last axis moves fastest. This shape is one loop, which a GPU's compiler unrolls where all counts are constants.
/// `options` go to each walk.
template <class Walk, int N>
class FlatNest {
public:
    template <int M, class... Options>
    SURI_FN SURI_DETAIL_INLINE explicit FlatNest(Shares<M> const& shares, Options... options)
        : outer_{shares, options...},
          last_{shares.extent[N - 1], shares.member[N - 1], shares.members[N - 1], options...} {}

    SURI_FN SURI_DETAIL_INLINE bool more() const { return outer_.more() && last_.more(); }

    SURI_FN SURI_DETAIL_INLINE void advance() {
        last_.advance();
        if (!last_.more()) {
            last_.restart();
            outer_.advance();
        }
    }

    /// Writes the current indices to the N axes of `index` that end at `lastAxis`.
    template <int rank>
    SURI_FN SURI_DETAIL_INLINE void read(Vec<rank>& index, int lastAxis) const {
        outer_.read(index, lastAxis - 1);
        index[lastAxis] = last_.index();
    }

private:
    FlatNest<Walk, N - 1> outer_;
    Walk last_;
};

template <class Walk>
class FlatNest<Walk, 1> : public Walk {
public:
    template <int M, class... Options>
    SURI_FN SURI_DETAIL_INLINE explicit FlatNest(Shares<M> const& shares, Options... options)
        : Walk{shares.extent[0], shares.member[0], shares.members[0], options...} {}

    template <int rank>
    SURI_FN SURI_DETAIL_INLINE void read(Vec<rank>& index, int lastAxis) const {
        index[lastAxis] = this->index();
    }
};

/// The same order, in the shape in which the CPU's compilers find an inner loop for the last axis again, and optimise
/// it as if it had been written by hand.
template <class Walk, int N>
class RowNest {
public:
    template <class... Options>
    SURI_FN SURI_DETAIL_INLINE explicit RowNest(Shares<N> const& shares, Options... options)
        : outer_{shares, options...},
          last_{shares.extent[N - 1], shares.member[N - 1], shares.members[N - 1], options...},
          more_{outer_.more() && last_.more()} {}

    SURI_FN SURI_DETAIL_INLINE bool more() const { return more_; }

    SURI_FN SURI_DETAIL_INLINE void advance() {
        last_.advance();
        if (__builtin_expect(last_.more() ? 1 : 0, 1) != 0)
            return;
        outer_.advance();
        SURI_DETAIL_END_INNER_LOOP;
        more_ = outer_.more();
        last_.restart();
    }

    template <int rank>
    SURI_FN SURI_DETAIL_INLINE void read(Vec<rank>& index, int lastAxis) const {
        outer_.read(index, lastAxis - 1);
        index[lastAxis] = last_.index();
    }

private:
    FlatNest<Walk, N - 1> outer_;
    Walk last_;
    bool more_;
};

template <class Walk>
class RowNest<Walk, 1> : public FlatNest<Walk, 1> {
public:
    template <class... Options>
    SURI_FN SURI_DETAIL_INLINE explicit RowNest(Shares<1> const& shares, Options... options)
        : FlatNest<Walk, 1>{shares, options...} {}
};

} // namespace suri::detail
