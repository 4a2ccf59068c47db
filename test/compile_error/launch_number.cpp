// error: a launch starts with a suri::WorkDiv
// on: cpu

#include <suri/suri.hpp>

struct Kernel {
    SURI_FN void operator()(auto const&) const {}
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(100, Kernel{});
}
