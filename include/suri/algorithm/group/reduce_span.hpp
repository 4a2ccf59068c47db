// A thread's or a warp's reduction of neighbouring elements, with several loads under way before the first is used.
#pragma once

#include <suri/algorithm/group/team.hpp>
#include <suri/algorithm/maybe.hpp>

namespace suri::detail {

struct Unchanged {
    template <class T>
    SURI_FN T operator()(T const& value) const {
        return value;
    }
};

/// Whether the operands may be swapped, so that lanes need not meet until the end.
template <class Op, class T>
concept AnyOrder = Commutes<Op, T> || (isSame<Op, Plus> && Real<T>) || requires { typename Op::Commutative; };

/// The same, where it does not matter which of two equal reals, or which NaN, wins a minimum or maximum.
template <class Op, class T>
concept NearlyAnyOrder = AnyOrder<Op, T> || Unobservable<Op, T>;

/// How many values of T a thread asks for at once.
template <class T>
inline constexpr int batchOf = sizeof(T) <= 8    ? 8
                               : sizeof(T) <= 16 ? 4
                               : sizeof(T) <= 64 ? 2
                                                 : 1;

/// Appends one batch: `valueAt(first)`, `valueAt(first + step)` and so on. Unless it is `whole` it stops before `end`.
template <int batch, bool whole, class T, class Op, class ValueAt>
SURI_FN SURI_DETAIL_INLINE void appendBatch(Maybe<T>& total, int first, int step, int end, Op const& op,
                                            ValueAt const& valueAt) {
    Uninitialized<T> values[batch];
    SURI_UNROLL
    for (int i = 0; i < batch; ++i)
        if (whole || i == 0 || i * step < end - first)
            values[i].set(static_cast<T>(valueAt(first, i * step)));
    T sum = total.then(values[0].get(), op);
    SURI_UNROLL
    for (int i = 1; i < batch; ++i)
        if (whole || i * step < end - first)
            detail::assign(sum, static_cast<T>(op(sum, values[i].get())));
    total = Maybe<T>{sum};
}

/// Appends this lane's share of `count` values. `valueAt(a, b)` gives that at `a + b`; `b` is mostly a constant.
template <int batch, class T, class Op, class ValueAt>
SURI_FN SURI_DETAIL_INLINE void appendShare(Maybe<T>& total, int lane, int lanes, int count, Op const& op,
                                            ValueAt const& valueAt) {
    int done = 0;
    SURI_UNROLL_BY(1)
    for (; done + batch * lanes <= count; done += batch * lanes)
        detail::appendBatch<batch, true>(total, done + lane, lanes, count, op, valueAt);
    if (done + lane < count)
        detail::appendBatch<batch, false>(total, done + lane, lanes, count, op, valueAt);
}

/// `function(items[i])` for the first `count`, combined in order by this thread.
template <class T, int batch = suri::min(batchOf<T>, 4), class Items, class Op, class Function>
SURI_FN SURI_DETAIL_INLINE Maybe<T> reduceItems(Items const& items, int count, Op const& op, Function const& function) {
    Maybe<T> total;
    SURI_UNROLL_BY(1)
    for (int first = 0; first < count; first += batch)
        detail::appendBatch<batch, false>(total, first, 1, count, op,
                                          [&items, &function](int a, int b) { return function((items + a)[b]); });
    return total;
}

/// `function(in[i])` for a span, combined in order, in every lane of the warp.
template <class T, int batch = batchOf<T>, class TWarp, class In, class Op, class Function>
SURI_FN SURI_DETAIL_INLINE Maybe<T> reduceSpan(TWarp const& warp, In const& in, Span span, Op const& op,
                                               Function const& function) {
    // Partial sums of a bounded length keep the rounding error of a long span small.
    int const step = NearlyAnyOrder<Op, T> ? 256 * warp.size() : batch * warp.size();
    Maybe<T> total;
    for (; span.first < span.end; span.first += step) {
        auto const items = detail::cursorAt(in, span.first);
        auto const count = static_cast<int>(suri::min(span.end - span.first, step));
        Maybe<T> own;
        if constexpr (NearlyAnyOrder<Op, T>) {
            detail::appendShare<batch>(own, warp.rank(), warp.size(), count, op,
                                       [&items, &function](int a, int b) { return function((items + a)[b]); });
            total.append(own, op);
        } else {
            int const first = suri::min(warp.rank() * batch, count);
            own = detail::reduceItems<T, batch>(items + first, suri::min(count - first, batch), op, function);
            total.append(warp.reduce(own, OnMaybes<Op>{op}), op);
        }
    }
    return NearlyAnyOrder<Op, T> ? warp.reduce(total, OnMaybes<Op>{op}) : total;
}

/// This thread's part of a reduction by a block or grid. The parts, in rank order, combine to the total.
template <class T, class TTeam, class In, class Op, class Function>
SURI_FN SURI_DETAIL_INLINE Maybe<T> reduceStretch(TTeam const& team, In const& in, Span stretch, Op const& op,
                                                  Function const& function) {
    Maybe<T> total = detail::reduceSpan<T>(team.warp(), in, stretch, op, function);
    total.present &= team.warp().rank() == 0;
    return total;
}

/// A number gives way to items that it cannot hold at all, such as complex ones.
template <class Init, class Item>
using WiderOf = typename WithInit<
    Init, Item,
    Conditional<Arithmetic<Init> && isSame<NumberIn<Item>, Nothing> && !__is_constructible(Init, Item), Item,
                Init>>::Type;

/// The type in which a reduction that returns its result combines `init` and what `function` makes of an element.
template <class Init, class Op, class Function, class Element>
using ReducedType =
    Combined<WiderOf<Init, RemoveCvref<decltype(detail::lvalue<Function const>()(detail::lvalue<Element const>()))>>,
             Op>;

/// A user's compile error lands here.
template <bool combines>
SURI_FN void requireOperation() {
    static_assert(combines, "an algorithm's operation, which follows init, must take two values and give one of their "
                            "type; the default is +");
}

} // namespace suri::detail
