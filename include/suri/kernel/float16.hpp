#pragma once

#include <suri/kernel/float16_bits.hpp>

namespace suri {
namespace detail {

/// Whichever of `narrow`, `widen`, `add`, `subtract`, `multiply`, `fma` and `atomicAdd` this pass's hardware has for a
/// format. They work on bits. See api/float16.hpp.
template <int fraction>
struct Float16Instructions {};

/// What Half and BFloat16 have in common. A `float` has more than twice their digits, so an operation that is rounded
/// first to that and then to 16 bits gives what an instruction does (Figueroa, 1995).
template <class Self, int fraction>
class Float16Of {
    using Bits = unsigned short;

    template <class Later>
    using Hardware = Float16Instructions<sizeof(Later) ? fraction : 0>;

public:
    using Format = Float16Format<fraction>;

    /// As for a real, `Half h;` is uninitialised and `Half h{};` is 0.
    Float16Of() = default; // NOLINT(bugprone-crtp-constructor-accessibility): the constructors are inherited.

    /// From any number, a vendor's 16-bit float too. It is rounded once: to the nearest, and a tie to even.
    template <class From>
        requires(Arithmetic<From> || ShortFloat<From>)
    SURI_FN constexpr Float16Of(From const& value) : bits_{narrow(value)} {}

    SURI_FN static constexpr Self fromBits(Bits bits) {
        Self result{};
        result.bits_ = bits;
        return result;
    }

    SURI_FN constexpr Bits bits() const { return bits_; }

    /// It is exact. Comparisons, and arithmetic with any other type, go through it.
    SURI_FN constexpr operator float() const { return widen<Self>(bits_); }

    // These are templates so that no other operand is rounded to 16 bits on its way in.

    template <SameAs<Self> T>
    SURI_FN friend constexpr T operator+(T a, T b) {
        if constexpr (requires { Hardware<T>::add(a.bits(), b.bits()); })
            if (!__builtin_is_constant_evaluated())
                return fromBits(Hardware<T>::add(a.bits(), b.bits()));
        return float{a} + float{b};
    }

    template <SameAs<Self> T>
    SURI_FN friend constexpr T operator-(T a, T b) {
        if constexpr (requires { Hardware<T>::subtract(a.bits(), b.bits()); })
            if (!__builtin_is_constant_evaluated())
                return fromBits(Hardware<T>::subtract(a.bits(), b.bits()));
        return float{a} - float{b};
    }

    template <SameAs<Self> T>
    SURI_FN friend constexpr T operator*(T a, T b) {
        if constexpr (requires { Hardware<T>::multiply(a.bits(), b.bits()); })
            if (!__builtin_is_constant_evaluated())
                return fromBits(Hardware<T>::multiply(a.bits(), b.bits()));
        return float{a} * float{b};
    }

    template <SameAs<Self> T>
    SURI_FN friend constexpr T operator/(T a, T b) {
        return float{a} / float{b};
    }

    SURI_FN constexpr Self operator+() const { return fromBits(bits_); }
    SURI_FN constexpr Self operator-() const { return fromBits(static_cast<Bits>(bits_ ^ Format::sign)); }

    SURI_FN constexpr Self& operator+=(auto const& other) { return self() = self() + other; }
    SURI_FN constexpr Self& operator-=(auto const& other) { return self() = self() - other; }
    SURI_FN constexpr Self& operator*=(auto const& other) { return self() = self() * other; }
    SURI_FN constexpr Self& operator/=(auto const& other) { return self() = self() / other; }

private:
    SURI_FN constexpr Self& self() { return static_cast<Self&>(*this); }

    SURI_DETAIL_EITHER_SIDE
    template <class From>
    SURI_FN static constexpr Bits narrow(From const& value) {
        if constexpr (isSame<From, float> || ShortFloat<From>) {
            auto const wide = static_cast<float>(value);
            if constexpr (requires { Hardware<From>::narrow(wide); })
                if (!__builtin_is_constant_evaluated())
                    return Hardware<From>::narrow(wide);
            return Format::narrow(wide);
        } else if constexpr (Integer<From> && sizeof(From) == 8) {
            // Where a double would round it, one bit stands for all the low ones.
            bool const exact = value % 0x1000 == 0 || value / (From{1} << 53) == 0;
            return Format::narrow(static_cast<double>(exact ? value : (value & ~From{0xfff}) | 0x800));
        } else {
            return Format::narrow(static_cast<double>(value));
        }
    }

    template <class Later>
    SURI_FN static constexpr float widen(Bits bits) {
        if constexpr (requires { Hardware<Later>::widen(bits); })
            if (!__builtin_is_constant_evaluated())
                return Hardware<Later>::widen(bits);
        return Format::widen(bits);
    }

    Bits bits_;
};

} // namespace detail

/// IEEE 754's binary16: 11 significant bits, up to 65504. Two of them give a Half, and one with any other number
/// counts as a `float`.
struct Half : detail::Float16Of<Half, 10> {
    using Float16Of::Float16Of;
};

/// The upper half of a `float`: its range, with 8 significant bits. It behaves as Half does.
struct BFloat16 : detail::Float16Of<BFloat16, 7> {
    using Float16Of::Float16Of;
};

} // namespace suri
