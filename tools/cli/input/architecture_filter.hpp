#pragma once

#include <suri/plan/target.hpp>

#include <map>
#include <optional>

namespace suri::cli {

/// Which architectures `--target` keeps. One that is no target can still be chosen, by its name in the file.
class ArchitectureFilter {
public:
    /// With nothing `wanted` it keeps all.
    explicit ArchitectureFilter(std::optional<std::string> wanted = {}) : wanted_{std::move(wanted)} {}

    bool keeps(std::string const& architecture) {
        auto const [entry, isNew] = answers_.try_emplace(architecture);
        if (isNew)
            entry->second = !wanted_ || matches(architecture, *wanted_);
        return entry->second;
    }

    /// Those that it has turned down: "sm_80, sm_90a".
    std::string others() const {
        std::string list;
        for (auto const& [architecture, kept] : answers_)
            if (!kept)
                list += (list.empty() ? "" : ", ") + architecture;
        return list;
    }

private:
    static bool matches(std::string_view own, std::string_view wanted) {
        Target const* const target = detail::findTarget(wanted);
        return detail::spelling(own) == detail::spelling(wanted) ||
               (target != nullptr && detail::findTarget(own) == target);
    }

    std::optional<std::string> wanted_;
    std::map<std::string, bool> answers_;
};

} // namespace suri::cli
