#pragma once

#include <suri/kernel/acc.hpp>
#include <suri/kernel/matrix/warp_tile.hpp>

namespace suri {
namespace detail {

template <class T, class Sum>
concept MultipliesInto = (Float16<T> && isSame<Sum, float>) || (isSame<T, signed char> && isSame<Sum, int>) ||
                         (isSame<T, double> && isSame<Sum, double>);

/// How many of the warps that share a tile lie one above another, so that their parts are most nearly square. It is 0
/// if they cannot have equal parts.
SURI_FN constexpr int warpsDown(int warps, int rows, int columns) {
    int best = 0;
    for (int down = 1; down <= warps; ++down) {
        int const across = warps / down;
        if (down * across == warps && rows % (down * fragmentSide) == 0 && columns % (across * fragmentSide) == 0 &&
            (best == 0 || rows / down + columns / across < rows / best + columns / (warps / best)))
            best = down;
    }
    return best;
}

/// What `suri::accumulator` gives. The CPU works in warps of 32 lanes: where a simulated one is wider, and has the tile
/// to itself, the rest stand by.
template <class Thread, Level level, class Sum, int rows, int columns>
class Accumulator {
    using Cores = Conditional<Thread::onHost, PlainCores<MmaResultLayout>, MatrixCores<Thread>>;

    static constexpr int lanes = Cores::template Layout<Sum>::lanes;
    static constexpr int warps = level == Level::warp ? 1 : fixedThreadsOf<typename Thread::Kernel> / lanes;
    static constexpr int down = detail::warpsDown(warps, rows, columns);
    static constexpr int across = warps / down;

    using Tile = WarpTile<Cores, Sum, rows / down, columns / across>;

public:
    SURI_FN SURI_DETAIL_INLINE Accumulator(Thread const& thread, SourceLine where)
        : thread_{&thread}, tile_{static_cast<unsigned>(thread.threadRank()) % lanes, warp() / across * (rows / down),
                                  warp() % across * (columns / across)} {
        SURI_DETAIL_REQUIRE_AT(Sum, where, thread.lanes() == thread.warpWidth(), "an accumulator's warp is full",
                               "an accumulator needs a full warp, and this one has ", thread.lanes(), " of ",
                               thread.warpWidth(), " lanes: give the block a multiple of 64 threads");
    }

    /// Adds the product of two views, of up to `rows` x k and k x `columns`. What is missing of either counts as 0.
    /// Every thread of the group makes the call, with the same views. It is no barrier.
    template <MatrixView A, MatrixView B>
    SURI_FN SURI_DETAIL_INLINE void multiplyAdd(A const& a, B const& b, SourceLine where = {}) {
        using T = ValueOfView<A>;
        constexpr bool valid = MultipliesInto<T, Sum> && isSame<T, ValueOfView<B>>;
        static_assert(valid, "multiplyAdd takes two views of Half or of BFloat16 into float, of int8_t into int, or of "
                             "double into double");
        SURI_DETAIL_REQUIRE_AT(T, where, a.extent(0) <= rows && b.extent(1) <= columns,
                               "the product fits the accumulator", "the product of ", a.extent(), " and ", b.extent(),
                               " is larger than the accumulator of ", rows, " x ", columns);
        if constexpr (Thread::onHost)
            Thread::template Collectives<Level::warp>::converge(*thread_, "multiplyAdd", where);
        if constexpr (valid) {
            Index const depth = suri::min(a.extent(1), b.extent(0));
            if (takesPart())
                tile_.multiplyAdd(
                    StridedView<T const, 2>{a.data(), {a.extent(0), depth}, a.strides()},
                    StridedView<T const, 2>{b.data(), {b.extent(1), depth}, detail::reversed(b.strides())},
                    a.extent(0) == rows && b.extent(1) == columns);
        }
    }

    /// Calls `function(at, value)` for each element that this thread holds, with its place as a Vec<2> and a reference.
    template <class Function>
    SURI_FN SURI_DETAIL_INLINE void forEach(Function&& function) {
        visit<true>({}, function);
    }

    /// The same for those within `extent`.
    template <class Function>
    SURI_FN SURI_DETAIL_INLINE void forEach(Vec<2> const& extent, Function&& function) {
        if (Cores::hasPathForWholeTiles && extent[0] >= rows && extent[1] >= columns)
            visit<true>(extent, function);
        else
            visit<false>(extent, function);
    }

    /// Writes as many elements as the view holds, rounded to its type. It is no barrier.
    template <MatrixView C>
    SURI_FN SURI_DETAIL_INLINE void store(C const& c) const {
        using T = typename C::Element;
        constexpr bool valid =
            isSame<T, ValueOfView<C>> && (Real<T> || Float16<T> || (Integer<T> && Integer<Sum> && sizeof(T) >= 4));
        static_assert(valid, "store takes a view of reals or 16-bit floats, or for a sum of int one of integers that "
                             "hold it, and no const one");
        if constexpr (valid) {
            constexpr int adjacent = Tile::Layout::adjacent;
            auto const to = detail::unhoisted(StridedView<T, 2>{c});
            if (!takesPart())
                return;
            if (adjacent > 1 && suri::min(to.extent(1), columns) % adjacent == 0 && detail::rowsAlign<adjacent>(to))
                storeBy<adjacent>(to);
            else
                storeBy<1>(to);
        }
    }

private:
    SURI_FN SURI_DETAIL_INLINE unsigned warp() const {
        return warps == 1 ? 0 : static_cast<unsigned>(thread_->threadRank()) / lanes;
    }

