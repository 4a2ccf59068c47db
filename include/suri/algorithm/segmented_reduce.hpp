// The reduction of segments, in one launch. Their elements and their ends, in order, form a path that the warps share
// equally, so segments of any lengths keep all busy: merge path, as in Merrill and Garland's sparse product (2016).
//
// A lane reduces a short segment by itself, and the warp a longer one together. Each warp publishes what it has of the
// segment that it leaves unfinished, and the warp in which that ends collects the parts. Where the grid has a warp for
// each segment and none is long, the warps take whole segments, which spares them that and the search.
#pragma once

#include <suri/algorithm/group/reduce_span.hpp>
#include <suri/algorithm/launch.hpp>
#include <suri/algorithm/tile_state.hpp>

namespace suri {
namespace detail {

/// How many elements a segment's end counts as.
inline constexpr Index segmentWeight = 4;

/// The segments, with the checks of their offsets.
template <class Offsets>
struct Segments {
    SURI_FN SURI_DETAIL_INLINE Index count() const { return offsets.size() - 1; }

    /// The elements of a segment.
    SURI_FN SURI_DETAIL_INLINE Span operator[](Index segment) const {
        Span const span{static_cast<Index>(offsets[segment]), static_cast<Index>(offsets[segment + 1])};
        SURI_DETAIL_REQUIRE(Offsets, span.first >= 0 && span.first <= span.end && span.end <= elements,
                            "segmentedReduce's offsets rise, and stay within its input", "segment ", segment,
                            " of suri::segmentedReduce runs from ", span.first, " to ", span.end,
                            ": offsets must not decrease, and must lie within the ", elements, " elements");
        return span;
    }

    /// Where on the path a segment starts. It is within the path even for an offset that is wrong.
    SURI_FN SURI_DETAIL_INLINE Index startOf(Index segment) const {
        return suri::clamp(static_cast<Index>(offsets[segment]), 0, elements) + segmentWeight * segment;
    }

    /// The first segment that ends after that place on the path.
    SURI_FN SURI_DETAIL_INLINE Index firstPast(auto const& warp, Index place) const {
        return detail::partitionPoint(warp, {0, count()},
                                      [this, place](Index segment) { return startOf(segment + 1) <= place; });
    }

    Offsets const& offsets;
    Index elements;
};

template <class Policy, class T>
struct SegmentedReduce {
    using EndsSoon = void;

    static constexpr Vec block{Policy::threads};
    static constexpr int warpsPerBlock = (Policy::threads + minWarpSize - 1) / minWarpSize; ///< At most.
    using Parts = TileState<Maybe<T>, Policy::ordersMemory>;

    template <class In, class Offsets, class Out, class Op>
    SURI_FN void operator()(auto const& acc, In const& in, Offsets const& offsets, Out const& out, T const& init,
                            Op const& op, Parts const& parts) const {
        Segments<Offsets> const segments{offsets, in.size()};
        auto const finish = [&out, &init, &op](Index segment, Maybe<T> const& total) {
            detail::assign(out[segment], total.present ? static_cast<T>(op(init, *total)) : init);
        };
        if (takesWholeSegments(acc, segments))
            reduceWholeSegment(acc, in, segments, op, finish);
        else
            reduceStretchOfPath(acc, in, segments, op, parts, finish);
    }

private:
    /// A lane takes up to so many elements by itself.
    static constexpr int mostAlone = Policy::threads == 1 ? 256 : 48;
    /// A warp takes whole segments only if none has more elements than this for each lane.
    static constexpr Index maxItemsPerLane = 64;

    /// What a warp has of the segments that cross the ends of its stretch, in lane 0 at least.
    struct Ends {
        Maybe<T> continued;
        Maybe<T> unfinished;
    };

    SURI_FN SURI_DETAIL_INLINE static Index warpsOf(auto const& acc) {
        return suri::ceilDiv(Policy::threads, acc.warp.width());
    }

    /// Every block reads all offsets, and so gives the same answer.
    template <class TSegments>
    SURI_FN SURI_DETAIL_INLINE static bool takesWholeSegments(auto const& acc, TSegments const& segments) {
        Index const longest = maxItemsPerLane * acc.warp.width();
        if (Policy::threads == 1 || segments.count() > acc.grid.blocks()[0] * warpsOf(acc) ||
            segments.elements > longest * segments.count())
            return false;
        bool fit = true;
        constexpr int batch = 6;
        auto const count = static_cast<int>(segments.count());
        SURI_UNROLL_BY(1)
        for (int first = acc.block.rank(); first < count; first += batch * Policy::threads) {
            SURI_UNROLL
            for (int row = 0; row < batch; ++row) {
                int const segment = suri::min(first + row * Policy::threads, count - 1);
                fit &= segments.startOf(segment + 1) - segments.startOf(segment) - segmentWeight <= longest;
            }
        }
        return acc.block.all(fit);
    }

