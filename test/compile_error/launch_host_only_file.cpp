// error: this file cannot launch on this API
// on: cpu

#include <suri/suri.hpp>

/// An API for which this compiler builds no kernels.
struct Gpu : suri::Cpu {};

struct Kernel {
    SURI_FN void operator()(auto const&) const {}
};

void mistake(suri::Queue<Gpu> const& queue) {
    queue.launch(suri::over(1), Kernel{});
}
