// Bounds-checked reads from a binary file.
#pragma once

#include <suri/support/error.hpp>

#include <cstdint>

namespace suri::detail {

/// `size` bytes from `offset`. Throws `ErrorKind::invalidArgument`, which names `what`, unless all are there.
inline std::string_view slice(std::string_view bytes, std::uint64_t offset, std::uint64_t size, std::string_view what) {
    if (offset > bytes.size() || size > bytes.size() - offset)
        refuse(ErrorKind::invalidArgument, {"it is truncated or damaged: ", what, " runs past the end."});
    return bytes.substr(offset, size);
}

/// A value in the host's byte order, at any alignment.
template <TriviallyCopyable T>
T valueAt(std::string_view bytes, std::uint64_t offset, std::string_view what) {
    T value;
    slice(bytes, offset, sizeof value, what).copy(reinterpret_cast<char*>(&value), sizeof value);
    return value;
}

} // namespace suri::detail
