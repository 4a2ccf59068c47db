// The first parameter of a kernel.
#pragma once

#include <suri/kernel/shared_object.hpp>
#include <suri/kernel/warp.hpp>

namespace suri {
namespace detail {

/// A warp's or sub-warp's place among those of its block.
template <class Thread, class Lanes>
SURI_FN SURI_DETAIL_INLINE Membership<1> placeInBlock(Thread const& thread, Warp<Lanes> const& group) {
    if constexpr (PartOfWarp<Lanes>)
        static_assert(Lanes::fixedLanes > 0, "each shares an extent among sub-warps, warps or blocks, not among peers");
    auto const width = static_cast<unsigned>(Warp<Lanes>::threadOf(group).warpWidth());
    Index const place = static_cast<unsigned>(thread.threadRank()) / width;
    Index const count = (static_cast<unsigned>(thread.threadCount()) + width - 1) / width;
    return {place, count, place, count};
}

/// The threads that share shared memory.
template <class Thread>
class Block : public Group<Thread, Level::block> {
    using Base = Group<Thread, Level::block>;
    using Base::thread_;
    static constexpr int N = Thread::rank;

public:
    SURI_FN SURI_DETAIL_INLINE explicit Block(Thread const& thread) : Base{thread} {}

    SURI_FN SURI_DETAIL_INLINE int rank() const { return thread_.threadRank(); }
    SURI_FN SURI_DETAIL_INLINE int size() const {
        detail::noteUse<Thread, Use::blockShape>();
        return thread_.threadCount();
    }
    SURI_FN SURI_DETAIL_INLINE Vec<N> thread() const {
        detail::noteUse<Thread, Use::blockShape>();
        return thread_.thread();
    }
    SURI_FN SURI_DETAIL_INLINE Vec<N> threads() const {
        detail::noteUse<Thread, Use::blockShape>();
        return thread_.threads();
    }

    /// This thread's share of the indices of `extent`.
    template <IndexSpace TExtent>
    SURI_FN SURI_DETAIL_INLINE auto each(TExtent extent) const {
        return this->share(extent, Membership<N>{thread_.thread(), thread_.threads(), rank(), thread_.threadCount()});
    }

    /// The share of this thread's warp or sub-warp. All its lanes get the same, so the loop may hold its collectives.
    template <IndexSpace TExtent, class Lanes>
    SURI_FN SURI_DETAIL_INLINE auto each(TExtent extent, Warp<Lanes> const& group) const {
        return this->template share<Level::grid>(extent, detail::placeInBlock(thread_, group));
    }

    /// Calls `function(index)` for each index that `each(extent)` gives.
    template <IndexSpace TExtent, class Function>
    SURI_FN SURI_DETAIL_INLINE void forEach(TExtent extent, Function&& function) const {
        detail::forEachIn(each(extent), function);
    }
};

/// All threads of the launch. Only a cooperative kernel may use its collectives.
template <class Thread>
class Grid : public Group<Thread, Level::grid> {
    using Base = Group<Thread, Level::grid>;
    using Base::thread_;
    static constexpr int N = Thread::rank;

public:
    SURI_FN SURI_DETAIL_INLINE explicit Grid(Thread const& thread) : Base{thread} {}

    /// The linear index of the block times `block.size()`, plus `block.rank()`.
    SURI_FN SURI_DETAIL_INLINE Index rank() const {
        detail::noteUse<Thread, Use::gridIndex>();
        return thread_.blockRank() * thread_.threadCount() + thread_.threadRank();
    }

    SURI_FN SURI_DETAIL_INLINE Index size() const {
        detail::noteUse<Thread, Use::gridSize>();
        return thread_.blockCount() * thread_.threadCount();
    }
    SURI_FN SURI_DETAIL_INLINE Vec<N> thread() const { return block() * thread_.threads() + thread_.thread(); }
    SURI_FN SURI_DETAIL_INLINE Vec<N> threads() const { return blocks() * thread_.threads(); }
    SURI_FN SURI_DETAIL_INLINE Vec<N> block() const {
        detail::noteUse<Thread, Use::gridIndex>();
        return thread_.block();
    }
    SURI_FN SURI_DETAIL_INLINE Vec<N> blocks() const {
        detail::noteUse<Thread, Use::gridSize>();
        return thread_.blocks();
    }

