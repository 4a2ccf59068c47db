// error: acc.shared() needs a
// on: cpu

#include <suri/suri.hpp>

struct Kernel {
    SURI_FN void operator()(auto const& acc) const { acc.shared(); }
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{});
}
