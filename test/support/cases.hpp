#pragma once

// The `main` of a program whose first argument names one of its cases.

#include <suri/support/error.hpp>

#include <cstdio>
#include <initializer_list>
#include <string_view>

namespace suri::test {

struct Case {
    std::string_view name;
    void (*run)();
};

/// The exit status for the result of `run`: 77, a skip, if the device is absent.
inline int statusOf(void (*run)()) {
    try {
        run();
        return 0;
    } catch (Error const& error) {
        std::printf("uncaught: %s\n", error.what());
        return error.kind() == ErrorKind::noDevice ? 77 : 1;
    }
}

inline int runCase(int argc, char** argv, std::initializer_list<Case> cases) {
    for (Case const& known : cases)
        if (argc == 2 && known.name == argv[1])
            return statusOf(known.run);
    std::puts("no such case");
    return 2;
}

} // namespace suri::test
