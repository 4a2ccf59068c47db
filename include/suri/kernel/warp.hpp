#pragma once

#include <suri/kernel/group.hpp>

namespace suri {

/// One bit for each lane of a warp, lane 0 lowest. It has 64 bits on every device.
using LaneMask = unsigned long;

/// The narrowest and the widest warp of any device, for sizing arrays.
inline constexpr int minWarpSize = 32;
inline constexpr int maxWarpSize = 64;

namespace detail {

/// Lanes that run together: `width()` neighbouring ranks of a block, or what is left of them in its last warp.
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
    template <Extent TExtent>
    SURI_FN SURI_DETAIL_INLINE auto each(TExtent extent) const {
        return this->share(extent, Membership<1>{rank(), size(), rank(), size()});
    }

    /// Calls `function(index)` for each index that `each(extent)` gives.
    template <Extent TExtent, class Function>
    SURI_FN SURI_DETAIL_INLINE void forEach(TExtent extent, Function&& function) const {
        detail::forEachIn(each(extent), function);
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
        return Collectives::ballot(thread_, predicate, where);
    }
};

} // namespace detail
} // namespace suri
