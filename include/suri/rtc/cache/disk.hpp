// A folder of entries that several processes share without locks: an entry appears whole, by a rename, and is checked
// when it is read. Every failure is a miss.
#pragma once

#include <suri/rtc/cache/entry.hpp>
#include <suri/support/descriptor.hpp>

#include <algorithm>
#include <dirent.h>
#include <fcntl.h>
#include <memory>
#include <sys/random.h>
#include <sys/stat.h>
#include <vector>

namespace suri::detail {

class DiskCache {
public:
    /// Makes `folder` and its parents if need be. One that another user could write to is never used.
    DiskCache(std::string const& folder, Index maxBytes) : maxBytes_{maxBytes} {
        if (folder.empty() || maxBytes == 0)
            return;
        makeFolders(folder);
        // All else goes through this descriptor, so the folder that was checked is the one that is used.
        folder_ = Descriptor{open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC | O_NOFOLLOW)};
        if (struct stat status{}; fstat(folder_.number(), &status) != 0 || !isPrivate(status))
            folder_.close();
    }

    std::optional<std::string> find(std::string const& key) const {
        // O_NONBLOCK, since opening a FIFO of that name would wait for ever.
        Descriptor const file{
            openat(folder_.number(), fileNameOf(key).c_str(), O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)};
        struct stat status{};
        if (fstat(file.number(), &status) != 0 || !S_ISREG(status.st_mode) || !isPrivate(status) ||
            status.st_size > maxBytes_)
            return std::nullopt;
        std::string entry;
        while (file.readSome(entry)) {
        }
        futimens(file.number(), nullptr); // Eviction goes by this time.
        return decodeCacheEntry(entry, key);
    }

    void store(std::string const& key, std::string const& code) const {
        std::string const entry = encodeCacheEntry(key, code);
        if (!folder_ || static_cast<Index>(entry.size()) > maxBytes_)
            return;
        // A draft is named like an entry, so eviction also clears what a killed process has left.
        std::string const draft = fileNameOf(key + randomBytes());
        Descriptor const file{openat(folder_.number(), draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)};
        if (!file)
            return;
        std::string const name = fileNameOf(key);
        if (!file.writeAll(entry) || renameat(folder_.number(), draft.c_str(), folder_.number(), name.c_str()) != 0)
            unlinkat(folder_.number(), draft.c_str(), 0);
        evictSparing(name);
    }

    static std::string fileNameOf(std::string const& key) { return digestOf(key).append(extension); }

private:
    static constexpr std::string_view extension = ".suri-code";

    struct File {
        std::pair<Index, Index> lastUse;
        Index bytes;
        std::string name;
    };

    struct CloseListing {
        void operator()(DIR* listing) const { closedir(listing); }
    };

    static bool isPrivate(struct stat const& status) {
        return status.st_uid == geteuid() && (status.st_mode & (S_IWGRP | S_IWOTH)) == 0;
    }

    static bool isEntryName(std::string_view name) {
        return name.find_first_not_of("0123456789abcdef") == digestLength && name.substr(digestLength) == extension;
    }

    static void makeFolders(std::string const& path) {
        for (auto end = path.find('/', 1); end != std::string::npos; end = path.find('/', end + 1))
            mkdir(path.substr(0, end).c_str(), 0700);
        mkdir(path.c_str(), 0700);
    }

    /// The process number keeps drafts apart even where the system has no random bytes to give.
    static std::string randomBytes() {
        char bytes[16] = {};
        std::size_t const count = getentropy(bytes, sizeof bytes) == 0 ? sizeof bytes : 0;
        return join({getpid(), std::string_view{bytes, count}});
    }

    std::vector<File> entries() const {
        std::vector<File> files;
        std::unique_ptr<DIR, CloseListing> const listing{
            fdopendir(openat(folder_.number(), ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC))};
        while (dirent const* item = listing ? readdir(listing.get()) : nullptr) {
            struct stat status{};
            if (isEntryName(item->d_name) &&
                fstatat(folder_.number(), item->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 && S_ISREG(status.st_mode))
                files.push_back({{status.st_mtim.tv_sec, status.st_mtim.tv_nsec}, status.st_size, item->d_name});
        }
        return files;
    }

    void evictSparing(std::string const& newest) const {
        std::vector<File> files = entries();
        Index bytes = 0;
        for (File const& file : files)
            bytes += file.bytes;
        std::sort(files.begin(), files.end(), [](File const& a, File const& b) { return a.lastUse < b.lastUse; });
        for (File const& file : files) {
            if (bytes > maxBytes_ && file.name != newest) {
                unlinkat(folder_.number(), file.name.c_str(), 0);
                bytes -= file.bytes;
            }
        }
    }

    Index maxBytes_;
    Descriptor folder_;
};

} // namespace suri::detail
