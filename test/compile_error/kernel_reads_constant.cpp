// error: cannot be directly read in a host function
// on: cuda
#include <suri/suri.hpp>

__constant__ float weight;

struct Kernel {
    SURI_FN void operator()(auto const&, suri::View<float> x) const { x[0] = weight; }
};

void mistake(suri::AnyQueue const& queue) {
    queue.launch(suri::over(1), Kernel{}, suri::View<float>{});
}
