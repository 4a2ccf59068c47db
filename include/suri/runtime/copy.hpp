// Copies between views of any rank and strides, in as few of the vendor's calls as their layouts allow.
#pragma once

#include <suri/runtime/queue_state.hpp>

namespace suri::detail {

/// A buffer, a view or a contiguous range, as a view.
template <class T>
auto asView(T& operand) {
    if constexpr (isBuffer<std::remove_const_t<T>>)
        return operand.view();
    else if constexpr (AnyView<T>)
        return operand;
    else if constexpr (std::is_array_v<T>)
        return View{+operand, std::extent_v<T>};
    else
        return View{operand};
}

template <class T>
concept Viewable = isBuffer<std::remove_cvref_t<T>> || AnyView<std::remove_cvref_t<T>> ||
                   Contiguous<std::remove_reference_t<T>> || std::is_bounded_array_v<std::remove_reference_t<T>>;

template <Viewable T>
using ViewOf = decltype(asView(std::declval<std::remove_reference_t<T>&>()));

/// Whether the memory of `TView` stays valid until the work of a `TApi` queue ends. No other is left in flight.
template <class TView, class TApi>
concept Tracked = isBufferView<TView> && std::is_same_v<typename TView::Api, TApi>;

template <class T, int N>
bool isDense(View<T, N> const& view) {
    Vec<N> const dense = denseStrides(view.extent());
    for (int axis = 0; axis < N; ++axis)
        if (view.extent(axis) > 1 && view.strides()[axis] != dense[axis])
            return false;
    return true;
}

/// One axis of a copy, with its strides in bytes.
struct CopyAxis {
    Index extent;
    Index from;
    Index to;
};

/// `axes` runs from the fastest, which counts bytes, to the slowest.
template <class TApi>
void copyAxes(Stream<TApi>& stream, char const* from, char* to, CopyAxis const* axes, int count) {
    constexpr Index maxPitch = 0x7fff'ffff;
    Index const bytes = axes[0].extent;
    if (count == 1)
        return stream.device.check(TApi::copy(stream.native, from, to, bytes), "copy");

    CopyAxis const& rows = axes[1];
    CopyAxis const slices = count > 2 ? axes[2] : CopyAxis{1, rows.from * rows.extent, rows.to * rows.extent};
    auto const isBox = [bytes, &rows](Index row, Index slice) {
        return row >= bytes && row <= maxPitch && slice % row == 0 && slice / row >= rows.extent;
    };
    if (count <= 3 && isBox(rows.from, slices.from) && isBox(rows.to, slices.to)) {
        BoxCopy const box{from, {rows.from, slices.from}, to, {rows.to, slices.to}, slices.extent, rows.extent, bytes};
        return stream.device.check(TApi::copyBox(stream.native, box), "copy");
    }
    CopyAxis const& slowest = axes[count - 1];
    for (Index i = 0; i < slowest.extent; ++i)
        copyAxes(stream, from + i * slowest.from, to + i * slowest.to, axes, count - 1);
}

/// Whether two views of one extent share an element. It is exact for dense views and for boxes of one array; views
/// that interleave in any other way are taken to be apart.
template <class T, int N>
bool overlap(View<T const, N> const& a, View<T const, N> const& b) {
    auto const first = reinterpret_cast<Index>(a.data());
    auto const second = reinterpret_cast<Index>(b.data());
    Index const distance = (first < second ? second - first : first - second) / Index{sizeof(T)};
    if (distance == 0 || (isDense(a) && isDense(b)))
        return distance < a.size();
    if (a.strides() != b.strides())
        return false;
    // They overlap if the distance is a sum of steps that each stay within the box.
    auto const reachable = [&a](auto const& self, Index rest, int axis) -> bool {
        if (axis == N || a.strides()[axis] <= 0)
            return rest == 0;
        Index const stride = a.strides()[axis];
        Index const steps = (rest < 0 ? -rest : rest) / stride;
        Index const sign = rest < 0 ? -1 : 1;
        return (steps < a.extent(axis) && self(self, rest - sign * steps * stride, axis + 1)) ||
               (steps + 1 < a.extent(axis) && self(self, rest - sign * (steps + 1) * stride, axis + 1));
    };
    return reachable(reachable, distance, 0);
}

template <class TApi, class T, int N>
void copyViews(Stream<TApi>& stream, View<T const, N> const& from, View<T, N> const& to) {
    if (overlap<T>(from, View<T const, N>{to}))
        refuse(ErrorKind::invalidArgument, {"cannot copy between views that overlap. Copy through another buffer."});
    constexpr Index size = sizeof(T);
    CopyAxis axes[static_cast<unsigned>(N) + 1] = {{size, 1, 1}};
    int count = 1;
    for (int axis = N - 1; axis >= 0; --axis) {
        CopyAxis const next{from.extent(axis), from.strides()[axis] * size, to.strides()[axis] * size};
        CopyAxis& last = axes[count - 1];
        if (next.from == last.from * last.extent && next.to == last.to * last.extent)
            last.extent *= next.extent;
        else if (next.extent > 1)
            axes[count++] = next;
    }
    copyAxes(stream, reinterpret_cast<char const*>(from.data()), reinterpret_cast<char*>(to.data()), axes, count);
}

/// `view` with `extent`: its own, or any of its size if it is flat.
template <class T, int M, int N>
View<T, N> shapedAs(View<T, M> const& view, Vec<N> const& extent) {
    if constexpr (M == N)
        return view;
    else
        return View<T, N>{view.data(), extent};
}

template <class TApi, class From, class To>
void copy(QueueState<TApi>& queue, From const& from, To const& to) {
    using T = typename To::Element;
    constexpr int rank = suri::max(From::rank, To::rank);
    Vec<rank> const extent = From::rank == rank ? reshape<rank>(from.extent()) : reshape<rank>(to.extent());
    if (leastAxis(from.extent()) < 0 || leastAxis(to.extent()) < 0 ||
        (From::rank == To::rank ? reshape<rank>(to.extent()) != extent : from.size() != to.size()))
        refuse(ErrorKind::invalidArgument, {"cannot copy ", from.extent(), " elements into ", to.extent(),
                                            ": the extents must match. Use a subview."});
    if (extent.product() == 0)
        return;

    constexpr bool asynchronous = Tracked<From, TApi> && Tracked<To, TApi>;
    if (!asynchronous)
        queue.requireLive("copy memory that is not a buffer's");
    {
        DeviceScope const scope{queue.device};
        queue.use(from);
        queue.use(to);
        try {
            copyViews<TApi, T, rank>(*queue.stream, shapedAs(from, extent), shapedAs(to, extent));
        } catch (...) {
            if (!asynchronous) // Some rows may be under way.
                static_cast<void>(TApi::waitForStream(queue.stream->native));
            throw;
        }
    }
    if (asynchronous)
        queue.queued();
    else
        queue.wait();
}

/// A user's compile error lands here, unless it is `quiet`: Clang cannot both fail an assertion and give the result.
template <bool quiet, class TApi, class From, class To>
constexpr bool copyable() {
    constexpr bool viewable = Viewable<From> && Viewable<To>;
    static_assert(quiet || viewable, "a copy takes buffers, views and contiguous ranges");
    if constexpr (viewable) {
        using Source = ViewOf<From>;
        using Target = ViewOf<To>;
        using T = std::remove_const_t<typename Source::Element>;
        constexpr auto reachable = []<class TView>(Identity<TView>) {
            return !isBufferView<TView> || Tracked<TView, TApi> || Tracked<TView, Cpu>;
        };
        constexpr bool writable = !std::is_const_v<typename Target::Element>;
        constexpr bool alike = std::is_same_v<T, std::remove_const_t<typename Target::Element>>;
        constexpr bool ranked = Source::rank == Target::rank || Source::rank == 1 || Target::rank == 1;
        constexpr bool reached = reachable(Identity<Source>{}) && reachable(Identity<Target>{});
        static_assert(quiet || writable, "the target of a copy is const");
        static_assert(quiet || alike, "the source and the target of a copy must have one element type");
        static_assert(quiet || Plain<T>, "the elements of a copy must be trivially copyable");
        static_assert(quiet || ranked, "the source and the target of a copy must have one rank, unless one is flat");
        static_assert(quiet || reached, "a GPU's buffer is copied by a queue of its own API");
        return writable && alike && Plain<T> && ranked && reached;
    }
    return false;
}

} // namespace suri::detail
