// The file that SURI_REPORT names. A reader never finds a part of what is being written.
#pragma once

#include <suri/support/error.hpp>
#include <suri/support/text.hpp>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <sys/stat.h>
#include <unistd.h>

namespace suri::detail {

class ReportFile {
public:
    /// Replaces an earlier run's file with `placeholder`. Throws if it cannot, so that nobody learns that at the end of
    /// a long run.
    ReportFile(std::string_view pattern, std::string const& placeholder)
        : path_{replaced(pattern, "%p", join({getpid()}))} {
        struct stat status{};
        bool const exists = stat(path_.c_str(), &status) == 0;
        if (exists && S_ISDIR(status.st_mode))
            throw failure(EISDIR);
        isStream_ = exists && (!S_ISREG(status.st_mode) || path_.starts_with("/dev/std") ||
                               path_.starts_with("/dev/fd/") || path_.starts_with("/proc/"));
        if (isStream_)
            return;
        // The program may change its folder, and a link should stay one.
        if (char* const real = realpath(exists ? path_.c_str() : ".", nullptr)) {
            if (exists || !path_.starts_with('/'))
                path_ = exists ? real : join({real, "/", path_});
            std::free(real);
        }
        write(placeholder);
    }

    void write(std::string const& text) const {
        std::FILE* const file = open();
        bool written = std::fwrite(text.data(), 1, text.size(), file) == text.size();
        written = std::fclose(file) == 0 && written;
        if (written && (isStream_ || std::rename(temporary().c_str(), path_.c_str()) == 0))
            return;
        int const reason = errno;
        if (!isStream_)
            std::remove(temporary().c_str());
        throw failure(reason);
    }

private:
    std::string temporary() const { return join({path_, ".", getpid(), ".part"}); }

    std::FILE* open() const {
        if (!isStream_)
            std::remove(temporary().c_str());
        std::FILE* const file = isStream_ ? std::fopen(path_.c_str(), "a") : std::fopen(temporary().c_str(), "wx");
        if (file == nullptr)
            throw failure(errno);
        return file;
    }

    Error failure(int reason) const {
        char const* const why = std::strerror(reason); // NOLINT(concurrency-mt-unsafe): glibc's is safe.
        return {ErrorKind::invalidArgument, join({"SURI_REPORT: cannot write ", path_, ": ", why, "."})};
    }

    std::string path_;
    bool isStream_ = false; ///< A pipe or a terminal, which cannot be replaced.
};

} // namespace suri::detail
