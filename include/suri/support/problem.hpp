#pragma once

#include <suri/support/error.hpp>

#include <optional>

namespace suri::detail {

/// What a check or a vendor's call found wrong, if anything.
using Problem = std::optional<Error>;

} // namespace suri::detail
