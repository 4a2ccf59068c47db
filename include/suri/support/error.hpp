#pragma once

#include <suri/support/format.hpp>

#include <stdexcept>

namespace suri {

enum class ErrorKind {
    invalidWorkDiv,    ///< The device or the compiled kernel cannot run blocks or a grid of that shape.
    sharedMemory,      ///< A block would need more shared memory than there is.
    cooperativeLaunch, ///< The grid cannot be resident at once.
    invalidArgument,
    outOfMemory,
    noDevice,
    divergence,  ///< Part of a group never reached a barrier or collective. Only the CPU can tell.
    kernelFault, ///< A failed SURI_ASSERT, a bad address, an overflowing stack.
    compile,
    native ///< Any other failure of the vendor's runtime; see `nativeCode()`.
};

/// Everything that Suri throws. After a refusal the queue still works and no memory has changed.
class Error : public std::runtime_error {
public:
    Error(ErrorKind kind, std::string const& message, int nativeCode = 0)
        : std::runtime_error{message}, kind_{kind}, nativeCode_{nativeCode} {}

    ErrorKind kind() const noexcept { return kind_; }

    /// The vendor's error code, or 0 where the error is Suri's own.
    int nativeCode() const noexcept { return nativeCode_; }

private:
    ErrorKind kind_;
    int nativeCode_;
};

namespace detail {

[[noreturn, gnu::cold, gnu::noinline]] inline void refuse(ErrorKind kind, FormatArgs message) {
    throw Error{kind, join(message)};
}

/// `error`, with what was being done put in front.
[[gnu::cold, gnu::noinline]] inline Error within(FormatArgs context, Error const& error) {
    return Error{error.kind(), join({join(context), ": ", error.what()}), error.nativeCode()};
}

} // namespace detail
} // namespace suri
