// Typed dynamic shared memory: what a kernel asks for, and what it gets.
#pragma once

#include <suri/core/view.hpp>

namespace suri {
namespace detail {

inline constexpr int maxSharedArrays = 8;

/// How many elements of each type a launch needs.
template <class... Ts>
struct Arrays {
    Index counts[sizeof...(Ts) + 1];
};

/// The views of `acc.dynamicShared()`, one for each type. A structured binding takes them apart.
template <class... Ts>
struct SharedViews {
    static_assert(sizeof...(Ts) <= maxSharedArrays, "suri::arrays takes at most 8 types");
};

// Plain members, since binding a tuple-like type would need a standard header.
// clang-format off
template <class A>
struct SharedViews<A> { View<A> a; };
template <class A, class B>
struct SharedViews<A, B> { View<A> a; View<B> b; };
template <class A, class B, class C>
struct SharedViews<A, B, C> { View<A> a; View<B> b; View<C> c; };
template <class A, class B, class C, class D>
struct SharedViews<A, B, C, D> { View<A> a; View<B> b; View<C> c; View<D> d; };
template <class A, class B, class C, class D, class E>
struct SharedViews<A, B, C, D, E> { View<A> a; View<B> b; View<C> c; View<D> d; View<E> e; };
template <class A, class B, class C, class D, class E, class F>
struct SharedViews<A, B, C, D, E, F> { View<A> a; View<B> b; View<C> c; View<D> d; View<E> e; View<F> f; };
template <class A, class B, class C, class D, class E, class F, class G>
struct SharedViews<A, B, C, D, E, F, G> {
    View<A> a; View<B> b; View<C> c; View<D> d; View<E> e; View<F> f; View<G> g;
};
template <class A, class B, class C, class D, class E, class F, class G, class H>
struct SharedViews<A, B, C, D, E, F, G, H> {
    View<A> a; View<B> b; View<C> c; View<D> d; View<E> e; View<F> f; View<G> g; View<H> h;
};
// clang-format on

/// Where one array lies in a block's dynamic shared memory.
struct Placement {
    unsigned offset;
    unsigned count;
};

/// The places of a launch's arrays. The host works them out and the kernel receives them.
template <class TArrays>
struct Placements {
    static constexpr int count = 0;
    static constexpr Index alignment = 1;
};

template <class First, class... Rest>
struct Placements<Arrays<First, Rest...>> {
    static constexpr int count = 1 + sizeof...(Rest);
    static constexpr Index alignment = alignof(First) > Placements<Arrays<Rest...>>::alignment
                                           ? alignof(First)
                                           : Placements<Arrays<Rest...>>::alignment;

    SURI_FN constexpr Index bytesOf(int i) const {
        constexpr Index sizes[] = {sizeof(First), sizeof(Rest)...};
        return places[i].count * sizes[i];
    }

    /// `addressOf(i)` gives the start of array i.
    template <class AddressOf>
    SURI_FN SURI_DETAIL_INLINE SharedViews<First, Rest...> views(AddressOf const& addressOf) const {
        [[maybe_unused]] int i = 0;
        if constexpr (count <= maxSharedArrays)
            return {next<First>(addressOf, i), next<Rest>(addressOf, i)...};
        else
            return {};
    }

    template <class T, class AddressOf>
    SURI_FN SURI_DETAIL_INLINE View<T> next(AddressOf const& addressOf, int& i) const {
        View<T> const view{static_cast<T*>(addressOf(i)), places[i].count};
        ++i;
        return view;
    }

    Placement places[1 + sizeof...(Rest)];
};

} // namespace detail

/// The result of a kernel's `dynamicShared`: an array of each type, with as many elements as its count says.
template <detail::TriviallyCopyable... Ts, class... Counts>
SURI_FN constexpr detail::Arrays<Ts...> arrays(Counts... counts) {
    static_assert(sizeof...(Ts) == sizeof...(Counts), "suri::arrays takes one count for each type");
    return {{static_cast<Index>(counts)...}};
}

} // namespace suri
