// A file of the disk cache: a line with the format's version, a line with a checksum of all that follows, a line with
// the key's size, the key, and the code. The whole key is kept, so two keys of one file name are never confused.
#pragma once

#include <suri/rtc/strings.hpp>
#include <suri/support/text.hpp>

#include <optional>

namespace suri::detail {

inline constexpr std::string_view cacheEntryVersion = "suri code 1\n";

inline std::string labelOfCacheEntry(std::string_view key) {
    return join({static_cast<Index>(key.size()), "\n", key});
}

inline std::string encodeCacheEntry(std::string_view key, std::string_view code) {
    std::string const body = labelOfCacheEntry(key).append(code);
    return join({cacheEntryVersion, digestOf(body), "\n", body});
}

/// Nothing if the entry is damaged, of another version, or of another key.
inline std::optional<std::string> decodeCacheEntry(std::string_view entry, std::string_view key) {
    std::size_t const headBytes = cacheEntryVersion.size() + digestLength + 1;
    if (entry.size() < headBytes)
        return std::nullopt;
    std::string_view const body = entry.substr(headBytes);
    std::string const label = labelOfCacheEntry(key);
    if (!body.starts_with(label) || !entry.starts_with(join({cacheEntryVersion, digestOf(body), "\n"})))
        return std::nullopt;
    return std::string{body.substr(label.size())};
}

} // namespace suri::detail
