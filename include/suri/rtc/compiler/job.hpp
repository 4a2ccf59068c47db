// One run of a compiler, and its place in the cache.
#pragma once

#include <suri/rtc/cache/cache.hpp>
#include <suri/rtc/compiler/headers.hpp>
#include <suri/rtc/compiler/outside_input.hpp>
#include <suri/rtc/compiler/unit.hpp>
#include <suri/rtc/dialect/unit.hpp>

namespace suri::detail {

struct CompileJob {
    CompileJob(KernelRequest const& asked, std::string architecture, std::vector<std::string> ownFlags)
        : request{asked}, target{std::move(architecture)}, flags{std::move(ownFlags)} {
        flags.insert(flags.end(), request.program.options.flags.begin(), request.program.options.flags.end());
    }

    KernelRequest const& request;
    std::string target;
    std::vector<std::string> flags;
    std::string text = isDialect(request.program.source) ? dialectUnit(request) : translationUnit(request);
    bool cacheable = mayBeCached(request.program);

    /// `compiler` tells this build of the compiler, and what it is given besides the job, from all others.
    std::string cached(std::string const& compiler, std::function<std::string()> const& build) const {
        if (!cacheable)
            return build();
        std::string key = join({compiler, "\n", HeaderSet::get().digest, "\n", target, "\n"});
        for (std::string const& flag : flags)
            key += flag + '\n';
        return cachedCode(key + '\0' + text, build);
    }

    [[noreturn]] void fail(std::string_view log) const {
        std::string_view const mistake = mistakeInCall(log);
        // All further errors only follow from that one.
        if (!mistake.empty())
            log = upToEndOfFirstError(log);
        refuse(ErrorKind::compile,
               {"cannot compile ", request.name, " of ", request.program.label, " for ", target, ":", mistake, "\n",
                log.substr(0, log.find_last_not_of(std::string_view{" \n\0", 3}) + 1)});
    }

private:
    /// An error goes on in lines that are indented.
    static std::string_view upToEndOfFirstError(std::string_view log) {
        auto end = log.find('\n', log.find("error"));
        while (end != log.npos && log.substr(end).starts_with("\n "))
            end = log.find('\n', end + 1);
        return log.substr(0, end);
    }
};

} // namespace suri::detail
