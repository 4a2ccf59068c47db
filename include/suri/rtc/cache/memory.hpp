#pragma once

#include <list>
#include <optional>
#include <string>
#include <string_view>
#include <suri/support/mutex.hpp>
#include <unordered_map>

namespace suri::detail {

/// Code by key, up to a number of bytes. What was used longest ago goes first. Safe for many threads.
class MemoryCache {
public:
    explicit MemoryCache(std::size_t maxBytes) : maxBytes_{maxBytes} {}

    std::optional<std::string> find(std::string const& key) {
        std::lock_guard const lock{mutex_};
        auto const found = byKey_.find(key);
        if (found == byKey_.end())
            return std::nullopt;
        newestFirst_.splice(newestFirst_.begin(), newestFirst_, found->second);
        return found->second->code;
    }

    void store(std::string const& key, std::string const& code) {
        std::list<Entry> added{{key, code}};
        std::lock_guard const lock{mutex_};
        if (added.front().bytes() > maxBytes_ || !byKey_.emplace(added.front().key, added.begin()).second)
            return;
        bytes_ += added.front().bytes();
        newestFirst_.splice(newestFirst_.begin(), added);
        while (bytes_ > maxBytes_)
            dropOldest();
    }

private:
    struct Entry {
        std::string key;
        std::string code;

        std::size_t bytes() const { return key.size() + code.size(); }
    };

    void dropOldest() {
        bytes_ -= newestFirst_.back().bytes();
        byKey_.erase(newestFirst_.back().key);
        newestFirst_.pop_back();
    }

    Mutex mutex_;
    std::size_t maxBytes_;
    std::size_t bytes_ = 0;
    std::list<Entry> newestFirst_;
    std::unordered_map<std::string_view, std::list<Entry>::iterator> byKey_;
};

} // namespace suri::detail
