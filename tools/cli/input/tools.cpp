#include "input/tools.hpp"

#include "failure.hpp"
#include "input/scan.hpp"

#include <suri/support/process.hpp>

#include <cstdlib>
#include <filesystem>
#include <map>
#include <unistd.h>

namespace suri::cli {
namespace {

using Folders = std::vector<std::filesystem::path>;

std::string_view variableOr(char const* name, std::string_view otherwise) {
    char const* const value = std::getenv(name);
    return value == nullptr || *value == '\0' ? otherwise : value;
}

bool isProgram(std::filesystem::path const& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

/// NAME-VERSION of the highest version, or else NAME, which on Debian is often an older one.
std::optional<std::string> newestIn(std::filesystem::path const& folder, std::string_view name) {
    auto const versionOf = [name](std::filesystem::path const& path) {
        std::string const file = path.filename();
        std::string_view rest = file;
        return consume(rest, name) && consume(rest, "-") ? parseFigure(rest) : std::nullopt;
    };
    std::optional<std::string> newest;
    Index newestVersion = -1;
    std::error_code ignored;
    for (auto const& entry : std::filesystem::directory_iterator{folder, ignored}) {
        Index const version = versionOf(entry.path()).value_or(entry.path().filename() == name ? 0 : -1);
        if (version > newestVersion && isProgram(entry.path())) {
            newest = entry.path();
            newestVersion = version;
        }
    }
    return newest;
}

Folders toolFolders() {
    Folders folders;
    for (std::string_view path = variableOr("PATH", ""); !path.empty();)
        if (std::string_view const folder = takeUntil(path, ':'); !folder.empty())
            folders.emplace_back(folder);

    std::error_code ignored;
    for (std::filesystem::path const& folder : Folders{folders})
        if (isProgram(folder / "nvcc"))
            folders.push_back(std::filesystem::canonical(folder / "nvcc", ignored).parent_path());
    std::filesystem::path const cuda = variableOr("CUDA_PATH", variableOr("CUDA_HOME", "/usr/local/cuda"));
    std::filesystem::path const rocm = variableOr("ROCM_PATH", "/opt/rocm");
    folders.insert(folders.end(), {cuda / "bin", rocm / "llvm/bin", rocm / "lib/llvm/bin"});
    return folders;
}

std::optional<std::string> searchFor(Tool const& tool) {
    if (std::string_view const chosen = variableOr(tool.variable, ""); !chosen.empty())
        return std::string{chosen};
    for (std::filesystem::path const& folder : toolFolders())
        if (std::optional<std::string> found = newestIn(folder, tool.name))
            return found;
    return std::nullopt;
}

} // namespace

std::optional<std::string> findTool(Tool const& tool) {
    // A large library has thousands of images.
    static std::map<std::string_view, std::optional<std::string>> known;
    auto const [entry, isNew] = known.try_emplace(tool.name);
    if (isNew)
        entry->second = searchFor(tool);
    return entry->second;
}

std::string runTool(Tool const& tool, std::vector<std::string> arguments, std::string const& folder) {
    std::optional<std::string> const program = findTool(tool);
    if (!program)
        fail("reading it takes {}, which was not found. It comes with {}; put it on PATH, or name it in {}.", tool.name,
             tool.source, tool.variable);
    bool const isPath = program->find('/') != std::string::npos;
    arguments.insert(arguments.begin(), isPath ? std::filesystem::absolute(*program).string() : *program);
    detail::ProcessResult result;
    try {
        result = detail::runProcess(arguments, folder.empty() ? nullptr : folder.c_str());
    } catch (Error const& error) {
        fail("{} Name a working {} in {}.", error.what(), tool.name, tool.variable);
    }
    if (result.status != 0) {
        std::string_view errors = trimmed(result.errors);
        fail("{} ended with status {}, so the GPU code is damaged or newer than the tool. It says: {}", *program,
             result.status, errors.empty() ? "nothing" : takeUntil(errors, '\n'));
    }
    return std::move(result.output);
}

} // namespace suri::cli
