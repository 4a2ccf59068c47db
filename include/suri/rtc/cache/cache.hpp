// Compiled code is kept in memory and on disk.
#pragma once

#include <suri/plan/kernel_info.hpp>
#include <suri/rtc/cache/disk.hpp>
#include <suri/rtc/cache/memory.hpp>
#include <suri/support/environment.hpp>
#include <suri/support/files.hpp>

#include <functional>

namespace suri::detail {

// A program's code is typically 10 to 100 KiB, so these hold hundreds and thousands.
inline constexpr std::size_t memoryCacheBytes = std::size_t{64} << 20;
inline constexpr Index defaultDiskCacheBytes = Index{256} << 20;

/// Empty if there is no place for one. Entries have a folder to themselves, which Suri makes private whatever the
/// permissions of the one around it.
inline std::string cacheFolder() {
    if (std::string const chosen = environmentPath("SURI_CACHE_DIR"); !chosen.empty())
        return chosen + "/code";
    // The XDG specification has a relative path ignored.
    if (std::string const caches = environmentPath("XDG_CACHE_HOME"); caches.starts_with('/'))
        return caches + "/suri/code";
    std::string const home = environmentPath("HOME");
    return home.starts_with('/') ? home + "/.cache/suri/code" : "";
}

inline DiskCache openDiskCache() {
    return {cacheFolder(), environmentNumber("SURI_CACHE_SIZE", {0, maxIndex}, defaultDiskCacheBytes, parseBytes)};
}

/// The bytes that `build` gave for this key, now or earlier, in this process or another. The key must hold all that
/// they depend on. If `build` throws, nothing is kept. Threads that miss at the same time each build.
inline std::string cachedCode(std::string const& key, std::function<std::string()> const& build) {
    // Never destroyed, so that a static object's destructor may still compile.
    static MemoryCache& memory = *new MemoryCache{memoryCacheBytes};
    std::optional<std::string> code = memory.find(key);
    if (code)
        return *std::move(code);
    DiskCache const disk = openDiskCache();
    code = disk.find(key);
    if (!code) {
        code = build();
        disk.store(key, *code);
    }
    memory.store(key, *code);
    return *std::move(code);
}

} // namespace suri::detail
