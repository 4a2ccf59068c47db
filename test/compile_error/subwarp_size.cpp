// error: 1, 2, 4, 8, 16 or 32 lanes
// on: cpu

#include <suri/suri.hpp>

struct Kernel {
    SURI_FN void operator()(auto const& acc) const { suri::subwarp<6>(acc).sync(); }
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{});
}
