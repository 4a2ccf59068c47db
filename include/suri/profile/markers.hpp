// Named ranges for the vendors' profilers, through NVTX and ROCTx. There is nothing to link.
#pragma once

#include <suri/profile/nvtx.hpp>

#include <cstdlib>
#include <dlfcn.h>
#include <string>
#include <string_view>

namespace suri::detail {

/// Shows a name for its lifetime, in the profilers that listen.
class Marker {
public:
    static bool anyoneListens() { return listeners().nvtx || listeners().roctx.push != nullptr; }

    explicit Marker(std::string_view name) {
        if (anyoneListens()) [[unlikely]]
            push(name);
    }

    Marker(Marker const&) = delete;
    Marker& operator=(Marker const&) = delete;

    ~Marker() {
        for (auto* const pop : pops_)
            if (pop != nullptr) [[unlikely]]
                pop();
    }

private:
    struct Listeners {
        // NVIDIA's tools name their library here, and rocprofv3 preloads ROCTx's.
        bool nvtx = std::getenv("NVTX_INJECTION64_PATH") != nullptr; // NOLINT(concurrency-mt-unsafe): Suri sets none.
        MarkerCalls roctx{reinterpret_cast<int (*)(char const*)>(dlsym(RTLD_DEFAULT, "roctxRangePushA")),
                          reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "roctxRangePop"))};
    };

    static Listeners const& listeners() {
        static Listeners const found;
        return found;
    }

    [[gnu::cold]] void push(std::string_view name) {
        std::string const terminated{name};
        MarkerCalls const tools[] = {listeners().nvtx ? nvtxCalls : MarkerCalls{}, listeners().roctx};
        for (int i = 0; i < 2; ++i)
            if (tools[i].push != nullptr) {
                tools[i].push(terminated.c_str());
                pops_[i] = tools[i].pop;
            }
    }

    int (*pops_[2])() = {};
};

} // namespace suri::detail
