#pragma once

#include <suri/core/box.hpp>
#include <suri/core/foreign_array.hpp>
#include <suri/core/located_index.hpp>

namespace suri {

template <class T, int N = 1>
class View;

namespace detail {

template <class From, class To>
concept SameOrMoreConst = isSame<From, To> || isSame<From const, To>;

template <class T>
inline constexpr bool isView = false;

template <class T, int N>
inline constexpr bool isView<View<T, N>> = true;

template <class T, int N>
SURI_FN void bindsToView(View<T, N> const&);

template <class T>
concept AnyView = requires(T const& value) { detail::bindsToView(value); };

/// Elements side by side in memory, as in a `std::vector`, `std::array` or `std::span`.
template <class Range>
concept Contiguous = !AnyView<RemoveCvref<Range>> && SideBySide<Range>;

/// Strides in elements. The last is always 1 and is not stored, so a 1-D view is a pointer and a size.
template <int N>
class Strides {
public:
    constexpr Strides() = default;
    SURI_FN constexpr explicit Strides(Vec<N> const& strides) : leading_{detail::leadingAxes<N - 1>(strides)} {}
    SURI_FN constexpr Index strideOf(int axis) const { return axis == N - 1 ? 1 : leading_[axis]; }

private:
    Vec<N - 1> leading_;
};

template <>
class Strides<1> {
public:
    constexpr Strides() = default;
    SURI_FN constexpr explicit Strides(Vec<1> const&) {}
    SURI_FN static constexpr Index strideOf(int) { return 1; }
};

template <int N>
SURI_FN constexpr Vec<N> denseStrides(Vec<N> const& extent) {
    Vec<N> result = Vec<N>::all(1);
    SURI_DETAIL_UNROLL_AXES
    for (int axis = N - 2; axis >= 0; --axis)
        result[axis] = result[axis + 1] * extent[axis + 1];
    return result;
}

template <int N>
SURI_FN constexpr bool liesWithin(Vec<N> const& offset, Vec<N> const& extent, Vec<N> const& whole) {
    SURI_DETAIL_UNROLL_AXES
    for (int axis = 0; axis < N; ++axis)
        if (offset[axis] < 0 || extent[axis] < 0 || extent[axis] > whole[axis] ||
            offset[axis] > whole[axis] - extent[axis])
            return false;
    return true;
}

template <int N>
SURI_FN constexpr bool isWithin(Vec<N> const& index, Vec<N> const& extent) {
    // Without branches, so that a GPU predicates what depends on it. A negative index is large when unsigned.
    bool result = true;
    SURI_DETAIL_UNROLL_AXES
    for (int axis = 0; axis < N; ++axis)
        result &= static_cast<unsigned long>(index[axis]) < static_cast<unsigned long>(extent[axis]);
    return result;
}

// The checks of SURI_CHECKED, for a view of T.

template <class T, int N>
SURI_FN constexpr void checkIndex([[maybe_unused]] LocatedIndex<N> const& index,
                                  [[maybe_unused]] Vec<N> const& extent) {
    SURI_DETAIL_CHECK(index.where, detail::isWithin(index.value, extent), "the index is within the view", "the index ",
                      index.value, " is outside the extent ", extent);
}

template <class T, int N>
SURI_FN constexpr void checkSubview([[maybe_unused]] Vec<N> const& offset, [[maybe_unused]] Vec<N> const& extent,
                                    [[maybe_unused]] Vec<N> const& whole, [[maybe_unused]] SourceLine where) {
    SURI_DETAIL_CHECK(where, detail::liesWithin(offset, extent, whole), "the subview is within the view",
                      "a subview of ", extent, " at ", offset, " does not lie within the extent ", whole);
}

} // namespace detail

/// An N-dimensional array that someone else owns, row-major with a contiguous last axis. Pass it by value.
/// With SURI_CHECKED defined for the whole program, an access out of bounds fails as SURI_ASSERT does.
template <class T, int N>
class View : detail::Strides<N> {
public:
    using Element = T;
    static constexpr int rank = N;

    constexpr View() = default;

    /// Densely packed elements. Nothing checks that the memory is there, or whose it is.
    SURI_FN constexpr explicit View(T* data, Vec<N> const& extent)
        : View{detail::Strides<N>{detail::denseStrides(extent)}, data, extent} {}

    /// `strides` counts elements. In every build it fails as SURI_ASSERT does unless their last axis is 1.
    SURI_FN constexpr explicit View(T* data, Vec<N> const& extent, Vec<N> const& strides)
        : View{detail::Strides<N>{strides}, data, extent} {
        SURI_DETAIL_REQUIRE(T, strides[N - 1] == 1, "the last axis of a view is contiguous", "the strides ", strides,
                            " must end in 1, since a View's last axis is contiguous");
    }

