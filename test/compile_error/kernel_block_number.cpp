// error: must be a static constexpr suri::Vec
// on: cpu

#include <suri/suri.hpp>

struct Kernel {
    static constexpr int block = 256;
    SURI_FN void operator()(auto const&) const {}
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{});
}
