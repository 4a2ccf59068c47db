// error: a kernel returns void
// on: cpu

#include <suri/suri.hpp>

struct Kernel {
    SURI_FN int operator()(auto const&) const { return 1; }
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{});
}
