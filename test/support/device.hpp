#pragma once

// A test is written once, for `Api`: the compiler's GPU API, or the CPU under a host compiler.

#include "support/catch.hpp"

#include <suri/cooperative.hpp>
#include <suri/suri.hpp>

#include <optional>
#include <string>
#include <type_traits>

namespace suri::test {

#if defined(SURI_DETAIL_GPU_COMPILER)
using Api = detail::FileGpu;
#else
using Api = Cpu;
#endif

inline constexpr bool onGpu = !std::is_same_v<Api, Cpu>;

/// The device that SURI_DEVICE names.
inline Device<Api> testDevice() {
    return dispatch<Api>([](Device<Api> const& device) { return device; });
}

/// What `action` throws. The test fails if that is nothing.
template <class Action>
Error errorOf(Action const& action) {
    std::optional<Error> thrown;
    try {
        action();
    } catch (Error const& error) {
        thrown = error;
    }
    REQUIRE(thrown.has_value());
    return thrown.value_or(Error{ErrorKind::native, "nothing was thrown"});
}

inline bool mentions(Error const& error, std::string const& text) {
    UNSCOPED_INFO(error.what());
    return std::string{error.what()}.find(text) != std::string::npos;
}

} // namespace suri::test
