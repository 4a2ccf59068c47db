// The vendors' compilers are opened on first use, so that a program starts without them.
#pragma once

#include <suri/support/files.hpp>

#include <dlfcn.h>
#include <link.h>
#include <vector>

namespace suri::detail {

inline std::string loaderError() {
    char const* const text = dlerror(); // NOLINT(concurrency-mt-unsafe): each thread has its own.
    return text != nullptr ? text : "unknown error";
}

/// A shared library that stays open for the life of the process.
class Library {
public:
    /// Opens the first of `candidates` that can be. Throws `ErrorKind::compile`, ending in `advice`.
    Library(char const* what, std::vector<std::string> const& candidates, std::string const& advice) {
        std::string reason;
        for (std::string const& candidate : candidates) {
            handle_ = dlopen(candidate.c_str(), RTLD_LAZY | RTLD_LOCAL);
            if (handle_ != nullptr)
                return;
            reason = reason.empty() ? loaderError() : reason;
        }
        refuse(ErrorKind::compile, {"cannot load ", what, " (", reason, "). ", advice});
    }

    template <class Function>
    void find(std::string const& symbol, Function*& function) const {
        function = reinterpret_cast<Function*>(dlsym(handle_, symbol.c_str()));
        if (function == nullptr)
            refuse(ErrorKind::compile, {"\"", path().string(), "\" has no ", symbol, "."});
    }

    std::filesystem::path path() const {
        link_map* map = nullptr;
        dlinfo(handle_, RTLD_DI_LINKMAP, &map);
        return map->l_name;
    }

private:
    void* handle_ = nullptr;
};

/// Where a vendor's toolkit may be: in the folders of those variables, then in its usual place.
inline std::vector<std::string> toolkitRoots(std::initializer_list<char const*> variables, char const* usual) {
    std::vector<std::string> roots;
    for (char const* variable : variables)
        if (std::string root = environmentPath(variable); !root.empty())
            roots.push_back(std::move(root));
    roots.emplace_back(usual);
    return roots;
}

/// The file that `variable` names and no other; or else each of `names`, by the loader's search and under `roots`.
inline std::vector<std::string> libraryCandidates(char const* variable, std::vector<std::string> const& names,
                                                  std::vector<std::string> const& roots) {
    if (std::string chosen = environmentPath(variable); !chosen.empty())
        return {std::move(chosen)};
    std::vector<std::string> candidates = names;
    for (std::string const& root : roots)
        for (std::string const& name : names)
            for (char const* folder : {"/lib64/", "/lib/"})
                candidates.push_back(join({root, folder, name}));
    return candidates;
}

} // namespace suri::detail