    /// A warp has one segment. The blocks take turns, so that few segments still use many multiprocessors.
    template <class In, class TSegments, class Op, class Finish>
    SURI_FN SURI_DETAIL_INLINE static void reduceWholeSegment(auto const& acc, In const& in, TSegments const& segments,
                                                              Op const& op, Finish const& finish) {
        Index const segment = acc.block.rank() / acc.warp.width() * acc.grid.blocks()[0] + acc.grid.block()[0];
        if (segment >= segments.count())
            return;
        // So short a kernel takes as long as its trips to memory.
        constexpr int batch = (isView<In> && NearlyAnyOrder<Op, T> && sizeof(T) <= 4 ? 4 : 1) * batchOf<T>;
        Maybe<T> const total =
            detail::reduceSpan<T, batch>(detail::teamOf(acc.warp), in, segments[segment], op, Unchanged{});
        if (acc.warp.rank() == 0)
            finish(segment, total);
    }

    template <class In, class TSegments, class Op, class Finish>
    SURI_FN SURI_DETAIL_INLINE static void reduceStretchOfPath(auto const& acc, In const& in, TSegments const& segments,
                                                               Op const& op, Parts const& parts, Finish const& finish) {
        auto const warp = detail::teamOf(acc.warp);
        TileId const own = acc.block.rank() == 0 ? parts.resetIfLast(parts.nextTileId()) : TileId{};
        Span const path{segments.startOf(0), segments.startOf(segments.count())};
        Index const each = suri::max(suri::ceilDiv(path.end - path.first, acc.grid.blocks()[0] * warpsOf(acc)), 1);

        TileId const id = acc.block.broadcast(own, 0);
        Index const number = id.number * warpsOf(acc) + acc.block.rank() / acc.warp.width();
        Span const stretch{path.first + number * each, path.first + (number + 1) * each};
        Index const first = segments.firstPast(warp, stretch.first);
        bool const continues = first < segments.count() && segments.startOf(first) < stretch.first;
        Ends const ends = walk(warp, in, segments, stretch, first, continues, op, finish);
        if (warp.rank() == 0)
            parts.publish(number, ends.unfinished, id.epoch);
        // The warps' searches may skip a segment if the offsets are wrong.
        for (Index const segment : acc.grid.each(segments.count()))
            segments[segment];
        if (!continues || segments.startOf(first + 1) > stretch.end)
            return;

        Index const starter = suri::max(segments.startOf(first) - path.first, 0) / each;
        auto const count = static_cast<int>(number - starter);
        int const run = (count + warp.size() - 1) / warp.size();
        OnMaybes<Op> const join{op};
        auto const collected = parts.template collect<4>(starter + warp.rank() * run,
                                                         suri::min(run, count - warp.rank() * run), id.epoch, join);
        warp.sync();
        Maybe<T> const total = join(warp.reduce(collected.present ? *collected : Maybe<T>{}, join), ends.continued);
        if (warp.rank() == 0)
            finish(first, total);
    }

    /// Each lane takes a segment in turn. It calls `finish(segment, total)` for those that lie wholly in the stretch.
    template <class TWarp, class In, class TSegments, class Op, class Finish>
    SURI_FN SURI_DETAIL_INLINE static Ends walk(TWarp const& warp, In const& in, TSegments const& segments,
                                                Span stretch, Index first, bool continues, Op const& op,
                                                Finish const& finish) {
        Ends ends;
        for (Index segment = first + warp.rank();; segment += warp.size()) {
            bool const exists = segment < segments.count();
            Span span = exists ? segments[segment] : Span{};
            Index const shift = segmentWeight * segment;
            bool const finishes = exists && span.end + shift + segmentWeight <= stretch.end;
            span = {suri::max(span.first, stretch.first - shift), suri::min(span.end, stretch.end - shift)};
            Maybe<T> const total = reduceEach(warp, in, exists ? span : Span{}, op);

            bool const isContinued = continues && segment == first;
            if (isContinued)
                ends.continued = total;
            else if (finishes)
                finish(segment, total);
            if (LaneMask const left = warp.ballot(!finishes); left != 0) {
                ends.unfinished = warp.broadcast(total, suri::countr_zero(left));
                return ends;
            }
        }
    }

