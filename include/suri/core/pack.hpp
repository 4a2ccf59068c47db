#pragma once

#include <suri/core/view.hpp>

namespace suri {
namespace detail {

template <class... Ts>
inline constexpr int largestSize = [] {
    unsigned long result = 1;
    ((result = sizeof(Ts) > result ? sizeof(Ts) : result), ...);
    return static_cast<int>(result);
}();

/// How many elements of each of these types move in one access, so that the largest pack has 16 bytes.
template <class... Ts>
inline constexpr int packWidth = ((16 % sizeof(Ts) == 0) && ...) ? 16 / largestSize<Ts...> : 1;

/// The largest power of two that divides `bytes`, but at most 16.
SURI_FN constexpr unsigned long packAlignment(unsigned long bytes) {
    return (bytes | 16) & (0 - (bytes | 16));
}

} // namespace detail

/// N neighbouring elements that move in one access, and that `plus`, `minimum` and `maximum` combine one by one. The
/// default N makes it 16 bytes, the widest access that GPUs have.
template <detail::TriviallyCopyable T, int N = static_cast<int>(16 / sizeof(T))>
struct alignas(detail::packAlignment(sizeof(T) * static_cast<unsigned>(N))) Pack {
    SURI_FN static constexpr int size() { return N; }
    SURI_FN constexpr T& operator[](Index i) { return values[i]; }
    SURI_FN constexpr T const& operator[](Index i) const { return values[i]; }

    /// Between 16-bit floats and `float`, element by element.
    template <class Other>
        requires((detail::Float16<T> && detail::isSame<Other, float>) ||
                 (detail::Float16<Other> && detail::isSame<T, float>))
    SURI_FN constexpr operator Pack<Other, N>() const {
        Pack<Other, N> result{};
        SURI_UNROLL
        for (int i = 0; i < N; ++i)
            result[i] = values[i];
        return result;
    }

    T values[static_cast<unsigned>(N)];
};

namespace detail {

/// Writes a Pack, or another aligned array of T, in one access.
template <class T, class TPack>
SURI_FN SURI_DETAIL_INLINE void storePack(TPack& target, TPack const& pack) {
    if constexpr (sizeof(T) < 4 && sizeof(TPack) >= 4 && sizeof(TPack) == alignof(TPack) &&
                  requires { Intrinsics<T>::storeAsWords(target, pack); })
        Intrinsics<T>::storeAsWords(target, pack);
    else
        detail::assign(target, pack);
}

template <class TPack, class T, int rank>
SURI_FN SURI_DETAIL_INLINE TPack& packAt(View<T, rank> const& view, Vec<rank> const& first, SourceLine where) {
    static_assert((sizeof(TPack) & (sizeof(TPack) - 1)) == 0,
                  "the size of a Pack must be a power of two to be loaded or stored");
    SURI_DETAIL_CHECK(where, first[rank - 1] + TPack::size() <= view.extent(rank - 1), "the pack is within the view",
                      "a pack of ", Index{TPack::size()}, " at ", first, " does not lie within the extent ",
                      view.extent());
    auto* pack = reinterpret_cast<TPack*>(&view[detail::indexAt(first, where)]);
    Intrinsics<T>::expectAligned(pack, alignof(TPack), where);
    return *pack;
}

} // namespace detail

/// `view[first]` and the N - 1 elements after it. Their address must be a multiple of the pack's size (at most 16),
/// as it is in any buffer when `first` is a multiple of N; otherwise the kernel faults.
template <int N, class T, int rank>
SURI_FN SURI_DETAIL_INLINE Pack<detail::RemoveCvref<T>, N>
load(View<T, rank> const& view, detail::TypeIdentity<Vec<rank>> first, detail::SourceLine where = {}) {
    return detail::packAt<Pack<detail::RemoveCvref<T>, N> const>(view, first, where);
}

/// Writes `pack` to `view[first]` and on, under the same rule of alignment as `load`.
template <class T, int rank, int N>
SURI_FN SURI_DETAIL_INLINE void store(View<T, rank> const& view, detail::TypeIdentity<Vec<rank>> first, Pack<T, N> pack,
                                      detail::SourceLine where = {}) {
    detail::storePack<T>(detail::packAt<Pack<T, N>>(view, first, where), pack);
}

/// The same, which rounds to 16 bits.
template <detail::Float16 T, int rank, int N>
SURI_FN SURI_DETAIL_INLINE void store(View<T, rank> const& view, detail::TypeIdentity<Vec<rank>> first,
                                      Pack<float, N> pack, detail::SourceLine where = {}) {
    Pack<T, N> const rounded = pack;
    suri::store(view, first, rounded, where);
}

} // namespace suri
