#include <common/input_file.hpp>

#include <array>
#include <cerrno>
#include <fstream>
#include <stdexcept>
#include <system_error>
#include <utility>

#if defined(EXAMPLE_HAS_ZLIB)
#include <zlib.h>
#endif

namespace example {
namespace {

[[noreturn]] void failToOpen(std::string const& path) {
    int const code = errno;
    throw std::system_error(code, std::generic_category(), "cannot open '" + path + "'");
}

} // namespace

#if defined(EXAMPLE_HAS_ZLIB)

namespace {

/// zlib hands on a file that is not compressed as it is.
class ZlibFile : public std::streambuf {
public:
    explicit ZlibFile(std::string filePath) : path(std::move(filePath)), file(gzopen(path.c_str(), "rb"), gzclose) {
        if (!file)
            failToOpen(path);
    }

protected:
    int_type underflow() override {
        int const count = gzread(file.get(), buffer.data(), static_cast<unsigned>(buffer.size()));
        if (count > 0) {
            setg(buffer.data(), buffer.data(), buffer.data() + count);
            return traits_type::to_int_type(buffer[0]);
        }
        // For a file that is cut short, gzread itself reports only the end.
        int code = Z_OK;
        std::string const pathAndReason = gzerror(file.get(), &code);
        if (code == Z_BUF_ERROR)
            throw std::runtime_error(path + ": the gzip file is cut short; get it again");
        if (code == Z_DATA_ERROR)
            throw std::runtime_error(pathAndReason + ", so the gzip file is damaged; get it again");
        if (code != Z_OK)
            throw std::runtime_error(pathAndReason);
        return traits_type::eof();
    }

private:
    std::string path;
    std::unique_ptr<gzFile_s, int (*)(gzFile)> file;
    std::array<char, 65536> buffer{};
};

} // namespace

bool readsGzip() {
    return true;
}

std::unique_ptr<std::streambuf> openInput(std::string const& path) {
    return std::make_unique<ZlibFile>(path);
}

#else

bool readsGzip() {
    return false;
}

std::unique_ptr<std::streambuf> openInput(std::string const& path) {
    auto file = std::make_unique<std::filebuf>();
    if (file->open(path, std::ios::in | std::ios::binary) == nullptr)
        failToOpen(path);
    return file;
}

#endif

} // namespace example
