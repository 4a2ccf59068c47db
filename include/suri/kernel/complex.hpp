#pragma once

#include <suri/kernel/atomic.hpp>
#include <suri/kernel/math.hpp>

// Xlib has a macro of this name, for a shape of polygon. As a constant it still serves.
#if defined(Complex)
#undef Complex
inline constexpr int Complex = 0; // NOLINT(readability-identifier-naming)
#endif

namespace suri {
namespace detail {

/// Shaped like `std::complex<T>`.
template <class Other, class T>
concept ComplexOf = isSame<typename Other::value_type, T> && sizeof(Other) == 2 * sizeof(T) &&
                    requires(Other const& value) { Other{value.real(), value.imag()}; };

} // namespace detail

/// A complex number for kernels, laid out as `std::complex<T>` and converting to and from it.
template <detail::Real T>
class Complex {
public:
    using value_type = T;

    /// As for a real, `Complex z;` is uninitialised and `Complex z{};` is 0. Shared memory then needs no constructor.
    Complex() = default;
    SURI_FN constexpr Complex(T real, T imag = 0) : parts_{real, imag} {}

    template <class Other>
    SURI_FN constexpr explicit(sizeof(Other) > sizeof(T)) Complex(Complex<Other> const& other)
        : parts_{static_cast<T>(other.real()), static_cast<T>(other.imag())} {}

    /// By the layout that the standard promises, since a GPU may be unable to call the other type's members.
    template <detail::ComplexOf<T> Other>
    SURI_FN Complex(Other const& other)
        : parts_{reinterpret_cast<T const*>(&other)[0], reinterpret_cast<T const*>(&other)[1]} {}

    template <detail::ComplexOf<T> Other>
    SURI_FN operator Other() const {
        return suri::bit_cast<Other>(*this);
    }

    SURI_FN constexpr T real() const { return parts_[0]; }
    SURI_FN constexpr T imag() const { return parts_[1]; }
    SURI_FN constexpr void real(T value) { parts_[0] = value; }
    SURI_FN constexpr void imag(T value) { parts_[1] = value; }

    SURI_FN friend constexpr bool operator==(Complex a, Complex b) {
        return a.real() == b.real() && a.imag() == b.imag();
    }

    SURI_FN friend constexpr Complex operator+(Complex a) { return a; }
    SURI_FN friend constexpr Complex operator-(Complex a) { return {-a.real(), -a.imag()}; }

    SURI_FN friend constexpr Complex operator+(Complex a, Complex b) {
        return {a.real() + b.real(), a.imag() + b.imag()};
    }
    SURI_FN friend constexpr Complex operator+(Complex a, T b) { return {a.real() + b, a.imag()}; }
    SURI_FN friend constexpr Complex operator+(T a, Complex b) { return b + a; }

    SURI_FN friend constexpr Complex operator-(Complex a, Complex b) { return a + -b; }
    SURI_FN friend constexpr Complex operator-(Complex a, T b) { return a + -b; }
    SURI_FN friend constexpr Complex operator-(T a, Complex b) { return a + -b; }

    SURI_FN friend constexpr Complex operator*(Complex a, Complex b) {
        return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
    }
    SURI_FN friend constexpr Complex operator*(Complex a, T b) { return {a.real() * b, a.imag() * b}; }
    SURI_FN friend constexpr Complex operator*(T a, Complex b) { return b * a; }

    /// Smith's method (1962), which squares nothing and so does not overflow on the way.
    SURI_FN friend Complex operator/(Complex a, Complex b) {
        if (suri::fabs(b.real()) < suri::fabs(b.imag())) {
            a = {a.imag(), -a.real()};
            b = {b.imag(), -b.real()};
        }
        if (b.imag() == 0)
            return a / b.real();
        T const ratio = b.imag() / b.real();
        // Halves keep the sums finite.
        T const scale = suri::fabs(b.real()) > 1 ? T{0.5} : T{1};
        a = a * scale;
        b = b * scale;
        return Complex{a.real() + a.imag() * ratio, a.imag() - a.real() * ratio} / (b.real() + b.imag() * ratio);
    }
    SURI_FN friend constexpr Complex operator/(Complex a, T b) { return {a.real() / b, a.imag() / b}; }
    SURI_FN friend Complex operator/(T a, Complex b) { return Complex{a} / b; }

