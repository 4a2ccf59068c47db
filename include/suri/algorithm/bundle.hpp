// How the algorithms move several elements in one access.
#pragma once

#include <suri/algorithm/maybe.hpp>
#include <suri/algorithm/sequence.hpp>
#include <suri/kernel/operations.hpp>

namespace suri::detail {

SURI_FN constexpr int powerOfTwoIn(int number) {
    int power = 1;
    while (2 * power <= number)
        power *= 2;
    return power;
}

/// How many packs of the largest type make `bytes`; at least one.
template <int bytes, class... Ts>
inline constexpr int packsIn = suri::max(bytes / packWidth<Ts...> / largestSize<Ts...>, 1);

template <int width, class T>
SURI_FN SURI_DETAIL_INLINE bool packsAlign(T const* first) {
    return width == 1 || reinterpret_cast<unsigned long>(first) % (width * sizeof(T)) == 0;
}

/// How many elements from `first` on come before the first aligned pack, if there is one.
template <int width, class T>
SURI_FN Index elementsBeforePacks(T const* first) {
    return static_cast<Index>((0 - reinterpret_cast<unsigned long>(first)) % (width * sizeof(T)) / sizeof(T));
}

/// A Pack, or a single element of any size.
template <class T, int width>
struct Bundle {
    SURI_FN SURI_DETAIL_INLINE static Bundle& at(T* first) { return *reinterpret_cast<Bundle*>(first); }
    SURI_FN SURI_DETAIL_INLINE static Bundle const& at(T const* first) {
        return *reinterpret_cast<Bundle const*>(first);
    }
    SURI_FN SURI_DETAIL_INLINE T& operator[](int i) { return values[i]; }
    SURI_FN SURI_DETAIL_INLINE T const& operator[](int i) const { return values[i]; }

    alignas(width == 1 ? alignof(T) : width * sizeof(T)) T values[width];
};

/// A wider one than 1 comes from a View, and is aligned.
template <int width, class Sequence>
SURI_FN SURI_DETAIL_INLINE Bundle<ValueIn<Sequence>, width> loadBundle(Sequence const& sequence, Index first) {
    if constexpr (width > 1)
        return Bundle<ValueIn<Sequence>, width>::at(sequence.data() + first);
    else
        return {{sequence[first]}};
}

/// Loads a thread's bundles, which lie `stride` elements apart from `first` on.
template <int width, class T, unsigned long rows>
SURI_FN SURI_DETAIL_INLINE void loadRows(Uninitialized<Bundle<T, width>> (&loaded)[rows], T const* first, int stride,
                                         bool aligned) {
    if (aligned) {
        SURI_UNROLL
        for (int row = 0; row < static_cast<int>(rows); ++row)
            loaded[row].set(Bundle<T, width>::at(first + row * stride));
    } else {
        SURI_UNROLL
        for (int row = 0; row < static_cast<int>(rows); ++row)
            for (int k = 0; k < width; ++k)
                detail::assign(loaded[row].get()[k], first[row * stride + k]);
    }
}

} // namespace suri::detail
