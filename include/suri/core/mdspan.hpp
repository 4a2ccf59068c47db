#pragma once

#include <suri/core/view.hpp>

namespace suri {
namespace detail {

/// Negative for `dynamic_extent`, which the libcu++ of CUDA 12.6 narrows to the index type.
template <class Extents, int axis, auto given = Extents::static_extent(axis)>
inline constexpr Index staticExtent =
    given == static_cast<decltype(given)>(static_cast<typename Extents::index_type>(-1)) ? -1
                                                                                         : static_cast<Index>(given);

/// An `extents` object with the figures of `extent`, which its static ones must equal.
SURI_DETAIL_EITHER_SIDE
template <class Extents, int N, class... Earlier>
SURI_FN constexpr Extents toExtents(Vec<N> const& extent, Earlier... earlier) {
    constexpr int axis = sizeof...(Earlier);
    if constexpr (axis == N) {
        return Extents{earlier...};
    } else {
        constexpr Index fixed = staticExtent<Extents, axis>;
        SURI_DETAIL_REQUIRE(Extents, fixed < 0 || fixed == extent[axis], "the view has the mdspan's static extents",
                            "a view of ", extent, " cannot be an mdspan with the static extent ", fixed, " on axis ",
                            axis);
        return detail::toExtents<Extents>(extent, earlier..., static_cast<typename Extents::index_type>(extent[axis]));
    }
}

/// Whether a `Narrow` holds each extent and stride of the view, and the length of the memory that it spans.
template <class Narrow, class T, int N>
SURI_FN constexpr bool indexableBy(View<T, N> const& view) {
    auto const fits = [](Index value) { return value >= 0 && static_cast<Index>(static_cast<Narrow>(value)) == value; };
    Index span = 1;
    for (int axis = 0; axis < N; ++axis) {
        if (!fits(view.extent(axis)) || !fits(view.strides()[axis]))
            return false;
        span += (view.extent(axis) - 1) * view.strides()[axis];
    }
    return view.empty() || fits(span);
}

/// With the view's strides if the layout takes any, as `layout_stride` does.
SURI_DETAIL_EITHER_SIDE
template <class Mapping, class Extents, int N>
SURI_FN constexpr Mapping toMapping(Extents const& extents, [[maybe_unused]] Vec<N> const& strides) {
    if constexpr (requires(Mapping const& mapping) { Mapping{extents, mapping.strides()}; }) {
        RemoveCvref<decltype(detail::lvalue<Mapping const>().strides())> array{};
        for (int axis = 0; axis < N; ++axis) // Those of an empty view may be 0, which no layout takes.
            array[axis] = static_cast<typename Extents::index_type>(strides[axis] > 0 ? strides[axis] : 1);
        return Mapping{extents, array};
    } else {
        return Mapping{extents};
    }
}

} // namespace detail

/// The same elements as an `Mdspan`, which is a `std::mdspan` or is shaped like one. In every build it fails as
/// SURI_ASSERT does unless that type's static extents, index type and layout can describe the view.
SURI_DETAIL_EITHER_SIDE
template <detail::MdspanLike Mdspan, class T, int N>
    requires(detail::mdspanRank<Mdspan> == N && detail::SameOrMoreConst<T, detail::MdspanElement<Mdspan>>)
SURI_FN constexpr Mdspan toMdspan(View<T, N> const& view) {
    using Extents = typename Mdspan::extents_type;
    SURI_DETAIL_REQUIRE(T, detail::indexableBy<typename Extents::index_type>(view),
                        "the mdspan's index type holds the view's size", "a view of ", view.extent(),
                        " with the strides ", view.strides(), " exceeds the mdspan's index type");
    Mdspan const array{view.data(), detail::toMapping<typename Mdspan::mapping_type>(
                                        detail::toExtents<Extents>(view.extent()), view.strides())};
    bool alike = detail::mdspanData(array) == view.data();
    for (int axis = 0; axis < N; ++axis)
        alike = alike && (view.extent(axis) == 1 || static_cast<Index>(array.stride(axis)) == view.strides()[axis]);
    SURI_DETAIL_REQUIRE(T, alike || view.empty(), "the mdspan's layout has the view's strides",
                        "the mdspan's layout cannot have the view's strides ", view.strides(), ": use layout_stride");
    return array;
}

} // namespace suri
