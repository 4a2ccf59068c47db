// Conversions of 16-bit floats in integer arithmetic, which no rounding mode or flushing of subnormals can change.
#pragma once

#include <suri/kernel/operations.hpp>

namespace suri::detail {

/// The format with so many bits of fraction: 10 for IEEE 754's binary16, and 7 for bfloat16.
template <int fraction>
struct Float16Format {
    using Bits = unsigned short;

    static constexpr int fractionBits = fraction;
    static constexpr int bias = (1 << (14 - fraction)) - 1;
    static constexpr Bits sign = 0x8000;
    static constexpr Bits infinity = (2 * bias + 1) << fraction;
    static constexpr Bits nan = 0x7fff; ///< The one that NVIDIA's instructions give.

    /// To the nearest, and a tie to even.
    template <Real T>
    SURI_FN static constexpr Bits narrow(T value) {
        using Wide = BitsOf<T>;
        constexpr int wideFraction = sizeof(T) == 4 ? 23 : 52;
        constexpr int wideBias = sizeof(T) == 4 ? 127 : 1023;
        constexpr Wide leadingOne = Wide{1} << wideFraction;
        auto bits = __builtin_bit_cast(Wide, value);
        if (!__builtin_is_constant_evaluated())
            bits = detail::bitsOf(value);
        Wide const magnitude = bits & ~Wide{0} >> 1;
        Wide rounded = 0;
        if constexpr (bias == wideBias) {
            rounded = shiftedToEven(magnitude, 16);
        } else {
            int const exponent = static_cast<int>(magnitude >> wideFraction) - wideBias + bias;
            // What is subnormal in T is far too small to show.
            int const shift = wideFraction - fraction + suri::clamp(1 - exponent, 0, fraction + 2);
            rounded = shiftedToEven((magnitude & (leadingOne - 1)) | leadingOne, shift) +
                      (static_cast<Wide>(suri::max(exponent - 1, 0)) << fraction);
        }
        auto const result = static_cast<Bits>(suri::min(rounded, Wide{infinity}) | (bits != magnitude ? sign : 0));
        return magnitude > infinityBits<T> ? Bits{nan} : result;
    }

    SURI_FN static constexpr float widen(Bits bits) {
        unsigned wide = static_cast<unsigned>(bits) << 16;
        if constexpr (bias != 127) {
            unsigned const magnitude = bits & 0x7fffU;
            unsigned const subnormal = __builtin_bit_cast(unsigned, static_cast<float>(magnitude) * 0x1p-24F);
            unsigned const normal = (magnitude << 13) + ((magnitude >= infinity ? 255U - 31 : 127U - bias) << 23);
            wide = (wide & 0x8000'0000) | (magnitude < 1U << fraction ? subnormal : normal);
        }
        return __builtin_bit_cast(float, wide);
    }

private:
    template <class Wide>
    SURI_FN static constexpr Wide shiftedToEven(Wide value, int shift) {
        return (value + (Wide{1} << (shift - 1)) - 1 + (value >> shift & 1)) >> shift;
    }
};

} // namespace suri::detail