    /// Gives each lane the total of its own span, which may end before it starts.
    template <class TWarp, class In, class Op>
    SURI_FN SURI_DETAIL_INLINE static Maybe<T> reduceEach(TWarp const& warp, In const& in, Span span, Op const& op) {
        Index const length = span.end - span.first;
        Maybe<T> total;
        if (length > 0 && length <= mostAlone)
            total = detail::reduceItems<T, batchOf<T>>(detail::cursorAt(in, span.first), static_cast<int>(length), op,
                                                       Unchanged{});
        for (LaneMask left = warp.ballot(length > mostAlone); left != 0; left &= left - 1) {
            int const lane = suri::countr_zero(left);
            Maybe<T> const ofLane = detail::reduceSpan<T>(warp, in, warp.broadcast(span, lane), op, Unchanged{});
            if (lane == warp.rank())
                total = ofLane;
        }
        return total;
    }
};

/// Eight items a thread. Past three blocks a multiprocessor the threads first take more, which on an H200 saves up to a
/// fifth of the time for a million items.
template <class TApi>
Index blocksForPath(Queue<TApi> const& queue, Index items, Index threads) {
    Index const most = suri::ceilDiv(items, 8 * threads);
    return suri::clamp(3 * Index{queue.device().properties().multiprocessors}, most / 3, most);
}

template <class Policy, class TApi, class In, class Offsets, class Out, class Op>
void launchSegmentedReduce(Queue<TApi> const& queue, Policy policy, In const& in, Offsets const& offsets,
                           Out const& out, Accumulated<ValueIn<Out>, Op> const& init, Op const& op) {
    using Kernel = SegmentedReduce<Policy, Accumulated<ValueIn<Out>, Op>>;
    using Parts = typename Kernel::Parts;
    Index const items = in.size() + segmentWeight * out.size();
    Index const blocks = Policy::threads == 1
                             ? suri::min(suri::ceilDiv(items, Policy::tileBytes), policy.reduceBlocks)
                             : detail::residentBlocks(queue, detail::blocksForPath(queue, items, Policy::threads),
                                                      Kernel{}, in, offsets, out, init, op, Parts{nullptr, 1});
    ScratchLease const scratch{Access::stateOf(queue), Parts::bytesFor(blocks * Kernel::warpsPerBlock)};
    queue.launch(WorkDiv{blocks, Kernel::block}, Kernel{}, in, offsets, out, init, op, Parts{scratch.data(), blocks});
}

} // namespace detail

/// Sets `out[s]` to `init` and the elements from `offsets[s]` up to `offsets[s + 1]`, combined in order by `op` in the
/// type of `out`. Offsets that decrease, or lie outside `in`, are a `kernelFault`.
template <class TApi, detail::Readable In, detail::Readable Offsets, detail::Writable Out, class Op = detail::Plus,
          class Apis = detail::LaunchApis<TApi, In>>
void segmentedReduce(Queue<TApi> const& queue, In&& in, Offsets&& offsets, Out&& out, detail::InitFor<Out> const& init,
                     Op const& op = {}) {
    constexpr char const* name = "suri::segmentedReduce";
    static_assert(detail::Integer<detail::ElementIn<Offsets>>, "suri::segmentedReduce takes offsets that are integers");
    auto const from = detail::input(name, in);
    auto const bounds = detail::input(name, offsets);
    auto const to = detail::output(name, out);
    if (bounds.size() != to.size() + 1 && bounds.size() + to.size() > 0)
        detail::refuse(ErrorKind::invalidArgument, {name, " was given ", bounds.size(), " offsets for ", to.size(),
                                                    " segments: it needs one more offset than segments."});
    detail::requireApart(name, to, from, bounds);
    detail::requireOperation<detail::Combines<Op, detail::ElementIn<Out>>>();
    detail::ElementIn<Out> const& first = init;
    if constexpr (detail::Combines<Op, detail::ElementIn<Out>>)
        if (to.size() > 0)
            detail::withKernelTypes<Apis>(
                name, queue,
                [&first, &op](auto const& typed, auto policy, auto const&... arrays) {
                    detail::launchSegmentedReduce(typed, policy, arrays..., first, op);
                },
                from, bounds, to);
}

} // namespace suri
