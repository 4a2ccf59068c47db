// The algorithms that give positions.
#pragma once

#include <suri/algorithm/order.hpp>
#include <suri/algorithm/reduce_sequence.hpp>

namespace suri {
namespace detail {

struct LowerBound {
    using HasOneEntryPoint = void;

    template <class Sorted, class Values, class Out, class Less>
    SURI_FN void operator()(auto const& acc, Sorted const& sorted, Values const& values, Out const& out,
                            Less const& less) const {
        for (Index const i : acc.grid.each(values.size())) {
            ValueIn<Values> const value = values[i];
            Index first = 0;
            for (Index count = sorted.size(); count > 0; count >>= 1)
                if (Index const half = count >> 1; less(sorted[first + half], value))
                    first += count - half;
            out[i] = static_cast<ValueIn<Out>>(first);
        }
    }
};

template <class T>
struct Candidate {
    T value;
    Index position;
};

/// A sequence's elements, each with its position.
template <class Sequence>
struct Enumerated {
    using Element = Candidate<ValueIn<Sequence>> const;
    static constexpr int rank = 1;

    SURI_FN SURI_DETAIL_INLINE Vec<1> extent() const { return size(); }
    SURI_FN SURI_DETAIL_INLINE Index size() const { return sequence.size(); }
    SURI_FN SURI_DETAIL_INLINE auto at(Vec<1> const& index) const { return Element{sequence[index[0]], index[0]}; }

    Sequence sequence;
};

/// Takes the first of the least, or with `greatest` of the greatest. Unless an order is given, a NaN wins.
template <bool greatest, class Less>
struct Extreme {
    using Commutative = void;

    template <class T>
    SURI_FN SURI_DETAIL_INLINE Candidate<T> operator()(Candidate<T> const& a, Candidate<T> const& b) const {
        bool const second = b.position < a.position ? !beats(a.value, b.value) : beats(b.value, a.value);
        return second ? Candidate<T>(b) : Candidate<T>(a);
    }

    template <class T>
    SURI_FN SURI_DETAIL_INLINE bool beats(T const& a, T const& b) const {
        if constexpr (isSame<Less, Ascending> && !greatest)
            return !detail::isNan(b) && (detail::isNan(a) || a < b);
        else
            return greatest ? less(b, a) : less(a, b);
    }

    Less less;
};

struct PositionOfBest {
    template <class T>
    SURI_FN SURI_DETAIL_INLINE Index operator()(Maybe<T> const& best, auto const&) const {
        return best.present ? (*best).position : 0;
    }
};

template <bool greatest, class Apis, class TApi, class In, class Less, class Out>
void findExtreme(Queue<TApi> const& queue, In& in, Less const& less, Out& out) {
    constexpr char const* name = greatest ? "suri::maxElement" : "suri::minElement";
    auto const from = detail::input(name, in);
    auto const to = detail::indexIn(name, out);
    detail::requireApart(name, to, from);
    detail::requireComparison<Compares<Less, ElementIn<In>>>();
    if constexpr (Compares<Less, ElementIn<In>>)
        detail::withKernelTypes<Apis>(
            name, queue,
            [&less, &to]<class Items>(auto const& typed, auto policy, Items const& items) {
                detail::launchSequenceReduce<Candidate<ElementIn<In>>>(
                    typed, policy, detail::likewiseOwned(items, Enumerated<ParameterOf<Items>>{items}),
                    Extreme<greatest, Less>{less}, Unchanged{}, PositionOfBest{}, to);
            },
            from);
}

} // namespace detail

/// Sets `out[i]` to the number of elements of `sorted` that come before `values[i]`, in the order of `sort`. `out` has
/// integers, and may be `values`.
template <class TApi, detail::Readable Sorted, detail::Readable Values, detail::Writable Out,
          class Less = detail::Ascending, class Apis = detail::LaunchApis<TApi, Sorted>>
void lowerBound(Queue<TApi> const& queue, Sorted&& sorted, Values&& values, Out&& out, Less const& less = {}) {
    constexpr char const* name = "suri::lowerBound";
    constexpr bool integers = detail::Integer<detail::ElementIn<Out>>;
    constexpr bool compares = detail::Compares<Less, detail::ElementIn<Sorted>, detail::ElementIn<Values>>;
    static_assert(integers, "suri::lowerBound writes positions, so its output must have integers");
    detail::requireComparison<compares>();
    detail::requireSameExtent(name, values, out);
    auto const within = detail::input(name, sorted);
    auto const from = detail::input(name, values);
    auto const to = detail::output(name, out);
    detail::requireApart(name, to, within);
    detail::requireApart<detail::InPlace::allowed>(name, to, from);
    if constexpr (integers && compares) {
        detail::requireFit<detail::ElementIn<Out>>(within.size(), "the last position that ", name, " may write");
        detail::withSequences(
            [&queue, &less, size = from.size()](auto const&... arrays) {
                queue.launch(suri::over(size).perThread(1), detail::LowerBound{}, arrays..., less);
            },
            within, from, to);
    }
}

/// Leaves the row-major position of the first least element in the one Index of `out`, or 0 if there is none. A NaN
/// wins, as it does `minimum`.
template <class TApi, detail::Readable In, detail::Writable Out, class Less = detail::Ascending,
          class Apis = detail::LaunchApis<TApi, In>>
void minElement(Queue<TApi> const& queue, In&& in, Out&& out, Less const& less = {}) {
    detail::findExtreme<false, Apis>(queue, in, less, out);
}

/// The same, which waits and returns the position.
template <class TApi, detail::Readable In, class Less = detail::Ascending, class Apis = detail::LaunchApis<TApi, In>>
    requires(!detail::Viewable<Less>)
Index minElement(Queue<TApi> const& queue, In&& in, Less const& less = {}) {
    return detail::awaitResult<Index>(
        queue, [&queue, &in, &less](auto& out) { detail::findExtreme<false, Apis>(queue, in, less, out); });
}

/// As `minElement`, for the first greatest.
template <class TApi, detail::Readable In, detail::Writable Out, class Less = detail::Ascending,
          class Apis = detail::LaunchApis<TApi, In>>
void maxElement(Queue<TApi> const& queue, In&& in, Out&& out, Less const& less = {}) {
    detail::findExtreme<true, Apis>(queue, in, less, out);
}

template <class TApi, detail::Readable In, class Less = detail::Ascending, class Apis = detail::LaunchApis<TApi, In>>
    requires(!detail::Viewable<Less>)
Index maxElement(Queue<TApi> const& queue, In&& in, Less const& less = {}) {
    return detail::awaitResult<Index>(
        queue, [&queue, &in, &less](auto& out) { detail::findExtreme<true, Apis>(queue, in, less, out); });
}

} // namespace suri
