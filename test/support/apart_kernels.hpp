#pragma once

// Kernels that may take the entry point for views that are apart, and kernels that must not.

#include <suri/suri.hpp>

namespace suri::test {
namespace plain {

/// It reads what it has just written, if `in` is `out`.
struct WriteThenRead {
    SURI_FN void operator()(auto const& acc, View<int const> in, View<int> out, View<int> seen) const {
        for (auto i : acc.grid.each(seen.size())) {
            int const before = in[i];
            out[i] = before + 1;
            seen[i] = in[i] - before;
        }
    }
};

/// Adds each item's number to it.
struct Number {
    template <int N>
    SURI_FN void operator()(auto const& acc, View<int, N> out) const {
        for (auto at : acc.grid.each(out.extent()))
            out[at] += static_cast<int>(detail::linearize(at, out.extent()));
    }
};

struct Count {
    SURI_FN void operator()(auto const& acc, View<int const> keys, View<int> counts) const {
        for (auto i : acc.grid.each(keys.size()))
            atomicAdd(counts[keys[i]], 1);
    }
};

} // namespace plain

namespace unsafe {

/// As WriteThenRead, with the address of `out` in an element.
struct WriteThroughElement {
    SURI_FN void operator()(auto const& acc, View<int const> in, View<Index const> address, View<int> seen) const {
        for (auto i : acc.grid.each(seen.size())) {
            int const before = in[i];
            reinterpret_cast<int*>(address[0])[i] = before + 1; // NOLINT(performance-no-int-to-ptr)
            seen[i] = in[i] - before;
        }
    }
};

/// Two items each publish a value, and the later one takes the other's.
struct MeetInPairs {
    SURI_FN void operator()(auto const& acc, View<int> values, View<int> arrivals, View<int> sums) const {
        for (auto i : acc.grid.each(values.size())) {
            Index const pair = i % sums.size();
            values[i] = static_cast<int>(i);
            if (atomicAdd(arrivals[pair], 1, Order::acquireRelease) == 1)
                sums[pair] = values[pair] + values[pair + sums.size()];
        }
    }
};

struct CountOutsideTheLoop {
    SURI_FN void operator()(auto const& acc, View<int> out, View<int> threads) const {
        atomicAdd(threads[0], 1);
        for (auto i : acc.grid.each(out.size()))
            ++out[i];
    }
};

struct TwoLoops {
    SURI_FN void operator()(auto const& acc, View<int> first, View<int> second) const {
        for (auto i : acc.grid.each(first.size()))
            ++first[i];
        for (auto i : acc.grid.each(second.size()))
            ++second[i];
    }
};

} // namespace unsafe
} // namespace suri::test
