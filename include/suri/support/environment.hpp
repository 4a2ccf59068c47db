// The SURI_* variables. An empty one counts as unset, and a value that makes no sense is an error.
#pragma once

#include <suri/support/error.hpp>
#include <suri/support/text.hpp>

#include <cstdlib>

SURI_DETAIL_BEGIN_QUICK_TO_COMPILE

namespace suri::detail {

inline std::string environment(char const* name) {
    char const* value = std::getenv(name); // NOLINT(concurrency-mt-unsafe): Suri never sets one.
    return value == nullptr ? std::string{} : normalized(value);
}

inline bool environmentFlag(char const* name) {
    std::string const value = environment(name);
    if (value.empty() || value == "0" || value == "off" || value == "false" || value == "no")
        return false;
    if (value != "1" && value != "on" && value != "true" && value != "yes")
        refuse(ErrorKind::invalidArgument, {name, " is \"", value, "\"; set it to 1 or 0."});
    return true;
}

struct Bounds {
    Index low;
    Index high;
};

inline Index environmentNumber(char const* name, Bounds bounds, Index otherwise,
                               Index (*parse)(std::string_view) = parseCount) {
    std::string const value = environment(name);
    if (value.empty())
        return otherwise;
    Index const number = parse(value);
    if (number < bounds.low || number > bounds.high)
        refuse(ErrorKind::invalidArgument,
               {name, " is \"", value, "\"; set it to a whole number from ", bounds.low, " to ", bounds.high, "."});
    return number;
}

} // namespace suri::detail

SURI_DETAIL_END_QUICK_TO_COMPILE
