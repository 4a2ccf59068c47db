// The kernels behind `queue.forEach`, `queue.fill` and a strided `queue.copy`.
#pragma once

#include <suri/core/strided_view.hpp>
#include <suri/kernel/operations.hpp>

namespace suri::detail {

/// The function is an argument, not a member: nvcc's lambdas have another size on the host.
struct ForEach {
    using WalksItsExtent = void;

    template <class TExtent, class Function>
    SURI_FN void operator()(auto const& acc, TExtent const& extent, Function const& function) const {
        acc.grid.forEach(extent, function);
    }
};

struct Fill {
    using HasOneEntryPoint = void;

    template <class TView>
    SURI_FN void operator()(auto const& acc, TView const& view, typename TView::Element const& value) const {
        for (auto const index : acc.grid.each(view.extent()))
            detail::assign(view[index], value);
    }
};

/// The two have one extent, or one size if either is flat.
struct Copy {
    using HasOneEntryPoint = void;

    template <class From, class To, int N>
    SURI_FN void operator()(auto const& acc, Vec<N> const& extent, From const& from, To const& to) const {
        for (Vec<N> const index : acc.grid.each(extent))
            detail::assign(at(to, index, extent), at(from, index, extent));
    }

private:
    template <class TView, int N>
    SURI_FN SURI_DETAIL_INLINE static auto& at(TView const& view, Vec<N> const& index, Vec<N> const& extent) {
        if constexpr (TView::rank == N)
            return view[index];
        else
            return view[detail::linearize(index, extent)];
    }
};

} // namespace suri::detail