    SURI_FN constexpr Complex& operator+=(auto const& other) { return *this = *this + operand(other); }
    SURI_FN constexpr Complex& operator-=(auto const& other) { return *this = *this - operand(other); }
    SURI_FN constexpr Complex& operator*=(auto const& other) { return *this = *this * operand(other); }
    SURI_FN constexpr Complex& operator/=(auto const& other) { return *this = *this / operand(other); }

private:
    /// A compound assignment takes the other precision too.
    template <class Other>
    SURI_FN static constexpr auto operand(Other const& other) {
        return static_cast<detail::Conditional<detail::Scalar<Other>, T, Complex>>(other);
    }

    T parts_[2];
};

template <class Other>
    requires detail::ComplexOf<Other, typename Other::value_type>
SURI_DETAIL_GUIDE Complex(Other) -> Complex<typename Other::value_type>;

template <class T>
SURI_FN constexpr T real(Complex<T> z) {
    return z.real();
}

template <class T>
SURI_FN constexpr T imag(Complex<T> z) {
    return z.imag();
}

template <class T>
SURI_FN T abs(Complex<T> z) {
    return suri::hypot(z.real(), z.imag());
}

/// The square of `abs`.
template <class T>
SURI_FN constexpr T norm(Complex<T> z) {
    return z.real() * z.real() + z.imag() * z.imag();
}

/// The angle, from -pi to pi.
template <class T>
SURI_FN T arg(Complex<T> z) {
    return suri::atan2(z.imag(), z.real());
}

template <class T>
SURI_FN constexpr Complex<T> conj(Complex<T> z) {
    return {z.real(), -z.imag()};
}

template <detail::Number Length, detail::Number Angle = Length, class T = detail::RealOf<Length, Angle>>
SURI_FN Complex<T> polar(Length length, Angle angle = 0) {
    return Complex<T>{suri::cos(static_cast<T>(angle)), suri::sin(static_cast<T>(angle))} * static_cast<T>(length);
}

template <class T>
SURI_FN Complex<T> exp(Complex<T> z) {
    T const length = suri::exp(z.real());
    if (z.imag() == 0)
        return {length, z.imag()};
    if (!suri::isinf(length))
        return suri::polar(length, z.imag());
    T const root = suri::exp(z.real() / 2); // A part may be finite where the length is not.
    return suri::polar(root, z.imag()) * root;
}

/// The cut is along the negative reals, where the sign of a zero tells the side.
template <class T>
SURI_FN Complex<T> log(Complex<T> z) {
    T const large = suri::max(suri::fabs(z.real()), suri::fabs(z.imag()));
    T const small = suri::min(suri::fabs(z.imag()), suri::fabs(z.real()));
    if (large > T{0.5} && large < 2) // Near the unit circle the length would lose the digits that count.
        return {suri::log1p(suri::fma(small, small, (large - 1) * (large + 1))) / 2, suri::arg(z)};
    if (large > 1)
        return {suri::log(suri::abs(z / T{2})) + suri::log(T{2}), suri::arg(z)};
    return {suri::log(suri::abs(z)), suri::arg(z)};
}

/// The root with a real part of 0 or more. Its cut is that of `log`.
template <class T>
SURI_FN Complex<T> sqrt(Complex<T> z) {
    if (z == Complex<T>{})
        return {0, z.imag()};
    if (suri::isinf(z.imag()))
        return {suri::fabs(z.imag()), z.imag()};
    // By a power of four, against an overflow or a loss of digits in the sum.
    T const scale = suri::fabs(z.real()) > 1 || suri::fabs(z.imag()) > 1 ? T{0.5} : T{0x1p30};
    Complex<T> const scaled = z * (scale * scale);
    T const large = suri::sqrt((suri::abs(scaled) + suri::fabs(scaled.real())) / 2) / scale;
    T const small = suri::fabs(z.imag()) / (2 * large);
    return {z.real() < 0 ? small : large, suri::copysign(z.real() < 0 ? large : small, z.imag())};
}

/// Adds each part atomically. The two parts of the old value may be of different moments.
template <class T, detail::AtomicOption... Options>
SURI_FN SURI_DETAIL_INLINE Complex<T> atomicAdd(Complex<T>& target, detail::TypeIdentity<Complex<T>> operand,
                                                Options... options) {
    T* const parts = reinterpret_cast<T*>(&target);
    return {suri::atomicAdd(parts[0], operand.real(), options...),
            suri::atomicAdd(parts[1], operand.imag(), options...)};
}

} // namespace suri
