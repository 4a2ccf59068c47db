#pragma once

#include <suri/core/macros.hpp>

namespace suri::detail {

/// A place in the user's source. As a default argument, `{}` is the place of the call.
struct SourceLine {
    SURI_FN constexpr SourceLine(char const* inFile = __builtin_FILE(), int atLine = __builtin_LINE())
        : file{inFile}, line{atLine} {}

    char const* file;
    int line;
};

/// What a kernel needs from the hardware, beyond its thread. Each compiler pass has its own, in api/intrinsics.hpp.
/// The parameter only puts the look-up off until that header has been read.
template <class Later>
struct Intrinsics;

template <class Later = void>
SURI_FN SURI_DETAIL_INLINE void require(bool condition, char const* text, SourceLine where) {
    if (!condition)
        Intrinsics<Later>::fail(text, where);
}

} // namespace suri::detail

/// Stops the kernel with `ErrorKind::kernelFault` unless the condition holds, whether or not NDEBUG is defined.
/// Outside a kernel it throws that error.
#define SURI_ASSERT(...) ::suri::detail::require(static_cast<bool>(__VA_ARGS__), #__VA_ARGS__, {__FILE__, __LINE__})

#if defined(SURI_CHECKED)
#define SURI_DETAIL_CHECK(condition, text) ::suri::detail::require<T>(condition, text, {__FILE__, __LINE__})
#else
#define SURI_DETAIL_CHECK(condition, text) static_cast<void>(0)
#endif
