#include "files.hpp"

#include "failure.hpp"
#include "output/terminal.hpp"

#include <suri/support/descriptor.hpp>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <filesystem>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace suri::cli {
namespace {

[[noreturn]] void failToWrite(std::string_view path, int code) {
    fail("cannot write \"{}\": {}.", path, std::strerror(code));
}

std::string readPipe(detail::Descriptor const& pipe, std::size_t limit) {
    std::string bytes;
    while (pipe.readSome(bytes))
        if (bytes.size() > limit)
            fail("it is larger than {}, the limit for a pipe.", sizeText(static_cast<Index>(limit)));
    return bytes;
}

mode_t modeOfNewFiles() {
    mode_t const mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

} // namespace

InputFile::InputFile(std::string const& path, std::size_t pipeLimit) {
    detail::Descriptor const file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
    struct stat status = {};
    if (!file || fstat(file.number(), &status) != 0)
        fail("{}.", std::strerror(errno));
    if (S_ISDIR(status.st_mode))
        fail("it is a folder.");
    if (!S_ISREG(status.st_mode) || status.st_size == 0) {
        piped_ = readPipe(file, pipeLimit);
        return;
    }
    auto const size = static_cast<std::size_t>(status.st_size);
    void const* const start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (start == MAP_FAILED)
        fail("{}.", std::strerror(errno));
    mapped_ = {static_cast<char const*>(start), size};
}

InputFile::~InputFile() {
    if (!mapped_.empty())
        munmap(const_cast<char*>(mapped_.data()), mapped_.size());
}

ScratchFolder::ScratchFolder() {
    char const* const folder = std::getenv("TMPDIR");
    std::string const pattern =
        std::filesystem::absolute(folder != nullptr && *folder != '\0' ? folder : "/tmp") / "suri-XXXXXX";
    path_ = pattern;
    if (mkdtemp(path_.data()) == nullptr)
        failToWrite(pattern, errno);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string ScratchFolder::write(std::string_view name, std::string_view bytes) const {
    std::string path = fmt::format("{}/{}", path_, name);
    detail::Descriptor const file{open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)};
    if (!file || !file.writeAll(bytes))
        failToWrite(path, errno);
    return path;
}

bool isSameFile(std::string const& first, std::string const& second) {
    // std::filesystem::equivalent does not compare pipes.
    struct stat one = {};
    struct stat other = {};
    return stat(first.c_str(), &one) == 0 && stat(second.c_str(), &other) == 0 && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

void replaceFile(std::string const& path, std::string_view bytes) {
    struct stat status = {};
    bool const exists = stat(path.c_str(), &status) == 0;
    if (exists && !S_ISREG(status.st_mode)) {
        detail::Descriptor const device{open(path.c_str(), O_WRONLY | O_CLOEXEC)};
        if (!device || !device.writeAll(bytes))
            failToWrite(path, errno);
        return;
    }

    // A link stays a link, to the new file.
    std::string const destination = exists ? std::filesystem::canonical(path).string() : path;
    std::string draft = std::filesystem::path{destination}.replace_filename(".suri-XXXXXX");
    detail::Descriptor const file{mkostemp(draft.data(), O_CLOEXEC)};
    if (!file)
        failToWrite(path, errno);
    mode_t const mode = exists ? status.st_mode & 0777 : modeOfNewFiles();
    if (!file.writeAll(bytes) || fchmod(file.number(), mode) != 0 || fsync(file.number()) != 0 ||
        rename(draft.c_str(), destination.c_str()) != 0) {
        int const code = errno;
        unlink(draft.c_str());
        failToWrite(path, code);
    }
}

} // namespace suri::cli
