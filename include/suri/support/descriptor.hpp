#pragma once

#include <cerrno>
#include <string>
#include <string_view>
#include <unistd.h>
#include <utility>

namespace suri::detail {

/// Owns a POSIX file descriptor. A negative number is none.
class Descriptor {
public:
    explicit Descriptor(int number = -1) : number_{number} {}
    Descriptor(Descriptor&& other) noexcept : number_{other.number_} { other.number_ = -1; }
    ~Descriptor() { close(); }

    Descriptor& operator=(Descriptor&& other) noexcept {
        std::swap(number_, other.number_);
        return *this;
    }

    explicit operator bool() const { return number_ >= 0; }
    int number() const { return number_; }

    void close() {
        if (number_ >= 0)
            ::close(number_);
        number_ = -1;
    }

    /// Appends what one read gives. False at the end of the file, and after an error.
    bool readSome(std::string& bytes) const {
        char chunk[16384];
        ssize_t const count = ::read(number_, chunk, sizeof chunk);
        if (count > 0)
            bytes.append(chunk, static_cast<std::size_t>(count));
        return count > 0 || (count < 0 && errno == EINTR);
    }

    bool writeAll(std::string_view bytes) const {
        while (!bytes.empty()) {
            ssize_t const count = ::write(number_, bytes.data(), bytes.size());
            if (count > 0)
                bytes.remove_prefix(static_cast<std::size_t>(count));
            else if (count == 0 || errno != EINTR)
                return false;
        }
        return true;
    }

private:
    int number_;
};

} // namespace suri::detail
