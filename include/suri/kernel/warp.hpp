#pragma once

#include <suri/kernel/warp_part.hpp>

namespace suri {

/// The narrowest and the widest warp of any device, for sizing arrays.
inline constexpr int minWarpSize = 32;
inline constexpr int maxWarpSize = 64;

namespace detail {

/// Lanes that run together: `width()` neighbouring ranks of a block, or what is left of them in its last warp. Over a
/// WarpPart it is a sub-warp or a value's peers, whose lanes are numbered from 0.
template <class Thread>
class Warp : public Group<Thread, Level::warp> {
    using Base = Group<Thread, Level::warp>;
    using Base::thread_;
    using Collectives = typename Base::Collectives;

public:
    SURI_FN SURI_DETAIL_INLINE explicit Warp(Thread const& thread) : Base{thread} {}

    SURI_FN SURI_DETAIL_INLINE int rank() const { return thread_.lane(); }

    /// The lanes that are present.
    SURI_FN SURI_DETAIL_INLINE int size() const { return thread_.lanes(); }

    /// The hardware's lanes: a constant on a GPU.
    SURI_FN SURI_DETAIL_INLINE int width() const {
        detail::noteUse<Thread, Use::lanes>();
        return thread_.warpWidth();
    }

    /// This lane's share of the indices of `extent`.
    template <IndexSpace TExtent>
    SURI_FN SURI_DETAIL_INLINE auto each(TExtent extent) const {
        return this->share(extent, Membership<1>{rank(), size(), rank(), size()});
    }

    /// Calls `function(index)` for each index that `each(extent)` gives. A sub-warp's loop is short, so on a GPU it
    /// makes four calls a round, whose loads overlap.
    template <IndexSpace TExtent, class Function>
    SURI_FN SURI_DETAIL_INLINE void forEach(TExtent extent, Function&& function) const {
        if constexpr (isSame<IndexIn<TExtent>, Index> &&
                      requires { requires Thread::fixedLanes > 0 && !Thread::Whole::onHost; }) {
            constexpr int batch = 4;
            Index const end = detail::originOf(extent) + suri::max(detail::extentOf(extent), 0);
            SURI_UNROLL_BY(1)
            for (Index first = detail::originOf(extent) + rank(); first < end; first += batch * size()) {
                auto const left = static_cast<int>(suri::min(end - first, batch * minWarpSize));
                SURI_UNROLL
                for (int i = 0; i < batch; ++i)
                    if (Index const index = first + i * size(); i == 0 || i * size() < left)
                        function(index);
            }
        } else {
            detail::forEachIn(each(extent), function);
        }
    }

    /// The value of lane `source`, which must be present.
    template <TriviallyCopyable T>
    SURI_FN SURI_DETAIL_INLINE T shuffle(T value, Index source, SourceLine where = {}) const {
        detail::noteUse<Thread, Use::lanes>();
        return Collectives::shuffle(thread_, value, saturate(source), where);
    }

    /// The value of the lane `distance` below, or this lane's own if there is none.
    template <TriviallyCopyable T>
    SURI_FN SURI_DETAIL_INLINE T shuffleUp(T value, Index distance, SourceLine where = {}) const {
        detail::noteUse<Thread, Use::lanes>();
        return Collectives::shuffleUp(thread_, value, saturate(distance), where);
    }

    /// The value of the lane `distance` above, or this lane's own if there is none.
    template <TriviallyCopyable T>
    SURI_FN SURI_DETAIL_INLINE T shuffleDown(T value, Index distance, SourceLine where = {}) const {
        detail::noteUse<Thread, Use::lanes>();
        return Collectives::shuffleDown(thread_, value, saturate(distance), where);
    }

    /// The value of lane `rank() ^ mask`, or this lane's own if there is none.
    template <TriviallyCopyable T>
    SURI_FN SURI_DETAIL_INLINE T shuffleXor(T value, Index mask, SourceLine where = {}) const {
        detail::noteUse<Thread, Use::lanes>();
        return Collectives::shuffleXor(thread_, value, saturate(mask), where);
    }

    /// The lanes that gave true.
    SURI_FN SURI_DETAIL_INLINE LaneMask ballot(bool predicate, SourceLine where = {}) const {
        detail::noteUse<Thread, Use::lanes>();
        return ranksIn(Collectives::ballot(thread_, predicate, where));
    }

    /// The lanes that gave the same value as this one, bit for bit.
    template <TriviallyCopyable T>
    SURI_FN SURI_DETAIL_INLINE LaneMask match(T value, SourceLine where = {}) const {
        return ranksIn(lanesWith(value, where));
    }

    /// Those lanes as a group, with all that a warp has.
    template <TriviallyCopyable T>
    SURI_FN SURI_DETAIL_INLINE auto peers(T value, SourceLine where = {}) const {
        using Part = WarpPart<RemoveCvref<decltype(detail::wholeOf(thread_))>, 0>;
        return Warp<Part>{Part{detail::wholeOf(thread_), lanesWith(value, where)}};
    }

private:
    SURI_FN SURI_DETAIL_INLINE LaneMask ranksIn(LaneMask lanes) const {
        if constexpr (PartOfWarp<Thread>)
            return thread_.ranksIn(lanes);
        else
            return lanes;
    }

    template <class T>
    SURI_FN SURI_DETAIL_INLINE LaneMask lanesWith(T const& value, SourceLine where) const {
        static_assert(__has_unique_object_representations(T) || isVec<T> || Real<T> || ShortFloat<T>,
                      "match and peers compare bits: give them a number, or a struct of integers without padding");
        detail::noteUse<Thread, Use::lanes>();
        return Collectives::match(thread_, value, where);
    }
};

} // namespace detail
} // namespace suri
