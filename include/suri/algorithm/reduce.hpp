// Reduce, in one launch. Each warp walks a stretch of the input, each block publishes its total, and the
// block that finishes last combines those. The stretches depend only on the size and the device, and are combined
// in order, so the bits are the same on every run and the operation need not commute.
#pragma once

#include <suri/algorithm/operands.hpp>
#include <suri/algorithm/reduce_rows.hpp>
#include <suri/algorithm/tile_state.hpp>

#include <bit>

namespace suri {
namespace detail {

struct Unchanged {
    template <class T>
    SURI_FN T operator()(T const& value) const {
        return value;
    }
};

template <class Policy, class In, class T>
struct Reduce {
    using EndsSoon = void;

    static_assert(sizeof(Maybe<T>) <= maxCollectiveBytes, "a reduction's value must be smaller than 1024 bytes");

    static constexpr Vec block{Policy::reduceThreads};
    static constexpr int width = packWidth<In>;
    static constexpr int rows = static_cast<int>(std::bit_floor(unsigned{packsIn<Policy::stepBytes, In>}));
    static constexpr int stepItems = rows * width; ///< Of one thread.
    static constexpr int totalsPerThread = 4;      ///< What the last block fetches at once.
    using Totals = TileState<T, Policy::ordersMemory>;

    /// Whether the operands may be swapped, so that lanes need not meet until the end.
    template <class Op>
    static constexpr bool anyOrder = Commutes<Op, T> || (isSame<Op, Plus> && Real<T>);

    /// Whether the elements before the first aligned pack are taken by themselves, since no order can change the
    /// result.
    template <class Op>
    static constexpr bool peels = Commutes<Op, T> && width > 1 && alignof(In) == sizeof(In);

    /// A block's stretch has `steps` steps. The `peeled` elements lie before `in`.
    template <class Op, class Function>
    SURI_FN void operator()(auto const& acc, View<In const> in, int peeled, T const& init, Op const& op,
                            Function const& function, View<T> out, Index steps, Totals totals) const {
        auto const blocks = static_cast<int>(acc.grid.blocks());
        bool const leader = acc.block.rank() == 0;
        TileId id{0, leader && blocks > 1 ? totals.epoch() : 0};

        Maybe<T> total = walkStretch(acc, in, op, function, steps);
        if constexpr (peels<Op>) {
            SURI_UNROLL_BY(1)
            for (int i = acc.block.rank(); i < (acc.grid.block() == 0 ? peeled : 0); i += Policy::reduceThreads)
                total.append(static_cast<T>(function(in.data()[-1 - i])), op);
        }
        total = acc.block.reduce(total, OnMaybes<Op>{op});
        if (blocks > 1) {
            if (leader) {
                totals.publish(acc.grid.block(), *total, id.epoch);
                id = totals.resetIfLast(totals.nextTileId());
            }
            id = acc.block.broadcast(id, 0);
            if (static_cast<int>(id.number) != blocks - 1)
                return;
            int const run = (blocks + Policy::reduceThreads - 1) / Policy::reduceThreads;
            int const first = acc.block.rank() * run;
            total = totals.template collect<totalsPerThread>(first, suri::min(run, blocks - first), id.epoch, op);
            total = acc.block.reduce(total, OnMaybes<Op>{op});
        }
        if (leader)
            detail::assign(out[0], total.present ? static_cast<T>(op(init, *total)) : init);
    }

private:
    /// This thread's part of its warp's stretch. The parts of a block, in rank order, combine to its total.
    template <class Op, class Function>
    SURI_FN SURI_DETAIL_INLINE static Maybe<T> walkStretch(auto const& acc, View<In const> in, Op const& op,
                                                           Function const& function, Index steps) {
        int const lane = acc.warp.rank();
        int const lanes = acc.warp.size();
        // Where order does not matter, a GPU's warps take turns instead, which is kinder to its memory.
        constexpr bool inTurns = anyOrder<Op> && Policy::reduceThreads > 1;
        Index first = (acc.grid.rank() - lane) * (inTurns ? 1 : steps) * stepItems;
        Index const stride = (inTurns ? acc.grid.size() : lanes) * stepItems;
        Index const end = inTurns ? in.size() : suri::min(first + steps * stride, in.size());
        bool const aligned = peels<Op> || detail::packsAlign<width>(in.data());

        Maybe<T> own;
        for (; first + lanes * stepItems <= end; first += stride) {
            Uninitialized<Bundle<In, width>> loaded[rows];
            detail::loadRows<width>(loaded, in.data() + first + lane * width, lanes * width, aligned);
            own.append(combineRows(acc, loaded, op, function), op);
        }

        if constexpr (anyOrder<Op>) {
            if (first < end)
                own.append(combineLastStep(acc, View{in.data() + first, end - first}, op, function), op);
        } else {
            own.present &= lane == 0;
            first += lane * stepItems;
            if (first < end)
                own.append(combineInOrder(in.data() + first, static_cast<int>(suri::min(end - first, +stepItems)), op,
                                          function),
                           op);
        }
        return own;
    }

