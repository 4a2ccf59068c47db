// The kernels behind `queue.forEach` and `queue.fill`.
#pragma once

#include <suri/core/view.hpp>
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

    template <class T, int N>
    SURI_FN void operator()(auto const& acc, View<T, N> const& view, T const& value) const {
        for (auto const index : acc.grid.each(view.extent()))
            detail::assign(view[index], value);
    }
};

} // namespace suri::detail
