// error: multiplyAdd takes two views of Half
// on: cpu

#include <suri/matrix.hpp>

struct Kernel {
    SURI_FN void operator()(auto const& acc, suri::View<float, 2> a) const {
        suri::accumulator<float, 16, 16>(acc.warp).multiplyAdd(a, a);
    }
};

void mistake(suri::Queue<suri::Cpu> const& queue, suri::View<float, 2> a) {
    queue.launch(suri::over(64), Kernel{}, a);
}
