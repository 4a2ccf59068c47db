// Other libraries' arrays, known by their shape, since device code includes no standard header.
#pragma once

#include <suri/core/assert.hpp>
#include <suri/core/vec.hpp>

namespace suri::detail {

template <class Pointer>
struct Pointee;
template <class T>
struct Pointee<T*> : Identity<T> {};

/// For unevaluated operands only.
template <class T>
SURI_FN T& lvalue();

template <class Range>
using ElementOf = typename Pointee<decltype(detail::lvalue<Range>().data())>::Type;

template <class Range>
concept SideBySide = requires(Range& range) {
    typename ElementOf<Range>;
    range.size();
    requires isSame<decltype(*range.begin()), ElementOf<Range>&>; // Not rows of them.
};

/// False for a range with a stride, such as a row of a column-major matrix.
SURI_DETAIL_EITHER_SIDE
template <class Range>
SURI_FN constexpr bool hasNoGaps(Range& range) {
    if constexpr (requires { range.begin()[1]; })
        return range.size() < 2 || __builtin_addressof(range.begin()[1]) == range.data() + 1;
    else
        return true;
}

/// A range whose elements outlive it, as those of `std::span` do. An owner has a destructor, passes its const on to
/// its elements, or is an aggregate like `std::array<T const, N>`.
template <class Range>
concept Borrowing =
    TriviallyCopyable<Range> && !__is_aggregate(Range) && isSame<ElementOf<Range>, ElementOf<Range const>>;

/// What a forwarding reference deduces for a named range, or for a temporary one that owns nothing.
template <class Range>
concept Lasting = isSame<Range, Range&> || Borrowing<RemoveCvref<Range>>;

template <class Mdspan>
using MdspanElement = typename Pointee<RemoveCvref<decltype(detail::lvalue<Mdspan const>().data_handle())>>::Type;

template <class Mdspan>
inline constexpr int mdspanRank = static_cast<int>(Mdspan::rank());

/// False where an accessor gives something else than the element in memory, such as a scaled value or an atomic.
template <class Mdspan>
concept GivesElements =
    !requires { typename Mdspan::reference; } || isSame<typename Mdspan::reference, MdspanElement<Mdspan>&>;

/// Like a `std::mdspan` of one axis or more, with strides, over plain memory.
template <class Mdspan>
concept MdspanLike = requires(Mdspan const& array) {
    typename MdspanElement<Mdspan>;
    array.extent(Mdspan::rank() - 1);
    array.stride(Mdspan::rank() - 1);
    requires Mdspan::rank() >= 1;
} && GivesElements<Mdspan>;

SURI_DETAIL_EITHER_SIDE
template <class Mdspan>
SURI_FN constexpr auto mdspanExtent(Mdspan const& array) {
    Vec<mdspanRank<Mdspan>> extent;
    for (int axis = 0; axis < mdspanRank<Mdspan>; ++axis)
        extent[axis] = static_cast<Index>(array.extent(axis));
    return extent;
}

/// A last axis that is never stepped along counts as contiguous.
SURI_DETAIL_EITHER_SIDE
template <class Mdspan>
SURI_FN constexpr auto mdspanStrides(Mdspan const& array) {
    constexpr int last = mdspanRank<Mdspan> - 1;
    if constexpr (requires { array.is_strided(); })
        SURI_DETAIL_REQUIRE(Mdspan, array.is_strided(), "the mdspan's layout has strides",
                            "an mdspan whose layout has no strides cannot be a View");
    Vec<mdspanRank<Mdspan>> strides;
    for (int axis = 0; axis <= last; ++axis)
        strides[axis] = static_cast<Index>(array.stride(axis));
    Vec<mdspanRank<Mdspan>> const extent = detail::mdspanExtent(array);
    SURI_DETAIL_REQUIRE(Mdspan, strides[last] == 1 || extent[last] == 1 || extent.product() == 0,
                        "the mdspan's last axis is contiguous", "an mdspan with the strides ", strides,
                        " cannot be a View, whose last axis is contiguous");
    strides[last] = 1;
    return strides;
}

/// Where the first element lies. A user's layout may put it past the handle.
SURI_DETAIL_EITHER_SIDE
template <class Mdspan, class... Zeros>
SURI_FN constexpr MdspanElement<Mdspan>* mdspanData(Mdspan const& array, Zeros... zeros) {
    if constexpr (static_cast<int>(sizeof...(Zeros)) < mdspanRank<Mdspan>)
        return detail::mdspanData(array, zeros..., decltype(array.extent(0)){});
    else if constexpr (requires { array.mapping(); })
        return array.data_handle() + (detail::mdspanExtent(array).product() == 0 ? 0 : array.mapping()(zeros...));
    else
        return array.data_handle();
}

} // namespace suri::detail
