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

// A check of Suri's own that every build makes. `Later` is any template parameter. If it fails, the CPU prints the
// pieces after `text`, which may hold numbers. A GPU prints `text`, on AMD only under SURI_CHECKED.
#if defined(SURI_DETAIL_HOST_PASS)
#define SURI_DETAIL_REQUIRE_AT(Later, where, condition, text, ...)                                                     \
    ((condition) ? static_cast<void>(0) : ::suri::detail::Intrinsics<Later>::failWith(where, __VA_ARGS__))
#else
#define SURI_DETAIL_REQUIRE_AT(Later, where, condition, text, ...)                                                     \
    ((condition) ? static_cast<void>(0) : ::suri::detail::Intrinsics<Later>::failOwnCheck(text, where))
#endif

#define SURI_DETAIL_REQUIRE(Later, ...)                                                                                \
    SURI_DETAIL_REQUIRE_AT(Later, (::suri::detail::SourceLine{__FILE__, __LINE__}), __VA_ARGS__)

// The same under SURI_CHECKED alone, with the user's line first.
#if defined(SURI_CHECKED)
#define SURI_DETAIL_CHECK(...) SURI_DETAIL_REQUIRE_AT(T, __VA_ARGS__)
#else
#define SURI_DETAIL_CHECK(...) static_cast<void>(0)
#endif
