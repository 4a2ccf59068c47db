// Copies between views of any rank and strides: the checks, and the choice of a way.
#pragma once

#include <suri/runtime/copy_across.hpp>
#include <suri/runtime/viewable.hpp>

namespace suri::detail {

/// Whether two views of one extent share an element. It is exact for dense views and for boxes of one array. A box
/// overlaps a dense view that holds one of its ends. Views that interleave in any other way are taken to be apart.
template <class T, int N>
bool overlap(View<T const, N> const& a, View<T const, N> const& b) {
    auto const first = reinterpret_cast<Index>(a.data());
    auto const second = reinterpret_cast<Index>(b.data());
    Index const distance = (first < second ? second - first : first - second) / Index{sizeof(T)};
    if (distance == 0 || (isDense(a) && isDense(b)))
        return distance < a.size();
    auto const holdsAnEnd = [](View<T const, N> const& dense, View<T const, N> const& box) {
        auto const holds = [&dense](T const& element) {
            Index const offset =
                reinterpret_cast<Index>(__builtin_addressof(element)) - reinterpret_cast<Index>(dense.data());
            return offset >= 0 && offset < dense.size() * Index{sizeof(T)};
        };
        return isDense(dense) && (holds(*box.data()) || holds(box[box.extent() - 1]));
    };
    if (a.strides() != b.strides())
        return holdsAnEnd(a, b) || holdsAnEnd(b, a);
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

/// Merges the axes that both views run through without a gap. `axes` has room for N + 1.
template <class T, int N>
ByteCopy asBytes(View<T const, N> const& from, View<T, N> const& to, CopyAxis* axes) {
    if (overlap<T>(from, View<T const, N>{to}))
        refuse(ErrorKind::invalidArgument, {"cannot copy between views that overlap. Copy through another buffer."});
    constexpr Index size = sizeof(T);
    axes[0] = {size, 1, 1};
    int rank = 1;
    for (int axis = N - 1; axis >= 0; --axis) {
        CopyAxis const next{from.extent(axis), from.strides()[axis] * size, to.strides()[axis] * size};
        CopyAxis& last = axes[rank - 1];
        if (next.from == last.from * last.extent && next.to == last.to * last.extent)
            last.extent *= next.extent;
        else if (next.extent > 1)
            axes[rank++] = next;
    }
    return {reinterpret_cast<char const*>(from.data()), reinterpret_cast<char*>(to.data()), axes, rank};
}

/// `view` with `extent`: its own, or any of its size if it is flat.
template <class T, int M, int N>
View<T, N> shapedAs(View<T, M> const& view, Vec<N> const& extent) {
    if constexpr (M == N)
        return view;
    else
        return View<T, N>{view.data(), extent};
}

/// Null unless the view is a buffer's.
template <class TView>
AnyAllocation* allocationOf([[maybe_unused]] TView const& view) {
    if constexpr (isBufferView<TView>)
        return Access::stateOf(view).any;
    else
        return nullptr;
}

/// Each side is a buffer of the queue's own device, or null for other memory, which is never left in flight.
template <class TApi>
void copyWithin(QueueState<TApi>& queue, AnyAllocation* from, AnyAllocation* to, ByteCopy const& bytes) {
    bool const asynchronous = from != nullptr && to != nullptr;
    if (!asynchronous)
        queue.requireLive("copy memory that is not a buffer's");
    // HIP 5 copies a box between two pieces of ordinary host memory at once, ahead of the stream's earlier work.
    if (from == nullptr && to == nullptr && bytes.rank > 1)
        queue.wait();
    {
        DeviceScope const scope{queue.device};
        queue.useAllocation(from);
        queue.useAllocation(to);
        if (asynchronous)
            enqueueBytes(queue.device, queue.stream->native, bytes);
        else
            moveBytes(*queue.stream, bytes);
    }
    if (asynchronous)
        return queue.queued();
    Releasable::releasePostponed();
    queue.stream->throwKeptError();
}

/// The extent of a copy, which is that of its side with more axes.
template <int M, int N>
auto extentOfCopy(Vec<M> const& from, Vec<N> const& to) {
    constexpr int rank = suri::max(M, N);
    Vec<rank> const extent = M == rank ? reshape<rank>(from) : reshape<rank>(to);
    if (leastAxis(from) < 0 || leastAxis(to) < 0 ||
        (M == N ? reshape<rank>(to) != extent : from.product() != to.product()))
        refuse(ErrorKind::invalidArgument,
               {"cannot copy ", from, " elements into ", to, ": the extents must match. Use a subview."});
    return extent;
}

template <class TApi, class From, class To>
void copy(QueueState<TApi>& queue, From const& from, To const& to) {
    using T = typename To::Element;
    constexpr int rank = suri::max(From::rank, To::rank);
    Vec<rank> const extent = extentOfCopy(from.extent(), to.extent());
    if (extent.product() == 0)
        return;

    CopyAxis axes[static_cast<unsigned>(rank) + 1];
    ByteCopy const bytes = asBytes<T, rank>(shapedAs(from, extent), shapedAs(to, extent), axes);
    AnyAllocation* const source = allocationOf(from);
    AnyAllocation* const target = allocationOf(to);
    if (isForeign(queue, source) || isForeign(queue, target))
        copyAcross<isBufferView<From> && isBufferView<To>>(queue, source, target, bytes);
    else
        copyWithin(queue, source, target, bytes);
}

/// A user's compile error lands here, unless it is `quiet`: Clang cannot both fail an assertion and give the result.
template <bool quiet, class From, class To>
constexpr bool copyable() {
    constexpr bool viewable = Viewable<From> && Viewable<To>;
    static_assert(quiet || viewable,
                  "a copy takes buffers, views and contiguous ranges: for a pointer, write suri::View{pointer, count}");
    if constexpr (viewable) {
        using Source = ViewOf<From>;
        using Target = ViewOf<To>;
        using T = std::remove_const_t<typename Source::Element>;
        constexpr bool writable = !std::is_const_v<typename Target::Element>;
        constexpr bool alike = std::is_same_v<T, std::remove_const_t<typename Target::Element>>;
        constexpr bool ranked = Source::rank == Target::rank || Source::rank == 1 || Target::rank == 1;
        static_assert(quiet || writable, "the target of a copy is const");
        static_assert(quiet || alike, "the source and the target of a copy must have one element type");
        static_assert(quiet || Plain<T>, "the elements of a copy must be trivially copyable");
        static_assert(quiet || ranked, "the source and the target of a copy must have one rank, unless one is flat");
        return writable && alike && Plain<T> && ranked;
    }
    return false;
}

} // namespace suri::detail