    /// This thread's share of the indices of `extent`: the same on every call with that extent.
    template <IndexSpace TExtent>
    SURI_FN SURI_DETAIL_INLINE auto each(TExtent extent) const {
        Membership<N> const group{thread(), threads(), rank(), size()};
        if constexpr (requires { requires Thread::hasRuns; })
            return detail::shareOut(extent, group, [this](auto const&... axes) { return thread_.run(axes...); });
        else
            return this->share(extent, group);
    }

    /// Calls `function(index)` for each index that `each(extent)` gives. A thread's run of items is unrolled, however
    /// large the function is.
    template <IndexSpace TExtent, class Function>
    SURI_FN SURI_DETAIL_INLINE void forEach(TExtent extent, Function&& function) const {
        detail::forEachIn(each(extent), function);
    }

    /// This block's share of the indices of `extent`. All its threads get the same, so the loop may hold barriers.
    template <IndexSpace TExtent>
    SURI_FN SURI_DETAIL_INLINE auto eachBlock(TExtent extent) const {
        return this->share(extent, Membership<N>{block(), blocks(), thread_.blockRank(), thread_.blockCount()});
    }

    /// The share of this thread's block, warp or sub-warp. All threads of that group get the same, so the loop may hold
    /// its collectives.
    template <IndexSpace TExtent>
    SURI_FN SURI_DETAIL_INLINE auto each(TExtent extent, Block<Thread> const&) const {
        return eachBlock(extent);
    }

    template <IndexSpace TExtent, class Lanes>
    SURI_FN SURI_DETAIL_INLINE auto each(TExtent extent, Warp<Lanes> const& group) const {
        detail::noteUse<Thread, Use::gridSize>();
        Membership<1> const inBlock = detail::placeInBlock(thread_, group);
        Index const place = thread_.blockRank() * inBlock.size + inBlock.rank;
        Index const count = thread_.blockCount() * inBlock.size;
        return this->share(extent, Membership<1>{place, count, place, count});
    }
};

template <class Thread>
class Acc {
    using Kernel = typename Thread::Kernel;

public:
    static constexpr int maxWarpWidth = Thread::maxWarpWidth;

    SURI_FN SURI_DETAIL_INLINE explicit Acc(Thread const& thread)
        : warp{thread}, block{thread}, grid{thread}, thread_{thread} {}

    /// A reference to the block's object of the kernel's `Shared` type. Members without an initialiser start
    /// uninitialised.
    SURI_FN SURI_DETAIL_INLINE auto& shared() const {
        detail::noteUse<Thread, Use::blockShape>();
        static_assert(HasShared<Kernel>, "acc.shared() needs a public struct Shared { ... }; in the kernel");
        if constexpr (HasShared<Kernel>)
            return *static_cast<SharedObject<typename Kernel::Shared>*>(thread_.shared());
        else
            return *this;
    }

    /// A view for each type of the kernel's `suri::arrays`, to take apart by a structured binding.
    SURI_FN SURI_DETAIL_INLINE auto dynamicShared() const {
        constexpr bool declared = RemoveCvref<decltype(thread_.config())>::count > 0;
        static_assert(declared, "acc.dynamicShared() needs a public static function dynamicShared in the kernel");
        if constexpr (declared)
            return thread_.config().views([this](int i) { return thread_.dynamicArray(i); });
    }

    Warp<Thread> warp;
    Block<Thread> block;
    Grid<Thread> grid;

private:
    Thread const& thread_;
};

} // namespace detail

/// N neighbouring lanes of this thread's warp, with all that a warp has. Sub-warps of one warp may take different
/// paths.
template <int N, class Thread>
SURI_FN SURI_DETAIL_INLINE auto subwarp(detail::Acc<Thread> const& acc) {
    constexpr bool valid = N >= 1 && N <= minWarpSize && (N & (N - 1)) == 0;
    static_assert(valid, "a sub-warp has 1, 2, 4, 8, 16 or 32 lanes");
    detail::noteUse<Thread, detail::Use::lanes>();
    using Part = detail::WarpPart<Thread, valid ? N : 1>;
    return detail::Warp<Part>{Part{detail::Warp<Thread>::threadOf(acc.warp)}};
}

/// The widest warp that an accessor of this type can meet: exact on a GPU, and `maxWarpSize` on the CPU.
template <class TAcc>
inline constexpr int maxWarpSizeOf = detail::RemoveCvref<TAcc>::maxWarpWidth;

} // namespace suri
