#include "input/load.hpp"

#include "common/report_rules.hpp"
#include "failure.hpp"
#include "files.hpp"
#include "input/binary.hpp"
#include "input/containers.hpp"
#include "input/json_text.hpp"
#include "input/report_file.hpp"

#include <filesystem>

namespace suri::cli {

Report loadReport(std::string const& path, ArchitectureFilter& filter) try {
    InputFile const file{path, tools::maxReportBytes};
    if (isBinary(file.bytes()))
        return readBinary(path.substr(path.rfind('/') + 1), file.bytes(), filter);
    Report report = readReport(file.bytes());
    std::erase_if(report.kernels,
                  [&filter](ReportedKernel const& kernel) { return !filter.keeps(kernel.row.architecture); });
    return report;
} catch (Error const& failure) {
    fail("cannot read \"{}\": {}", path, failure.what());
}

bool looksLikeInput(std::string const& path) try {
    std::error_code ignored;
    if (!std::filesystem::is_regular_file(path, ignored))
        return false;
    InputFile const file{path, tools::maxReportBytes};
    return isBinary(file.bytes()) || beginsLikeReport(file.bytes());
} catch (Error const&) {
    return false;
}

} // namespace suri::cli
