#pragma once

#include <suri/algorithm/merge_sort.hpp>
#include <suri/algorithm/order.hpp>
#include <suri/algorithm/radix_sort.hpp>

namespace suri {
namespace detail {

/// `values` may be Nothing.
template <class Apis, class TApi, class Keys, class Values, class Less>
void sortOperands(char const* algorithm, Queue<TApi> const& queue, Keys const& keys, Values const& values,
                  Less const& less) {
    using Key = ValueIn<Keys>;
    detail::requireComparison<Compares<Less, Key>>();
    if constexpr (Compares<Less, Key>)
        if (keys.size() > 0)
            detail::withKernelTypes<Apis>(
                algorithm, queue,
                [&less]<class Policy>(auto const& typed, Policy, auto const&... arrays) {
                    static_cast<void>(less);
                    if constexpr (Scalar<Key> && isSame<Less, Ascending>)
                        detail::launchRadixSort<Policy>(typed, arrays...);
                    else
                        detail::launchMergeSort<Policy>(typed, arrays..., less);
                },
                keys, values);
}

} // namespace detail

/// Sorts in place, and keeps equal keys in their order. Without `less` they ascend, with -0 equal to +0 and NaNs last,
/// and numbers are sorted by radix. Throws `ErrorKind::outOfMemory` unless there is room for a second copy.
template <class TApi, detail::Writable Keys, class Less = detail::Ascending,
          class Apis = detail::LaunchApis<TApi, Keys>>
void sort(Queue<TApi> const& queue, Keys&& keys, Less const& less = {}) {
    constexpr char const* name = "suri::sort";
    detail::sortOperands<Apis>(name, queue, detail::output(name, keys), detail::Nothing{}, less);
}

/// The same, and each value moves with its key.
template <class TApi, detail::Writable Keys, detail::Writable Values, class Less = detail::Ascending,
          class Apis = detail::LaunchApis<TApi, Keys>>
void sortByKey(Queue<TApi> const& queue, Keys&& keys, Values&& values, Less const& less = {}) {
    constexpr char const* name = "suri::sortByKey";
    detail::requireSameExtent(name, keys, values, " keys and ", " values");
    auto const sorted = detail::output(name, keys);
    auto const moved = detail::output(name, values);
    detail::requireApart(name, sorted, moved);
    detail::sortOperands<Apis>(name, queue, sorted, moved, less);
}

} // namespace suri
