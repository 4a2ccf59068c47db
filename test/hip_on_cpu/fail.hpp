#pragma once

#include <cstdio>
#include <cstdlib>
#include <string>

namespace hip_on_cpu {

/// For what HIP or the hardware would not report: a caller may ignore a status, but not this.
[[noreturn]] inline void fail(std::string const& reason) {
    std::fflush(stdout);
    std::fprintf(stderr, "hip-on-cpu: %s\n", reason.c_str());
    std::abort();
}

} // namespace hip_on_cpu
