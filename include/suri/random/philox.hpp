// Philox4x32-10, of Salmon, Moraes, Dror and Shaw: "Parallel random numbers: as easy as 1, 2, 3" (2011).
//
// Ten rounds of a cipher turn a counter into 128 random bits. So any place in any stream costs the same to reach,
// and no state needs to outlive a kernel.
#pragma once

#include <suri/kernel/math.hpp>

namespace suri {
namespace detail {

/// Four words, the lowest first. They are not an array, which a GPU would index through memory.
struct PhiloxBlock {
    unsigned a;
    unsigned b;
    unsigned c;
    unsigned d;
};

SURI_FN constexpr unsigned lowWord(unsigned long long value) {
    return static_cast<unsigned>(value);
}

SURI_FN constexpr unsigned highWord(unsigned long long value) {
    return static_cast<unsigned>(value >> 32);
}

/// The multipliers and the key's increments are the paper's.
SURI_FN constexpr PhiloxBlock philox(PhiloxBlock counter, unsigned long long key) {
    unsigned lowKey = lowWord(key);
    unsigned highKey = highWord(key);
    SURI_UNROLL
    for (int round = 0; round < 10; ++round) {
        unsigned long long const first = 0xd251'1f53ULL * counter.a;
        unsigned long long const second = 0xcd9e'8d57ULL * counter.c;
        counter = {highWord(second) ^ counter.b ^ lowKey, lowWord(second), highWord(first) ^ counter.d ^ highKey,
                   lowWord(first)};
        lowKey += 0x9e37'79b9U;
        highKey += 0xbb67'ae85U;
    }
    return counter;
}

/// The sine for `|x| <= pi / 2`, by its Taylor series. CUDA's own brings an array in local memory, for large angles.
template <Real T>
SURI_FN constexpr T sineNearZero(T x) {
    constexpr int terms = sizeof(T) == 4 ? 6 : 10; // The next is below the rounding error.
    // Scaled by the last term's factorial, the coefficients are exact integers, and a term is one fused operation.
    T sum = 1;
    T coefficient = 1;
    SURI_UNROLL
    for (int n = 2 * terms; n > 0; n -= 2) {
        coefficient *= static_cast<T>(n * (n + 1));
        sum = coefficient - (x * x) * sum;
    }
    return x * sum * (1 / coefficient);
}

} // namespace detail

/// A stream of random 32-bit words, the same on every device and on the host. Each seed has 2^64 independent streams
/// of 2^64 words. It is a standard uniform random bit generator, and is not for cryptography.
class Philox {
public:
    using result_type = unsigned;

    /// Starts at word `offset` of the stream.
    template <detail::Integer Seed, detail::Integer Stream = int, detail::Integer Offset = int>
    SURI_FN constexpr explicit Philox(Seed seed, Stream stream = 0, Offset offset = 0)
        : seed_{static_cast<unsigned long long>(seed)}, stream_{static_cast<unsigned long long>(stream)} {
        // The rounds' keys of a seed that all lanes share would take 20 of AMD's scalar registers.
        if (!__builtin_is_constant_evaluated())
            SURI_DETAIL_NO_HOIST(seed_);
        discard(static_cast<unsigned long long>(offset));
    }

    SURI_FN static constexpr unsigned min() { return 0; }
    SURI_FN static constexpr unsigned max() { return 0xffff'ffff; }

    /// The next word.
    SURI_FN constexpr unsigned operator()() {
        if (position_ % 4 == 0)
            refill();
        ++position_;
        return take();
    }

    /// Skips `count` words, in constant time. After its last word a stream starts again.
    SURI_FN constexpr void discard(unsigned long long count) {
        position_ += count;
        if (position_ % 4 == 0)
            return;
        refill();
        for (auto used = position_ % 4; used > 0; --used)
            take();
    }

private:
    SURI_FN constexpr void refill() {
        using detail::highWord;
        using detail::lowWord;
        unsigned long long const block = position_ / 4;
        unused_ = detail::philox({lowWord(block), highWord(block), lowWord(stream_), highWord(stream_)}, seed_);
    }

    SURI_FN constexpr unsigned take() {
        unsigned const word = unused_.a;
        unused_ = {unused_.b, unused_.c, unused_.d, 0};
        return word;
    }

    unsigned long long seed_;
    unsigned long long stream_;
    unsigned long long position_ = 0;
    detail::PhiloxBlock unused_{};
};

/// A value in [0, 1), with the same bits on every device. A float takes one word, and a double two.
template <detail::OneOf<float, double> T>
SURI_FN constexpr T uniform(Philox& generator) {
    if constexpr (detail::isSame<T, float>) {
        return static_cast<float>(generator() >> 8) * 0x1p-24f;
    } else {
        unsigned long long const high = generator();
        return static_cast<double>(((high << 32) | generator()) >> 11) * 0x1p-53;
    }
}

/// A finite value of the normal distribution with mean 0 and variance 1, by the Box-Muller transform. Devices may
/// differ in its last bits. A float takes two words, and a double four.
template <detail::OneOf<float, double> T>
SURI_FN T normal(Philox& generator) {
    // In (0, 1]. Small values make the tails, so a float keeps all 32 bits for them.
    T tail = 0;
    if constexpr (detail::isSame<T, float>)
        tail = (static_cast<float>(generator()) + 0.5f) * 0x1p-32f;
    else
        tail = 1 - uniform<double>(generator);

    // Over half a turn the sine takes each value as often as over a whole one.
    T const angle = (suri::uniform<T>(generator) - T{0.5}) * static_cast<T>(3.141592653589793);
    return suri::sqrt(-2 * suri::log(tail)) * detail::sineNearZero(angle);
}

} // namespace suri
