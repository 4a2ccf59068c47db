// Suri's own headers, as the run-time compilers read them.
#pragma once

#include <suri/rtc/strings.hpp>
#include <suri/support/files.hpp>

#include <algorithm>
#include <vector>

namespace suri::detail {

struct Header {
    std::string name; ///< As it is included.
    std::string text;
};

/// The compilers get these, and all that they include from Suri's folders. cmake/SuriRtc.cmake reads this list.
inline constexpr char const* rootHeaders[] = {"suri/algorithm/group.hpp",
                                              "suri/complex.hpp",
                                              "suri/cooperative.hpp",
                                              "suri/matrix.hpp",
                                              "suri/half.hpp",
                                              "suri/random.hpp",
                                              "suri/rtc/device/dialect.hpp",
                                              "suri/rtc/device/layout.hpp"};

#if __has_include(<suri/rtc/embedded_headers.inc>)

/// cmake/SuriRtc.cmake writes that file.
inline std::vector<Header> ownHeaders() {
    return {
#include <suri/rtc/embedded_headers.inc>
    };
}

#else

inline void addWithIncludes(std::filesystem::path const& folder, std::string const& name,
                            std::vector<Header>& headers) {
    if (std::ranges::count(headers, name, &Header::name) > 0)
        return;
    std::string const text = readFile(folder / name);
    headers.push_back({name, text});
    constexpr std::string_view directive = "#include <";
    for (auto at = text.find(directive); at != std::string::npos; at = text.find(directive, at)) {
        at += directive.size();
        std::string const included = text.substr(at, text.find('>', at) - at);
        if (included.starts_with("suri/") && std::ranges::count(included, '/') > 1)
            addWithIncludes(folder, included, headers);
    }
}

/// A program that was built straight from a source tree, without CMake, reads them there.
inline std::vector<Header> ownHeaders() {
    auto const folder = std::filesystem::path{__FILE__}.parent_path().parent_path().parent_path().parent_path();
    if (std::error_code ignored; !std::filesystem::exists(folder / rootHeaders[0], ignored))
        refuse(ErrorKind::compile, {"cannot compile at run time: Suri's headers are neither in this program nor in \"",
                                    folder.string(), "\". Link suri::rtc, or build with an installed Suri."});
    std::vector<Header> headers;
    for (char const* name : rootHeaders)
        addWithIncludes(folder, name, headers);
    std::ranges::sort(headers, {}, &Header::name);
    return headers;
}

#endif

inline std::string digestOf(std::vector<Header> const& headers) {
    std::string all;
    for (Header const& header : headers)
        all += header.name + digestOf(header.text);
    return digestOf(all);
}

struct HeaderSet {
    static HeaderSet const& get() {
        static auto const* const set = new HeaderSet;
        return *set;
    }

    std::vector<Header> headers = ownHeaders();
    std::string digest;

private:
    HeaderSet() {
        // All that these give a kernel has been included before the user's source starts.
        for (char const* entry : {"suri/suri.hpp", "suri/cuda.hpp", "suri/hip.hpp", "suri/algorithm.hpp"})
            headers.push_back({entry, "\n"});
        digest = digestOf(headers);
    }
};

} // namespace suri::detail
