// The little that the run-time compilers need of the file system.
#pragma once

#include <suri/support/error.hpp>

#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace suri::detail {

/// Exactly as it was set. A set-user-ID program sees none.
inline std::string environmentPath(char const* name) {
    char const* value = secure_getenv(name);
    return value == nullptr ? "" : value;
}

[[noreturn]] inline void refuseFile(char const* action, std::filesystem::path const& path, char const* advice = "") {
    int const code = errno;
    throw Error{
        ErrorKind::native,
        join({"cannot ", action, " \"", path.string(), "\": ", std::generic_category().message(code), ".", advice}),
        code};
}

inline std::string readFile(std::filesystem::path const& path) {
    std::FILE* const file = std::fopen(path.c_str(), "rbe");
    if (file == nullptr)
        refuseFile("read", path);
    std::string bytes;
    char chunk[16384];
    while (std::size_t const count = std::fread(chunk, 1, sizeof chunk, file))
        bytes.append(chunk, count);
    bool const failed = std::ferror(file) != 0;
    if (std::fclose(file) != 0 || failed)
        refuseFile("read", path);
    return bytes;
}

/// Changes when the file is replaced.
inline std::string fileIdentity(std::filesystem::path const& path) {
    std::error_code ignored;
    return join({std::filesystem::canonical(path, ignored).string(), " ",
                 static_cast<Index>(std::filesystem::file_size(path, ignored)), " ",
                 static_cast<Index>(std::filesystem::last_write_time(path, ignored).time_since_epoch().count())});
}

/// A private folder under TMPDIR, which goes with this object.
class TemporaryFolder {
public:
    TemporaryFolder() {
        std::string const chosen = environmentPath("TMPDIR");
        std::filesystem::path const parent = chosen.empty() ? "/tmp" : chosen;
        std::string name = (std::filesystem::absolute(parent) / "suri-XXXXXX").string();
        if (mkdtemp(name.data()) == nullptr)
            refuseFile("make a folder in", parent, " Set TMPDIR to one that can be written.");
        path_ = name;
    }

    TemporaryFolder(TemporaryFolder const&) = delete;
    TemporaryFolder& operator=(TemporaryFolder const&) = delete;

    ~TemporaryFolder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }

    std::filesystem::path const& path() const { return path_; }

    /// Returns the file's whole path.
    std::string write(std::string const& name, std::string_view bytes) const {
        std::filesystem::path const target = path_ / name;
        std::error_code ignored;
        std::filesystem::create_directories(target.parent_path(), ignored);
        std::FILE* const file = std::fopen(target.c_str(), "wbe");
        bool const written = file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
        if (file == nullptr || std::fclose(file) != 0 || !written)
            refuseFile("write", target);
        return target.string();
    }

private:
    std::filesystem::path path_;
};

} // namespace suri::detail
