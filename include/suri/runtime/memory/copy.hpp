// Takes the types off a copy, and hands it to the runtime.
#pragma once

#include <suri/runtime/memory/erased_view.hpp>

namespace suri::detail {

void copyViews(QueueRef queue, ErasedView const& from, ErasedView const& to);

/// Makes the checks of a copy. Says whether it is between buffers of the queue's device, and has elements.
bool isCopyOnDevice(QueueRef queue, ErasedView const& from, ErasedView const& to);

/// A user's compile error lands here, unless it is `quiet`: Clang cannot both fail an assertion and give the result.
template <bool quiet, class From, class To>
constexpr bool copyable() {
    constexpr bool viewable = Viewable<From> && Viewable<To>;
    static_assert(quiet || viewable,
                  "a copy takes buffers, views and contiguous ranges: for a pointer, write suri::View{pointer, count}");
    if constexpr (viewable) {
        using Source = ViewOf<From>;
        using Target = ViewOf<To>;
        using T = std::remove_const_t<typename Source::Element>;
        constexpr bool writable = !std::is_const_v<typename Target::Element>;
        constexpr bool alike = std::is_same_v<T, std::remove_const_t<typename Target::Element>>;
        constexpr bool ranked = Source::rank == Target::rank || Source::rank == 1 || Target::rank == 1;
        static_assert(quiet || writable, "the target of a copy is const");
        static_assert(quiet || alike, "the source and the target of a copy must have one element type");
        static_assert(quiet || TriviallyCopyable<T>, "the elements of a copy must be trivially copyable");
        static_assert(quiet || ranked, "the source and the target of a copy must have one rank, unless one is flat");
        return writable && alike && TriviallyCopyable<T> && ranked;
    }
    return false;
}

} // namespace suri::detail
