#include "input/load.hpp"

#include "failure.hpp"
#include "files.hpp"
#include "input/binary.hpp"
#include "input/containers.hpp"
#include "input/report_file.hpp"

#include <filesystem>

namespace suri::cli {

Report loadReport(std::string const& path) try {
    InputFile const file{path, maxReportBytes};
    std::string const fileName = path.substr(path.rfind('/') + 1);
    return isBinary(file.bytes()) ? readBinary(fileName, file.bytes()) : readReport(file.bytes());
} catch (Error const& failure) {
    fail("cannot read \"{}\": {}", path, failure.what());
}

bool looksLikeInput(std::string const& path) try {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored))
        return false;
    InputFile const file{path, maxReportBytes};
    return isBinary(file.bytes()) || beginsLikeReport(file.bytes());
} catch (Error const&) {
    return false;
}

} // namespace suri::cli
