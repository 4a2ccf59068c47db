#if __has_include(<catch2/catch_session.hpp>)
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#include <catch2/catch.hpp>
#endif

#include <algorithm>
#include <cstdio>
#include <span>
#include <string_view>

namespace suri::test {

/// Whether the device that SURI_DEVICE names exists. Each suite defines it, since only its compiler knows the API.
bool deviceIsPresent();

} // namespace suri::test

namespace {

/// The exit status that CTest is told to count as a skip.
constexpr int skipped = 77;

bool asksForListOrHelp(std::string_view argument) {
    return argument.starts_with("--list") || argument == "-l" || argument == "-h" || argument == "--help";
}

} // namespace

int main(int argc, char** argv) {
    Catch::Session session;
    if (session.applyCommandLine(argc, argv) != 0)
        return 1;

    std::span<char*> const arguments(argv, argv + argc);
    bool const runsTests = std::none_of(arguments.begin(), arguments.end(), asksForListOrHelp);
    if (runsTests && !suri::test::deviceIsPresent()) {
        std::puts("skipped: no device");
        return skipped;
    }

    // Catch2 2 returns the number of failures, and 77 of them are no skip.
    int const status = session.run();
    return runsTests && status != 0 ? 1 : 0;
}
