// What the tests of the algorithms share.
#pragma once

#include "support/device.hpp"

#include <suri/algorithm.hpp>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

namespace suri::test {

/// x -> scale * x + shift. It has no default value and an odd size, and composing does not commute.
struct Affine {
    SURI_FN explicit Affine(int seed)
        : scale{static_cast<unsigned>(seed) | 1U}, shift{static_cast<unsigned>(seed) * 7U}, links{1} {}

    friend bool operator==(Affine const&, Affine const&) = default;

    unsigned scale;
    unsigned shift;
    unsigned links;
};

struct Compose {
    SURI_FN Affine operator()(Affine first, Affine const& second) const {
        first.scale *= second.scale;
        first.shift = first.shift * second.scale + second.shift;
        first.links += second.links;
        return first;
    }
};

/// The same in the two halves of an int, so that it moves in packs.
struct ComposePacked {
    SURI_FN int operator()(int first, int second) const {
        auto const a = static_cast<unsigned>(first);
        auto const b = static_cast<unsigned>(second);
        unsigned const scale = (b >> 16) | 1U;
        return static_cast<int>((((a >> 16) | 1U) * scale) << 16 | (((a & 0xffffU) * scale + b) & 0xffffU));
    }
};

inline std::vector<int> randomInts(Index count, unsigned seed = 1) {
    std::mt19937 engine{seed};
    std::vector<int> values(static_cast<std::size_t>(count));
    std::ranges::generate(values, [&] { return static_cast<int>(engine()); });
    return values;
}

enum class Pattern { random, fewValues, allEqual, sorted, reversed };

inline constexpr Pattern patterns[] = {Pattern::random, Pattern::fewValues, Pattern::allEqual, Pattern::sorted,
                                       Pattern::reversed};

inline std::vector<int> intsOf(Pattern pattern, Index count) {
    auto values = randomInts(count, static_cast<unsigned>(count));
    for (int& value : values)
        value = pattern == Pattern::allEqual ? 7 : pattern == Pattern::fewValues ? value % 5 : value;
    if (pattern == Pattern::sorted || pattern == Pattern::reversed)
        std::sort(values.begin(), values.end());
    if (pattern == Pattern::reversed)
        std::reverse(values.begin(), values.end());
    return values;
}

inline std::vector<int> positions(Index count) {
    std::vector<int> values(static_cast<std::size_t>(count));
    std::iota(values.begin(), values.end(), 0);
    return values;
}

/// Where each element comes from, once they are sorted stably.
template <class T, class Less>
std::vector<int> stableOrder(std::vector<T> const& keys, Less const& less) {
    auto order = positions(static_cast<Index>(keys.size()));
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return less(keys[a], keys[b]); });
    return order;
}

template <class T>
std::vector<T> gathered(std::vector<T> const& values, std::vector<int> const& order) {
    std::vector<T> result;
    result.reserve(order.size());
    for (int const i : order)
        result.push_back(values[i]);
    return result;
}

/// An order under which many keys are equal.
struct ByLowBits {
    SURI_FN bool operator()(int a, int b) const { return (a & 1023) < (b & 1023); }
};

/// No order at all: `<=`, a hash of the two, or always true.
struct Disorder {
    SURI_FN bool operator()(int a, int b) const {
        auto const hash = (static_cast<unsigned>(a) * 2654435761U ^ static_cast<unsigned>(b)) * 40503U >> 20;
        return kind == 0 ? a <= b : kind == 1 ? hash % 2 == 0 : kind == 2 ? (a < b) != (hash % 300 == 0) : true;
    }

    int kind;
};

template <class Call>
void checkRefused(Call const& call, char const* reason) {
    Error const error = errorOf(call);
    CHECK(error.kind() == ErrorKind::invalidArgument);
    CHECK(mentions(error, reason));
}

} // namespace suri::test