    /// This thread's part of less than a warp's step, in any order. A small input is little else, so several loads
    /// are under way before the first is used.
    template <class Op, class Function>
    SURI_FN SURI_DETAIL_INLINE static Maybe<T> combineLastStep(auto const& acc, View<In const> rest, Op const& op,
                                                               Function const& function) {
        constexpr int packed = peels<Op> ? width : 1;
        constexpr int batch = suri::min(stepItems / packed, 8);
        int const lane = acc.warp.rank();
        int const lanes = acc.warp.size();
        int const packs = static_cast<int>(rest.size()) / packed;
        Maybe<T> result;
        SURI_UNROLL_BY(1)
        for (int first = lane; first < packs; first += batch * lanes) {
            Uninitialized<Bundle<In, packed>> loaded[batch];
            SURI_UNROLL
            for (int row = 0; row < batch; ++row)
                loaded[row].set(
                    Bundle<In, packed>::at(rest.data() + suri::min(first + row * lanes, packs - 1) * packed));
            SURI_UNROLL
            for (int row = 0; row < batch; ++row)
                if (first + row * lanes < packs)
                    result.append(combinePack(loaded[row].get(), op, function), op);
        }
        SURI_UNROLL_BY(1)
        for (int i = packs * packed + lane; i < rest.size(); i += lanes)
            result.append(static_cast<T>(function(rest[i])), op);
        return result;
    }

    /// A thread's neighbouring elements, with several loads under way likewise.
    template <class Op, class Function>
    SURI_FN SURI_DETAIL_INLINE static Maybe<T> combineInOrder(In const* items, int count, Op const& op,
                                                              Function const& function) {
        constexpr int batch = suri::min(+stepItems, 4);
        Maybe<T> result;
        SURI_UNROLL_BY(1)
        for (int first = 0; first < count; first += batch) {
            Uninitialized<In> loaded[batch];
            SURI_UNROLL
            for (int i = 0; i < batch; ++i)
                loaded[i].set(items[suri::min(first + i, count - 1)]);
            SURI_UNROLL
            for (int i = 0; i < batch; ++i)
                if (first + i < count)
                    result.append(static_cast<T>(function(loaded[i].get())), op);
        }
        return result;
    }

    template <int count, class Op, class Function>
    SURI_FN SURI_DETAIL_INLINE static T combinePack(Bundle<In, count> const& pack, Op const& op,
                                                    Function const& function) {
        T result = static_cast<T>(function(pack[0]));
        SURI_UNROLL
        for (int k = 1; k < count; ++k)
            detail::assign(result, static_cast<T>(op(result, static_cast<T>(function(pack[k])))));
        return result;
    }

