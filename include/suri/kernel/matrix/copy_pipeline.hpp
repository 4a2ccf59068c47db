#pragma once

#include <suri/kernel/acc.hpp>
#include <suri/kernel/matrix/matrix_views.hpp>

namespace suri {
namespace detail {

/// How this pass's hardware copies: see api/copy_engine.hpp. `start(copy)` has a thread's share of a TileCopy begin,
/// and `wait(n)` ends all but its latest n.
template <class Later>
class CopyEngine;

/// Copies a Pack at once.
struct PlainMove {
    template <class TPack>
    SURI_FN SURI_DETAIL_INLINE void operator()(TPack& to, TPack const& from) const {
        to = from;
    }
};

/// A thread's share of a copy that fills `to`, with zeros where `from` has ended. It goes along the rows of `to`.
template <class T>
struct TileCopy {
    static constexpr int width = packWidth<T>;
    using Chunk = Pack<T, width>;

    /// `move(to, from)` copies an aligned Chunk, and may do so later.
    template <class Move>
    SURI_FN SURI_DETAIL_INLINE void run(Move const& move) const {
        if (!isInChunks())
            return forEachPlace<1>([this](unsigned row, unsigned column) {
                to(row, column) = detail::loadOrZeros<1>(from, row, column, false)[0];
            });
        bool const aligned = detail::rowsAlign<width>(from);
        auto const across = static_cast<unsigned>(to.extent(1) / width);
        if (aligned && from.extent() == to.extent() && across > 0 && threads % across == 0)
            return moveWhole(move, across);
        forEachPlace<width>([this, &move, aligned](unsigned row, unsigned column) {
            auto& target = reinterpret_cast<Chunk&>(to(row, column));
            if (aligned && row < from.extent(0) && column + width <= from.extent(1))
                move(target, reinterpret_cast<Chunk const&>(from(row, column)));
            else
                detail::storePack<T>(target, detail::loadOrZeros<width>(from, row, column, false));
        });
    }

    /// Sets every bit of the share, which makes a real a NaN.
    SURI_FN void spoil() const {
        auto const spoilPlace = [this](int count) {
            return [this, count](unsigned row, unsigned column) {
                __builtin_memset(static_cast<void*>(&to(row, column)), 0xff, count * sizeof(T));
            };
        };
        isInChunks() ? forEachPlace<width>(spoilPlace(width)) : forEachPlace<1>(spoilPlace(1));
    }

    StridedView<T const, 2> from;
    StridedView<T, 2> to;
    unsigned rank;
    unsigned threads;

private:
    SURI_FN SURI_DETAIL_INLINE bool isInChunks() const {
        return to.extent(1) % width == 0 && detail::rowsAlign<width>(to);
    }

    template <int count, class Function>
    SURI_FN SURI_DETAIL_INLINE void forEachPlace(Function const& function) const {
        auto const across = static_cast<unsigned>(to.extent(1) / count);
        SURI_UNROLL_BY(1)
        for (unsigned i = rank; i < static_cast<unsigned>(to.extent(0)) * across; i += threads)
            function(i / across, i % across * count);
    }

    /// Each thread keeps to one column of chunks.
    template <class Move>
    SURI_FN SURI_DETAIL_INLINE void moveWhole(Move const& move, unsigned across) const {
        auto const height = static_cast<unsigned>(to.extent(0));
        unsigned const step = threads / across;
        unsigned const row = rank / across;
        T const* source = from.data() + row * from.strides()[0] + rank % across * width;
        T* target = to.data() + row * to.strides()[0] + rank % across * width;
        SURI_UNROLL_BY(8)
        for (unsigned first = 0; first < height; first += step) {
            if (height % step == 0 || first + row < height)
                move(*reinterpret_cast<Chunk*>(target), *reinterpret_cast<Chunk const*>(source));
            source += step * from.strides()[0];
            target += step * to.strides()[0];
        }
    }
};

/// The most copies that `wait` can leave under way.
inline constexpr int mostPendingCopies = 15;

/// What `suri::copyPipeline` gives. Every thread of the group makes each call, with the same views.
template <class TGroup>
class CopyPipeline {
public:
    SURI_FN SURI_DETAIL_INLINE explicit CopyPipeline(TGroup const& group) : group_{group} {}
    CopyPipeline(CopyPipeline const&) = delete;
    CopyPipeline& operator=(CopyPipeline const&) = delete;
    SURI_FN SURI_DETAIL_INLINE ~CopyPipeline() { engine_.wait(0); }

    /// Starts to copy a view of one or two axes to another that is no smaller, and to set the rest of that to zeros.
    /// Leave both alone until `wait` has ended the copy.
    template <EitherView From, EitherView To>
    SURI_FN SURI_DETAIL_INLINE void start(From const& from, To const& to, SourceLine where = {}) {
        using T = ValueOfView<From>;
        constexpr bool valid = isSame<T, typename To::Element> && From::rank == To::rank && To::rank <= 2;
        static_assert(valid, "a pipeline copies between views of one element type and of one or two axes, and not to "
                             "a const one");
        if constexpr (valid) {
            TileCopy<T> copy{asMatrix<T const>(from), asMatrix<T>(to), static_cast<unsigned>(group_.rank()),
                             static_cast<unsigned>(group_.size())};
            SURI_DETAIL_REQUIRE_AT(T, where,
                                   copy.from.extent(0) <= copy.to.extent(0) &&
                                       copy.from.extent(1) <= copy.to.extent(1) && to.size() >> 31 == 0,
                                   "the copy's target holds its source", "a pipeline cannot copy ", from.extent(),
                                   " elements to ", to.extent(),
                                   ": the target must hold the source, and be below 2^31");
            if (copy.to.strides()[0] == 1 && copy.to.strides()[1] != 1) {
                copy.from = suri::transposed(copy.from);
                copy.to = suri::transposed(copy.to);
            }
            SURI_DETAIL_NO_HOIST(copy.rank);
            copy.from = detail::unhoisted(copy.from);
            engine_.start(copy);
        }
    }

    /// Ends all copies but the latest `pending`, of which there are at most 15, and then is the group's `sync`.
    SURI_FN SURI_DETAIL_INLINE void wait(int pending = 0, SourceLine where = {}) {
        engine_.wait(suri::clamp(pending, 0, +mostPendingCopies));
        group_.sync(where);
    }

private:
    template <class T, class TView>
    SURI_FN SURI_DETAIL_INLINE static StridedView<T, 2> asMatrix(TView const& view) {
        if constexpr (TView::rank == 2)
            return view;
        else
            return StridedView<T, 2>{view.data(), {1, view.size()}, {0, view.strides()[0]}};
    }

    TGroup group_;
    CopyEngine<TGroup> engine_;
};

} // namespace detail

/// Copies by a block, warp or sub-warp from global to shared memory, which go on while it computes.
template <class Thread>
SURI_FN SURI_DETAIL_INLINE auto copyPipeline(detail::Block<Thread> const& block) {
    return detail::CopyPipeline<detail::Block<Thread>>{block};
}

template <class Thread>
SURI_FN SURI_DETAIL_INLINE auto copyPipeline(detail::Warp<Thread> const& warp) {
    return detail::CopyPipeline<detail::Warp<Thread>>{warp};
}

} // namespace suri
