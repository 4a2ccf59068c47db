// An operator takes no default argument. So that SURI_CHECKED can name the user's line, an index becomes a type whose
// constructor does.
#pragma once

#include <suri/core/assert.hpp>
#include <suri/core/vec.hpp>

namespace suri::detail {

template <class T>
concept Coordinate = Subscript<T> || isSame<T, Vec<1>>;

/// The first of the indices of `view(i, j)` or `view[{i, j}]`.
struct LocatedCoordinate {
    template <Coordinate T>
    SURI_FN constexpr LocatedCoordinate(T given, SourceLine at = {}) : value{static_cast<Index>(given)}, where{at} {}

    Index value;
    SourceLine where;
};

template <int N>
struct LocatedIndex {
    SURI_FN constexpr LocatedIndex(Vec<N> const& given = {}, SourceLine at = {}) : value{given}, where{at} {}

    template <Subscript T>
        requires(N == 1)
    SURI_FN constexpr LocatedIndex(T given, SourceLine at = {}) : value{given}, where{at} {}

    template <Subscript... Rest>
        requires(N > 1 && sizeof...(Rest) == N - 1)
    SURI_FN constexpr LocatedIndex(LocatedCoordinate first, Rest... rest)
        : value{first.value, rest...}, where{first.where} {}

    Vec<N> value;
    SourceLine where;
};

/// What `View::operator[]` takes, for an access that is to count as made at `where`.
template <int N>
SURI_FN constexpr auto indexAt(Vec<N> const& index, [[maybe_unused]] SourceLine where) {
#if defined(SURI_CHECKED)
    return LocatedIndex<N>{index, where};
#else
    return index;
#endif
}

} // namespace suri::detail