    /// Where order matters, the warp's total for the step; otherwise just the thread's.
    template <class Op, class Function>
    SURI_FN SURI_DETAIL_INLINE static T combineRows(auto const& acc, Uninitialized<Bundle<In, width>> const* loaded,
                                                    Op const& op, Function const& function) {
        Maybe<T> result;
        if constexpr (anyOrder<Op>) {
            auto const item = [&function, loaded](int row, int k) {
                return static_cast<T>(function(loaded[row].get()[k]));
            };
            // Down the columns, which a CPU does with vectors.
            T columns[width];
            SURI_UNROLL
            for (int k = 0; k < width; ++k)
                columns[k] = item(0, k);
            SURI_UNROLL
            for (int row = 1; row < rows; ++row)
                for (int k = 0; k < width; ++k)
                    columns[k] = op(columns[k], item(row, k));
            SURI_UNROLL
            for (int k = 0; k < width; ++k)
                result.append(columns[k], op);
        } else if constexpr (Policy::reduceThreads > 1 && rows > 1 && rows <= 16 &&
                             sizeof(T) * rows <= 2 * Policy::stepBytes) {
            Uninitialized<T> values[rows];
            SURI_UNROLL
            for (int row = 0; row < rows; ++row)
                values[row].set(combinePack(loaded[row].get(), op, function));
            return detail::reduceRows(acc.warp, values, op);
        } else {
            SURI_UNROLL
            for (int row = 0; row < rows; ++row)
                result.append(acc.warp.reduce(combinePack(loaded[row].get(), op, function), op), op);
        }
        return *result;
    }
};

template <class Policy, class TApi, class In, class Op, class Function, class Out>
void launchReduce(Queue<TApi> const& queue, Policy policy, In const& in, typename Out::Element const& init,
                  Op const& op, Function const& function, Out const& out) {
    using Kernel = Reduce<Policy, std::remove_const_t<typename In::Element>, typename Out::Element>;
    Index const head = Kernel::template peels<Op> ? detail::elementsBeforePacks<Kernel::width>(in.data()) : 0;
    Index const peeled = head < in.size() ? head : 0; // An empty view would not keep its buffer alive.
    Index const items = in.size() - peeled;

    Index const blockItems = Policy::reduceThreads * Kernel::stepItems;
    // On the CPU a block has to pay for waking a thread.
    Index const fewestSteps = Policy::reduceThreads == 1 ? 2 * Policy::tileBytes / Policy::stepBytes : 1;
    // Where the end of a block is a large part of its time, a second wave of them shows.
    Index mostBlocks = policy.reduceBlocks;
    if (policy.cachedMiB > 0 && !Kernel::template anyOrder<Op>)
        mostBlocks = Index{2} * queue.device().properties().multiprocessors;
    else if (policy.cachedMiB > 0 && items * Index{sizeof(typename In::Element)} <= Index{policy.cachedMiB} << 20)
        mostBlocks = queue.device().properties().multiprocessors;
    Index const steps = suri::max(suri::ceilDiv(items, mostBlocks * blockItems), fewestSteps);
    Index const blocks = suri::max(suri::ceilDiv(items, steps * blockItems), 1);

    ScratchLease const scratch{Access::stateOf(queue), Kernel::Totals::bytesFor(blocks)};
    queue.launch(WorkDiv{blocks, Policy::reduceThreads}, Kernel{}, in.subview(peeled, items), static_cast<int>(peeled),
                 init, op, function, out, steps, typename Kernel::Totals{scratch.data(), blocks});
}

/// `init` in the type of the result, which may be the elements'.
template <class T, class Init>
T startOf(Init const& init) {
    if constexpr (LosesSign<Init, T> || (LosesSign<Init, unsigned long> && isSame<T, __uint128_t>))
        if (init < 0)
            refuse(ErrorKind::invalidArgument, {"suri::reduce cannot start at ", static_cast<Index>(init),
                                                ", since it combines unsigned values. Give init a wider signed type."});
    if constexpr (LosesSign<T, Init>)
        if (static_cast<T>(init) < 0)
            refuse(ErrorKind::invalidArgument,
                   {"suri::reduce cannot start above ", maxIndex, ", since it combines signed values."});
    return static_cast<T>(init);
}

} // namespace detail

/// Leaves `init` and all `function(in[i])`, combined in order by `op`, in the one element of `out`.
template <class TApi, detail::Viewable In, class Op, class Function, detail::Writable Out,
          class Apis = detail::LaunchApis<TApi, In>>
void transformReduce(Queue<TApi> const& queue, In&& in, detail::InitFor<Out> const& init, Op const& op,
                     Function const& function, Out&& out) {
    constexpr char const* name = std::is_same_v<Function, detail::Unchanged> ? "suri::reduce" : "suri::transformReduce";
    auto const from = detail::input(name, in);
    auto const to = detail::output(name, out);
    detail::requireOneElement(name, to);
    detail::requireApart(name, from, to, detail::InPlace::refused);
    detail::requireOperation<detail::Combines<Op, detail::ElementIn<Out>>>();
    if constexpr (detail::Combines<Op, detail::ElementIn<Out>>)
        detail::withPolicy(name, queue, Apis{}, [&from, &init, &op, &function, &to](auto const& typed, auto policy) {
            detail::launchReduce(typed, policy, from, init, op, function, to);
        });
}

/// The same, which waits and returns the value: in the type of `init`, or of the function if that gives wider numbers.
template <class TApi, detail::Viewable In, class Init, class Op, class Function, class = detail::LaunchApis<TApi, In>>
auto transformReduce(Queue<TApi> const& queue, In&& in, Init const& init, Op const& op, Function const& function) {
    using Item = decltype(function(std::declval<detail::ElementIn<In> const&>()));
    using T = detail::Combined<typename detail::WithInit<Init, std::remove_cvref_t<Item>, Init>::Type, Op>;
    return detail::awaitResult<T>(queue, [&queue, &in, &init, &op, &function](auto& out) {
        suri::transformReduce(queue, in, detail::startOf<T>(init), op, function, out);
    });
}

/// Leaves `init` and all of `in`, combined in order by `op`, in the one element of `out`.
template <class TApi, detail::Viewable In, class Op, detail::Writable Out, class = detail::LaunchApis<TApi, In>>
void reduce(Queue<TApi> const& queue, In&& in, detail::InitFor<Out> const& init, Op const& op, Out&& out) {
    suri::transformReduce(queue, in, init, op, detail::Unchanged{}, out);
}

/// The same, which waits and returns the value: in the type of `init`, or of the elements if they are wider numbers.
template <class TApi, detail::Viewable In, class Init, class Op = detail::Plus, class = detail::LaunchApis<TApi, In>>
auto reduce(Queue<TApi> const& queue, In&& in, Init const& init, Op const& op = {}) {
    return suri::transformReduce(queue, in, init, op, detail::Unchanged{});
}

} // namespace suri
