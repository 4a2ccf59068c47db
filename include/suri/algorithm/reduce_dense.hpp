// The reduction of a flat View. Each warp walks a stretch of the input in 16-byte packs.
#pragma once

#include <suri/algorithm/launch.hpp>
#include <suri/algorithm/reduce_blocks.hpp>
#include <suri/algorithm/reduce_rows.hpp>

namespace suri::detail {

template <class Policy, class In, class T>
struct Reduce {
    using EndsSoon = void;

    static constexpr Vec block{Policy::reduceThreads};
    static constexpr int width = packWidth<In>;
    static constexpr int rows = detail::powerOfTwoIn(packsIn<Policy::stepBytes, In>);
    static constexpr int stepItems = rows * width; ///< Of one thread.
    using Totals = TileState<T, Policy::ordersMemory>;

    template <class Op>
    static constexpr bool anyOrder = AnyOrder<Op, T>;

    /// Whether the elements before the first aligned pack are taken by themselves, since no order can change the
    /// result.
    template <class Op>
    static constexpr bool peels = Commutes<Op, T> && width > 1 && alignof(In) == sizeof(In);

    /// A block's stretch has `steps` steps. The `peeled` elements lie before `in`.
    template <class Op, class Function, class Out>
    SURI_FN void operator()(auto const& acc, View<In const> in, int peeled, T const& init, Op const& op,
                            Function const& function, View<Out> out, Index steps, Totals totals) const {
        TileId const id = detail::takeBlockId(acc, totals);
        Maybe<T> total = walkStretch(acc, in, op, function, steps);
        if constexpr (peels<Op>) {
            SURI_UNROLL_BY(1)
            for (int i = acc.block.rank(); i < (acc.grid.block() == 0 ? peeled : 0); i += Policy::reduceThreads)
                total.append(static_cast<T>(function(in.data()[-1 - i])), op);
        }
        detail::combineBlocks(acc, total, op, totals, id, AfterInit<T>{init}, out);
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
                own.append(detail::reduceItems<T, suri::min(+stepItems, 4)>(
                               in.data() + first, static_cast<int>(suri::min(end - first, +stepItems)), op, function),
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
        } else if constexpr (Policy::reduceThreads > 1 && reducesInRows<T> && rows > 1 && rows <= 16 &&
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

template <class T, class Policy, class TApi, class In, class Op, class Function, class Out>
void launchDenseReduce(Queue<TApi> const& queue, Policy policy, In const& in, TypeIdentity<T> const& init, Op const& op,
                       Function const& function, Out const& out) {
    using Kernel = Reduce<Policy, std::remove_const_t<typename In::Element>, T>;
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

} // namespace suri::detail