    SURI_FN SURI_DETAIL_INLINE bool takesPart() const {
        return !Thread::onHost || level == Level::block || thread_->lane() < lanes;
    }

    /// How many rows or columns an extent has from this lane's first on, as far as that matters.
    SURI_FN SURI_DETAIL_INLINE static int roomIn(Index length, Index first) {
        int room = static_cast<int>(suri::clamp(length, 0, suri::max(rows, columns))) - static_cast<int>(first);
        SURI_DETAIL_NO_HOIST(room);
        return room;
    }

    /// It goes down the columns, so that the compiler loads what depends on one only once.
    template <bool whole, class Function>
    SURI_FN SURI_DETAIL_INLINE void visit(Vec<2> const& extent, Function& function) {
        if (!takesPart())
            return;
        Vec<2> const first = tile_.origin();
        int const width = whole ? columns : roomIn(extent[1], first[1]);
        SURI_UNROLL
        for (int j = 0; j < Tile::ownColumns; ++j) {
            int const height = whole ? rows : Tile::column(j) < width ? roomIn(extent[0], first[0]) : 0;
            SURI_UNROLL
            for (int i = 0; i < Tile::ownRows; ++i)
                if (Tile::row(i) < height)
                    function(first + Vec<2>{Tile::row(i), Tile::column(j)}, tile_.at(i, j));
        }
    }

    template <int count, class T>
    SURI_FN SURI_DETAIL_INLINE void storeBy(StridedView<T, 2> const& to) const {
        Vec<2> const first = tile_.origin();
        Vec<2> const strides{to.strides()[0], count > 1 ? 1 : to.strides()[1]};
        int const height = roomIn(to.extent(0), first[0]);
        Index line = first[0] * strides[0] + first[1] * strides[1];
        SURI_UNROLL
        for (int i = 0; i < Tile::ownRows; ++i) {
            int const width = Tile::row(i) < height ? roomIn(to.extent(1), first[1]) : 0;
            SURI_UNROLL
            for (int j = 0; j < Tile::ownColumns; j += count) {
                Pack<T, count> pack;
                for (int k = 0; k < count; ++k)
                    pack[k] = static_cast<T>(tile_.at(i, j + k));
                if (Tile::column(j) < width)
                    detail::storePack<T>(
                        reinterpret_cast<Pack<T, count>&>(to.data()[line + Tile::column(j) * strides[1]]), pack);
            }
            line += (Tile::row(i + 1) - Tile::row(i)) * strides[0];
        }
    }

    Thread const* thread_;
    Tile tile_;
};

// A user's compile error lands here. It is the same for every device.
template <class Thread, Level level, class Sum, int rows, int columns>
SURI_FN constexpr bool isValidAccumulator() {
    constexpr int threads = fixedThreadsOf<typename Thread::Kernel>;
    constexpr bool sums = OneOf<Sum, float, int, double>;
    constexpr bool sides = rows > 0 && columns > 0 && rows % fragmentSide == 0 && columns % fragmentSide == 0;
    constexpr bool whole = level == Level::warp || (threads > 0 && threads % maxWarpSize == 0);
    constexpr bool shares = level == Level::warp || detail::warpsDown(threads / minWarpSize, rows, columns) > 0;
    static_assert(sums, "an accumulator holds float, int or double");
    static_assert(sides, "an accumulator's rows and columns are multiples of 16");
    static_assert(whole, "a block's accumulator needs a fixed block of a multiple of 64 threads");
    static_assert(shares || !whole || !sides,
                  "each 32 threads of the block must get an equal part of its accumulator, in multiples of 16 x 16");
    return sums && sides && whole && shares;
}

} // namespace detail

/// A matrix of zeros in the registers of a warp or a block, to which the matrix cores add products. Sums of `float`
/// are of Half or BFloat16, and those of `int` of `int8_t`.
template <class Sum, int rows, int columns, class Thread, detail::Level level>
SURI_FN SURI_DETAIL_INLINE auto accumulator(detail::Group<Thread, level> const& group, detail::SourceLine where = {}) {
    using detail::Level;
    constexpr bool ofGroup = level != Level::grid && !detail::PartOfWarp<Thread>;
    static_assert(ofGroup, "an accumulator belongs to acc.warp or acc.block");
    auto const& thread = detail::wholeOf(detail::Group<Thread, level>::threadOf(group));
    using Whole = detail::RemoveCvref<decltype(thread)>;
    detail::noteUse<Whole, detail::Use::lanes>();
    if constexpr (!ofGroup)
        return detail::Accumulator<Whole, Level::warp, Sum, rows, columns>{thread, where};
    else if constexpr (detail::isValidAccumulator<Whole, level, Sum, rows, columns>())
        return detail::Accumulator<Whole, level, Sum, rows, columns>{thread, where};
    else
        return detail::Accumulator<Whole, Level::warp, float, 16, 16>{thread, where};
}

} // namespace suri
