// AMD's instructions for binary16.
#pragma once

#include <suri/kernel/float16.hpp>

namespace suri::detail {

// These are host functions too, since clang also reads a file's host code in its device pass.
template <>
struct Float16Instructions<10> {
    /// The float is hidden, or the compiler would fuse whatever made it into this, and round only once.
    SURI_FN SURI_DETAIL_INLINE static unsigned short narrow(float value) {
        if (!__builtin_constant_p(value))
            __asm__("" : "+v"(value));
        return bitsOf(static_cast<_Float16>(value));
    }

    SURI_FN SURI_DETAIL_INLINE static unsigned short add(unsigned short a, unsigned short b) {
        return bitsOf(valueOf(a) + valueOf(b));
    }

    SURI_FN SURI_DETAIL_INLINE static unsigned short subtract(unsigned short a, unsigned short b) {
        return bitsOf(valueOf(a) - valueOf(b));
    }

    SURI_FN SURI_DETAIL_INLINE static unsigned short multiply(unsigned short a, unsigned short b) {
        return bitsOf(valueOf(a) * valueOf(b));
    }

    SURI_FN SURI_DETAIL_INLINE static float widen(unsigned short bits) { return static_cast<float>(valueOf(bits)); }

    SURI_FN SURI_DETAIL_INLINE static unsigned short fma(unsigned short a, unsigned short b, unsigned short c) {
        return bitsOf(__builtin_fmaf16(valueOf(a), valueOf(b), valueOf(c)));
    }

private:
    SURI_FN SURI_DETAIL_INLINE static _Float16 valueOf(unsigned short bits) {
        return __builtin_bit_cast(_Float16, bits);
    }

    /// Giving every device's NaN also keeps the compiler from fusing a product into a sum.
    SURI_FN SURI_DETAIL_INLINE static unsigned short bitsOf(_Float16 value) {
        return __builtin_isnan(value) ? Half::Format::nan : __builtin_bit_cast(unsigned short, value);
    }
};

} // namespace suri::detail
