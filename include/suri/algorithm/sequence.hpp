// Algorithms see every array as a sequence: its elements in row-major order, with `size()` and `[Index]`. A View of
// one axis is one as it is, and has the quickest code.
#pragma once

#include <suri/core/strided_view.hpp>
#include <suri/kernel/bit.hpp>

namespace suri {
namespace detail {

/// Divides any Index that is not negative by a multiplication (Granlund and Montgomery, 1994).
class Divisor {
public:
    Divisor() = default;

    SURI_FN explicit Divisor(Index divisor) {
        auto const by = static_cast<unsigned long>(divisor > 0 ? divisor : 1);
        while ((by - 1) >> shift_ != 0)
            ++shift_;
        // 2^(63 + shift) over the divisor, rounded up. By long division, since not every GPU has 128 bits.
        unsigned long remainder = 0;
        for (int bit = 0; bit < 63 + shift_; ++bit) {
            remainder = 2 * remainder + 1;
            factor_ = 2 * factor_ + (remainder >= by ? 1 : 0);
            remainder -= remainder >= by ? by : 0;
        }
        ++factor_;
    }

    template <class Later = void>
    SURI_FN SURI_DETAIL_INLINE Index quotientOf(Index number) const {
        return static_cast<Index>(Intrinsics<Later>::multiplyHigh(factor_, 2 * static_cast<unsigned long>(number)) >>
                                  shift_);
    }

private:
    unsigned long factor_ = 0;
    int shift_ = 0;
};

/// `delinearize` for one extent, without a division.
template <int N>
class Delinearizer {
public:
    SURI_FN explicit Delinearizer(Vec<N> const& extent) : extent_{extent} {
        for (int axis = 1; axis < N; ++axis)
            divisors_[axis - 1] = Divisor{extent[axis]};
    }

    SURI_FN SURI_DETAIL_INLINE Vec<N> const& extent() const { return extent_; }

    SURI_FN SURI_DETAIL_INLINE Vec<N> operator()(Index position) const {
        Vec<N> index;
        SURI_DETAIL_UNROLL_AXES
        for (int axis = N - 1; axis > 0; --axis) {
            Index const slower = divisors_[axis - 1].quotientOf(position);
            index[axis] = position - slower * extent_[axis];
            position = slower;
        }
        index[0] = position;
        return index;
    }

private:
    Vec<N> extent_;
    Divisor divisors_[N > 1 ? N - 1 : 1];
};

// The other sequences also have the `extent()` that they are laid out in, and `at(index)` for an index of that.

/// The elements of any View or StridedView.
template <class TView>
class Flattened {
public:
    using Element = typename TView::Element;
    static constexpr int rank = TView::rank;

    SURI_FN explicit Flattened(TView const& view) : view_{view}, indexOf_{view.extent()} {}

    SURI_FN SURI_DETAIL_INLINE TView const& view() const { return view_; }
    SURI_FN SURI_DETAIL_INLINE Vec<rank> extent() const { return view_.extent(); }
    SURI_FN SURI_DETAIL_INLINE Index size() const { return view_.size(); }
    SURI_FN SURI_DETAIL_INLINE Element& at(Vec<rank> const& index) const { return view_[index]; }
    SURI_FN SURI_DETAIL_INLINE Element& operator[](Index position) const { return at(indexOf_(position)); }

private:
    TView view_;
    Delinearizer<rank> indexOf_;
};

/// The result of `suri::indices`. `Item` is Index or a Vec.
template <class Item>
class Indices {
public:
    using Element = Item const;
    static constexpr int rank = rankOf<Item>;

    SURI_FN Indices(Item const& origin, Item const& extent) : origin_{origin}, indexOf_{extent} {}

    SURI_FN SURI_DETAIL_INLINE Vec<rank> extent() const { return indexOf_.extent(); }
    SURI_FN SURI_DETAIL_INLINE Index size() const { return extent().product(); }
    SURI_FN SURI_DETAIL_INLINE Item at(Vec<rank> const& index) const { return origin_ + index; }
    SURI_FN SURI_DETAIL_INLINE Item operator[](Index position) const { return at(indexOf_(position)); }

private:
    Vec<rank> origin_;
    Delinearizer<rank> indexOf_;
};

template <class T>
inline constexpr bool isIndices = false;
template <class Item>
inline constexpr bool isIndices<Indices<Item>> = true;

template <class T>
SURI_FN SURI_DETAIL_INLINE View<T> sequenceOf(View<T> const& view) {
    return view;
}

template <class T, int N>
    requires(N > 1)
SURI_FN SURI_DETAIL_INLINE auto sequenceOf(View<T, N> const& view) {
    return Flattened<View<T, N>>{view};
}

template <class T, int N>
SURI_FN SURI_DETAIL_INLINE auto sequenceOf(StridedView<T, N> const& view) {
    return Flattened<StridedView<T, N>>{view};
}

template <class Item>
SURI_FN SURI_DETAIL_INLINE Indices<Item> sequenceOf(Indices<Item> const& indices) {
    return indices;
}

template <class Sequence>
using ValueIn = RemoveCvref<typename Sequence::Element>;

/// What a pointer is to a View, for another sequence.
template <class Sequence>
struct Cursor {
    SURI_FN SURI_DETAIL_INLINE Cursor operator+(Index steps) const { return {sequence, position + steps}; }
    SURI_FN SURI_DETAIL_INLINE decltype(auto) operator[](Index steps) const { return sequence[position + steps]; }

    Sequence const& sequence;
    Index position;
};

template <class Sequence>
SURI_FN SURI_DETAIL_INLINE auto cursorAt(Sequence const& sequence, Index position) {
    if constexpr (isView<Sequence>)
        return sequence.data() + position;
    else
        return Cursor<Sequence>{sequence, position};
}

/// One of two sequences.
template <class First, class Second>
struct OneOfTwo {
    using Element = typename First::Element;

    SURI_FN SURI_DETAIL_INLINE Element& operator[](Index i) const { return isSecond ? second[i] : first[i]; }

    First const& first;
    Second const& second;
    bool isSecond;
};

template <class First, class Second>
SURI_FN SURI_DETAIL_INLINE auto oneOf(First const& first, Second const& second, bool isSecond) {
    if constexpr (isView<First> && isSame<First, Second>)
        return First{isSecond ? second.data() : first.data(), first.size()};
    else if constexpr (isSame<First, Second> && sizeof(First) <= sizeof(void*)) // NOLINT(bugprone-sizeof-expression)
        return isSecond ? First{second} : First{first};
    else
        return OneOfTwo<First, Second>{first, second, isSecond};
}

} // namespace detail

/// An input for algorithms whose elements are the indices of an extent or a Box: each an Index or a Vec.
template <detail::IndexSpace TExtent>
SURI_FN detail::Indices<detail::IndexIn<TExtent>> indices(TExtent const& extent) {
    return {detail::originOf(extent), detail::extentOf(extent)};
}

} // namespace suri
