// The kernels behind `queue.forEach` and `queue.fill`.
#pragma once

#include <suri/core/view.hpp>
#include <suri/kernel/runs.hpp>

namespace suri::detail {

/// Keeps nvcc from preparing an address for each access ahead of a loop that mostly runs once.
template <class TIndex>
SURI_FN SURI_DETAIL_INLINE TIndex opaque(TIndex index) {
    Vec<rankOf<TIndex>> axes = index;
    auto slowest = static_cast<unsigned>(axes[0]);
    SURI_DETAIL_OPAQUE(slowest);
    axes[0] = slowest;
    return axes;
}

/// The function is an argument, not a member: nvcc's lambdas have another size on the host.
struct ForEach {
    using WalksItsExtent = void;

    template <class TExtent, class Function>
    SURI_FN void operator()(auto const& acc, TExtent const& extent, Function const& function) const {
        auto items = acc.grid.each(extent);
        if constexpr (requires { requires RemoveCvref<decltype(items.nest())>::mayBeUsual; }) {
            if (items.nest().isUsual()) {
                SURI_UNROLL
                for (int item = 0; item < usualRunLength; ++item, ++items)
                    call(function, *items);
                return;
            }
            SURI_UNROLL_BY(1)
            for (auto const index : items)
                call(function, detail::opaque(index));
        } else {
            for (auto const index : items)
                function(index);
        }
    }

private:
    SURI_FN SURI_DETAIL_INLINE static void call(auto const& function, auto const index) { function(index); }
};

struct Fill {
    using HasOneEntryPoint = void;

    template <class T, int N>
    SURI_FN void operator()(auto const& acc, View<T, N> const& view, T const& value) const {
        for (auto const index : acc.grid.each(view.extent()))
            detail::assign(view[index], value);
    }
};

} // namespace suri::detail
