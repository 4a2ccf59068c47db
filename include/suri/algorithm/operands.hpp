// What the algorithms on a queue take, and their checks on the host.
#pragma once

#include <suri/algorithm/group/operands.hpp>
#include <suri/plan/extents.hpp>
#include <suri/runtime/launch/narrowed.hpp>
#include <suri/runtime/memory/erased_view.hpp>

namespace suri::detail {

/// An array, or `indices`.
template <class T>
concept Readable = Viewable<T> || isIndices<std::remove_cvref_t<T>>;

template <class T>
struct ArrayIn : Identity<std::remove_cvref_t<T>> {};
template <Viewable T>
struct ArrayIn<T> : Identity<ViewOf<T>> {};

template <Readable T>
using ElementIn = ValueIn<typename ArrayIn<T>::Type>;

template <Viewable Out>
using InitFor = ValueFor<ElementIn<Out>>;

/// A user's compile error lands here, once for any number of containers.
template <bool onDevice>
void requireOnDevice() {
    static_assert(onDevice, "an algorithm takes buffers and views, not containers: use queue.upload(container) first");
}

/// `other`, which knows the buffer of `view` if that does.
template <class TView, class Other>
auto likewiseOwned([[maybe_unused]] TView const& view, Other const& other) {
    if constexpr (isBufferView<TView>)
        return detail::ofSameBuffer(view, other);
    else
        return other;
}

inline void requireCountable(char const* algorithm, IndexSpan extent) {
    if (leastAxis(extent) < 0 || checkedProduct(extent) < 0)
        refuse(ErrorKind::invalidArgument,
               {algorithm, " cannot take the extent ", extent, ", which is negative or more than an Index can count."});
}

/// An array's view, with `Element` for its type: its own, or that made const.
template <class Element, class Array>
auto operand(char const* algorithm, Array& array) {
    detail::requireOnDevice<DeviceArray<Array>>();
    auto const view = detail::asView(array);
    constexpr int N = ViewOf<Array>::rank;
    detail::requireCountable(algorithm, view.extent());
    if constexpr (isBuffer<std::remove_const_t<Array>>) // It is known to be dense.
        return detail::ofSameBuffer(view, View<Element>{view.data(), view.size()});
    else
        return detail::likewiseOwned(
            view, Conditional<AnyView<ViewOf<Array>>, View<Element, N>, StridedView<Element, N>>{view});
}

template <class Array>
auto input(char const* algorithm, Array& array) {
    if constexpr (isIndices<std::remove_const_t<Array>>) {
        detail::requireCountable(algorithm, array.extent());
        return array;
    } else {
        return detail::operand<ElementIn<Array> const>(algorithm, array);
    }
}

template <class Array>
auto output(char const* algorithm, Array& array) {
    auto const view = detail::operand<ElementIn<Array>>(algorithm, array);
    if constexpr (view.rank > 1 || AnyStridedView<Array>)
        if (!detail::isDense(view))
            detail::requireDistinctElements(algorithm, detail::erased(view));
    return view;
}

/// An output for the one value that an algorithm leaves.
template <class Array>
auto resultIn(char const* algorithm, Array& array) {
    auto const view = detail::operand<ElementIn<Array>>(algorithm, array);
    if (view.size() != 1)
        detail::refuse(ErrorKind::invalidArgument, {algorithm, " leaves one value, and was given ", view.size(),
                                                    " elements for it. Use a subview."});
    return detail::likewiseOwned(view, View{view.data(), 1});
}

/// The same for a count or a position.
template <class Array>
auto indexIn(char const* algorithm, Array& array) {
    static_assert(isSame<ElementIn<Array>, Index>, "an algorithm leaves its count or position in a suri::Index");
    return detail::resultIn(algorithm, array);
}

/// For the arrays as the user gave them.
template <class In, class Out>
void requireSameExtent(char const* algorithm, In const& in, Out const& out,
                       char const* relation = " elements to read and ", char const* end = " to write") {
    auto const extentOf = [](auto const& array) {
        if constexpr (requires { array.extent(); })
            return array.extent();
        else
            return detail::asView(array).extent();
    };
    auto const read = extentOf(in);
    auto const written = extentOf(out);
    bool same = read.product() == written.product();
    if constexpr (read.rank == written.rank)
        same = read == written;
    if (!same)
        detail::refuse(ErrorKind::invalidArgument, {algorithm, " was given ", read, relation, written, end,
                                                    ": the extents must match. Use a subview."});
}

inline void requireRoom(char const* algorithm, Index elements, Index room) {
    if (room < elements)
        refuse(ErrorKind::invalidArgument,
               {algorithm, " may keep all ", elements, " elements, and has room for ", room, "."});
}

/// Whether both go through the same addresses in the same order, as far as the shorter does.
template <class In, class Out>
bool isInPlace(In const& in, Out const& out) {
    if (static_cast<void const*>(in.data()) != out.data() || sizeof(ValueIn<In>) != sizeof(ValueIn<Out>))
        return false;
    if constexpr (In::rank == Out::rank)
        if (in.strides() == out.strides() && (In::rank == 1 || in.extent() == out.extent()))
            return true;
    return detail::isDense(in) && detail::isDense(out);
}

[[noreturn]] inline void refuseOverlap(char const* algorithm, InPlace inPlace) {
    refuse(ErrorKind::invalidArgument,
           {algorithm, "'s output overlaps another of its arrays",
            inPlace == InPlace::allowed ? ". They may be the very same elements, or else must be apart." : "."});
}

/// Of an output and each of some other operands.
template <InPlace inPlace = InPlace::refused, class Out, class First, class... Rest>
void requireApart(char const* algorithm, Out const& out, First const& first, Rest const&... rest) {
    if constexpr (!isIndices<First>) {
        bool same = false;
        if constexpr (inPlace == InPlace::allowed)
            same = detail::isInPlace(first, out);
        if (!same && detail::overlap(detail::erased(first), detail::erased(out)))
            refuseOverlap(algorithm, inPlace);
    }
    if constexpr (sizeof...(Rest) > 0)
        detail::requireApart<inPlace>(algorithm, out, rest...);
}

/// For copyIf, unique and partition.
template <InPlace inPlace, class In, class Out, class Count>
void requireSelectable(char const* algorithm, In const& in, Out const& out, Count const& count) {
    static_assert(isSame<ValueIn<In>, ValueIn<Out>>, "copyIf, unique and partition read and write one element type");
    detail::requireRoom(algorithm, in.size(), out.size());
    detail::requireApart<inPlace>(algorithm, out, in);
    detail::requireApart(algorithm, count, in, out);
}

/// A view of several axes, whose elements may or may not lie side by side.
template <class Operand>
concept MaybeDense = AnyView<Operand> && Operand::rank > 1;

template <bool dense, class Operand>
auto asSequence(Operand const& operand) {
    if constexpr (dense && MaybeDense<Operand>)
        return detail::likewiseOwned(operand, View{operand.data(), operand.size()});
    else if constexpr (MaybeDense<Operand> || AnyStridedView<Operand>)
        return detail::likewiseOwned(operand, detail::sequenceOf(operand));
    else
        return operand;
}

/// Calls `function` with each operand as a sequence. Views of several axes become flat ones if all of them can, so an
/// algorithm has at most two kernels for them.
template <class Function, class... Operands>
void withSequences(Function const& function, Operands const&... operands) {
    if constexpr ((MaybeDense<Operands> || ...)) {
        auto const allowsFlat = []<class Operand>([[maybe_unused]] Operand const& operand) {
            if constexpr (MaybeDense<Operand>)
                return operand.empty() || detail::isDense(operand);
            else
                return true;
        };
        if ((allowsFlat(operands) && ...))
            return function(detail::asSequence<true>(operands)...);
    }
    function(detail::asSequence<false>(operands)...);
}

} // namespace suri::detail
