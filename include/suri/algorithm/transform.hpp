// Transform. Where all arrays reach a 16-byte boundary at the same element, the middle moves in packs and the two ends
// one by one. Otherwise all of it moves one by one, as do arrays with gaps.
#pragma once

#include <suri/algorithm/launch.hpp>

namespace suri {
namespace detail {

template <class Out, class... Ins>
struct Transform {
    using HasOneEntryPoint = void;

    static constexpr int width = packWidth<Out, Ins...>;

    /// The packs start at element `head`.
    template <class Function>
    SURI_FN void operator()(auto const& acc, Function const& function, Index head, Index packs, View<Out> out,
                            View<Ins const>... ins) const {
        for (Index const pack : acc.grid.each(packs)) {
            Index const i = head + pack * width;
            // Not const, or g++ keeps them in memory.
            auto results = apply(function, Bundle<Ins, width>::at(ins.data() + i)...);
            detail::assign(Bundle<Out, width>::at(out.data() + i), results);
        }
        for (Index const single : acc.grid.each(out.size() - packs * width)) {
            Index const i = single < head ? single : single + packs * width;
            auto result = static_cast<Out>(function(ins[i]...));
            detail::assign(out[i], result);
        }
    }

private:
    template <class Function>
    SURI_FN SURI_DETAIL_INLINE static Bundle<Out, width> apply(Function const& function, Bundle<Ins, width>... ins) {
        Uninitialized<Bundle<Out, width>> result;
        SURI_UNROLL
        for (int k = 0; k < width; ++k)
            detail::assign(result.get()[k], static_cast<Out>(function(ins[k]...)));
        return result.get();
    }
};

/// For any sequences. Those that have the rank of `extent` have that extent.
struct TransformSequences {
    using HasOneEntryPoint = void;

    template <int N, class Function, class Out, class... Ins>
    SURI_FN void operator()(auto const& acc, Vec<N> const& extent, Function const& function, Out const& out,
                            Ins const&... ins) const {
        for (Vec<N> const index : acc.grid.each(extent))
            detail::assign(at(out, index, extent), static_cast<ValueIn<Out>>(function(at(ins, index, extent)...)));
    }

private:
    template <class Sequence, int N>
    SURI_FN SURI_DETAIL_INLINE static decltype(auto) at(Sequence const& sequence, Vec<N> const& index,
                                                        Vec<N> const& extent) {
        if constexpr (Sequence::rank == N && !isView<Sequence>)
            return sequence.at(index);
        else
            return sequence[detail::linearize(index, extent)];
    }
};

template <class TApi, class Function, class Out, class... Ins>
void transformFlat(Queue<TApi> const& queue, Function const& function, Out const& out, Ins const&... ins) {
    using Kernel = Transform<typename Out::Element, std::remove_const_t<typename Ins::Element>...>;
    constexpr int width = Kernel::width;

    Index head = 0;
    while (head < suri::min(width, out.size()) && !detail::packsAlign<width>(out.data() + head))
        ++head;
    bool const aligned =
        detail::packsAlign<width>(out.data() + head) && (detail::packsAlign<width>(ins.data() + head) && ...);
    Index const packs = aligned ? (out.size() - head) / width : 0;
    Index const items = suri::max(packs, out.size() - packs * width);
    // A GPU streams fastest with one pack for each thread.
    bool const onHost = detail::apiOf(*Access::stateOf(queue.device())).has.runsOnHost;
    auto const division = onHost || !aligned ? over(items) : over(items).perThread(1);
    queue.launch(division, Kernel{}, function, head, packs, out, ins...);
}

template <class Apis, class TApi, class Function, class Out, class... Ins>
void transformOperands(Queue<TApi> const& queue, Function const& function, Out const& out, Ins const&... ins) {
    (detail::requireApart<InPlace::allowed>("suri::transform", out, ins), ...);
    detail::withSequences(
        [&queue, &function]<class... Arrays>(Arrays const&... arrays) {
            if constexpr ((AnyView<Arrays> && ...)) {
                detail::transformFlat(queue, function, arrays...);
            } else {
                auto const extent = detail::withMostAxes(arrays.extent()...);
                (detail::requireSameExtent("suri::transform", arrays, suri::indices(extent), " and ", " elements"),
                 ...);
                queue.launch(suri::over(extent), TransformSequences{}, extent, function, arrays...);
            }
        },
        out, ins...);
}

/// Moves the first argument to the end, until the inputs have all gone there.
template <class Apis, int inputs, class TApi, class First, class Second, class... Rest>
void transformArrays(Queue<TApi> const& queue, First& first, Second& second, Rest&... rest) {
    constexpr char const* name = "suri::transform";
    if constexpr (inputs > 0) {
        detail::transformArrays<Apis, inputs - 1>(queue, second, rest..., first);
    } else {
        (detail::requireSameExtent(name, rest, first), ...);
        detail::transformOperands<Apis>(queue, second, detail::output(name, first), detail::input(name, rest)...);
    }
}

} // namespace detail

/// `transform(queue, in..., out, function)` sets `out[i] = function(in[i]...)`. The output may be one of the inputs.
template <class TApi, class... Args, class Apis = detail::LaunchApis<TApi, TApi>>
void transform(Queue<TApi> const& queue, Args&&... args) {
    constexpr bool shaped = sizeof...(Args) >= 2 && (0 + ... + (detail::Readable<Args> ? 1 : 0)) == sizeof...(Args) - 1;
    static_assert(shaped, "suri::transform takes a queue, buffers or views to read, one to write, and a function");
    if constexpr (shaped)
        detail::transformArrays<Apis, int{sizeof...(Args)} - 2>(queue, args...);
}

} // namespace suri