    /// The elements of a contiguous range. A temporary one must own nothing, like `std::span`.
    SURI_DETAIL_EITHER_SIDE
    template <detail::Contiguous Range>
        requires(N == 1 && detail::Lasting<Range> && detail::SameOrMoreConst<detail::ElementOf<Range>, T>)
    SURI_FN constexpr explicit View(Range&& range) : data_{range.data()}, extent_{range.size()} {
        SURI_DETAIL_REQUIRE(T, detail::hasNoGaps(range), "the range is contiguous",
                            "a range with gaps between its elements cannot be a View");
    }

    template <detail::SameOrMoreConst<T> Other, decltype(sizeof 0) length>
        requires(N == 1)
    SURI_FN constexpr explicit View(Other (&array)[length]) : data_{array}, extent_{length} {}

    /// The elements of anything shaped like `std::mdspan`. In every build it fails as SURI_ASSERT does unless the
    /// last axis is contiguous.
    template <detail::MdspanLike Mdspan>
        requires(detail::mdspanRank<Mdspan> == N && detail::SameOrMoreConst<detail::MdspanElement<Mdspan>, T>)
    SURI_FN constexpr explicit View(Mdspan const& array)
        : View{detail::Strides<N>{detail::mdspanStrides(array)}, detail::mdspanData(array),
               detail::mdspanExtent(array)} {}

    template <detail::SameOrMoreConst<T> Other>
    SURI_FN constexpr View(View<Other, N> const& other)
        : View{detail::Strides<N>{other.strides()}, other.data(), other.extent()} {}

    SURI_FN constexpr T* data() const { return data_; }
    SURI_FN constexpr Vec<N> extent() const { return extent_; }
    SURI_FN constexpr Index extent(int axis) const { return extent_[axis]; }
    SURI_FN constexpr Index size() const { return extent_.product(); }
    SURI_FN constexpr bool empty() const { return size() == 0; }

    /// How many elements apart neighbours are, on each axis.
    SURI_FN constexpr Vec<N> strides() const {
        Vec<N> result;
        SURI_DETAIL_UNROLL_AXES
        for (int axis = 0; axis < N; ++axis)
            result[axis] = this->strideOf(axis);
        return result;
    }

    SURI_FN constexpr bool contains(Vec<N> const& index) const { return detail::isWithin(index, extent_); }

#if defined(SURI_CHECKED)
    SURI_FN constexpr T& operator[](detail::LocatedIndex<N> const& index) const {
        detail::checkIndex<T>(index, extent_);
        return data_[offsetOf(index.value)];
    }

    template <detail::Coordinate... Rest>
        requires(sizeof...(Rest) == N - 1)
    SURI_FN constexpr T& operator()(detail::LocatedCoordinate first, Rest... rest) const {
        return (*this)[detail::indexAt(Vec<N>{first.value, static_cast<Index>(rest)...}, first.where)];
    }
#else
    SURI_FN constexpr T& operator[](Vec<N> const& index) const { return data_[offsetOf(index)]; }

    template <detail::Coordinate... Indices>
        requires(sizeof...(Indices) == N)
    SURI_FN constexpr T& operator()(Indices... indices) const {
        return (*this)[Vec<N>{static_cast<Index>(indices)...}];
    }
#endif

    /// The box of `extent` elements that starts at `offset`.
    SURI_FN constexpr View subview(Vec<N> const& offset, Vec<N> const& extent, detail::SourceLine where = {}) const {
        detail::checkSubview<T>(offset, extent, extent_, where);
        return View{detail::Strides<N>{strides()}, data_ + offsetOf(offset), extent};
    }

    SURI_FN constexpr View subview(Box<N> const& box, detail::SourceLine where = {}) const {
        return subview(box.begin, box.extent(), where);
    }

    SURI_FN constexpr T* begin() const
        requires(N == 1)
    {
        return data_;
    }

    SURI_FN constexpr T* end() const
        requires(N == 1)
    {
        return data_ + size();
    }

private:
    SURI_FN constexpr View(detail::Strides<N> const& strides, T* data, Vec<N> const& extent)
        : detail::Strides<N>{strides}, data_{data}, extent_{extent} {}

    SURI_FN constexpr Index offsetOf(Vec<N> const& index) const {
        Index result = 0;
        SURI_DETAIL_UNROLL_AXES
        for (int axis = 0; axis < N; ++axis)
            result += index[axis] * this->strideOf(axis);
        return result;
    }

    T* data_ = nullptr;
    Vec<N> extent_;
};

template <class T, detail::Extent Extent>
SURI_DETAIL_GUIDE View(T*, Extent) -> View<T, detail::rankOf<Extent>>;

template <class T, int N>
SURI_DETAIL_GUIDE View(T*, Vec<N>, Vec<N>) -> View<T, N>;

template <detail::Contiguous Range>
SURI_DETAIL_GUIDE View(Range&&) -> View<detail::ElementOf<Range>>;

template <class T, decltype(sizeof 0) length>
SURI_DETAIL_GUIDE View(T (&)[length]) -> View<T>;

template <detail::MdspanLike Mdspan>
SURI_DETAIL_GUIDE View(Mdspan const&) -> View<detail::MdspanElement<Mdspan>, detail::mdspanRank<Mdspan>>;

} // namespace suri
