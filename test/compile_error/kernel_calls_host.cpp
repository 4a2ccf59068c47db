// error: calling a __host__ function
// on: cuda
#include <suri/cuda.hpp>

inline float twice(float x) {
    return 2 * x;
}

struct Kernel {
    SURI_FN void operator()(auto const&, suri::View<float> x) const { x[0] = twice(x[0]); }
};

void mistake(suri::Queue<suri::Cuda> const& queue) {
    queue.launch(suri::over(1), Kernel{}, suri::View<float>{});
}
