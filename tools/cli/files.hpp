// Reading and writing whole files. Each failure is thrown as a Failure, with the system's reason.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace suri::cli {

/// The bytes of a file. A regular one is mapped, since a library may have gigabytes of which few are read.
class InputFile {
public:
    /// A pipe is read until it ends or has given more than `pipeLimit` bytes, which is a failure.
    InputFile(std::string const& path, std::size_t pipeLimit);
    InputFile(InputFile const&) = delete;
    InputFile& operator=(InputFile const&) = delete;
    ~InputFile();

    std::string_view bytes() const { return mapped_.empty() ? piped_ : mapped_; }

private:
    std::string_view mapped_;
    std::string piped_;
};

/// A temporary folder for what a tool reads and writes. It lasts as long as this object.
class ScratchFolder {
public:
    ScratchFolder();
    ScratchFolder(ScratchFolder const&) = delete;
    ScratchFolder& operator=(ScratchFolder const&) = delete;
    ~ScratchFolder();

    /// Absolute, so that no tool takes it for an option.
    std::string const& path() const { return path_; }

    /// Gives the path of the new file.
    std::string write(std::string_view name, std::string_view bytes) const;

private:
    std::string path_;
};

/// Whether both paths lead to one file, through whatever links.
bool isSameFile(std::string const& first, std::string const& second);

/// Afterwards the file holds all of `bytes`, or is as it was. A pipe or a device is written in place.
void replaceFile(std::string const& path, std::string_view bytes);

} // namespace suri::cli
