// Lets a structured binding take apart a Vec of more than three axes. Those of fewer have plain members.
#pragma once

#include <suri/core/vec.hpp>

#if defined(SURI_DETAIL_GPU_RTC)
namespace std { // NOLINT(cert-dcl58-cpp): these compilers have no standard headers.
template <class>
struct tuple_size;
template <decltype(sizeof 0), class>
struct tuple_element;
} // namespace std
#else
#include <utility>
#endif

namespace std {

template <int N>
    requires(N > 3)
struct tuple_size<suri::Vec<N>> {
    static constexpr decltype(sizeof 0) value = N;
};

template <decltype(sizeof 0) axis, int N>
struct tuple_element<axis, suri::Vec<N>> {
    using type = suri::Index;
};

#if defined(SURI_DETAIL_GPU_RTC)
template <int N>
    requires(N > 3)
struct tuple_size<suri::Vec<N> const> : tuple_size<suri::Vec<N>> {};

template <decltype(sizeof 0) axis, int N>
struct tuple_element<axis, suri::Vec<N> const> {
    using type = suri::Index const;
};
#endif

} // namespace std
