// The two ways in which a command gives up.
#pragma once

#include <suri/support/error.hpp>

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

namespace suri::cli {

inline constexpr int failureStatus = 1;
inline constexpr int usageStatus = 2;

/// The command line made sense, and the work could not be done.
struct Failure : Error {
    explicit Failure(std::string const& message) : Error{ErrorKind::invalidArgument, message} {}
};

/// The command line made no sense.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

template <class Exception = Failure, class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
    throw Exception{fmt::format(message, std::forward<Args>(args)...)};
}

} // namespace suri::cli
