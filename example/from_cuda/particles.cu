// The class's kernels, in the one file that nvcc compiles. One has moved to Suri, and one has not yet.

#include "particles.hpp"

namespace {

__global__ void kick(float dt, float const* positions, float* velocities, int count) {
    int const i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        velocities[i] -= dt * positions[i];
}

struct Drift {
    SURI_FN void operator()(auto const& acc, float dt, suri::View<float const> velocities,
                            suri::View<float> positions) const {
        for (auto i : acc.grid.each(positions.size()))
            positions[i] += dt * velocities[i];
    }
};

} // namespace

Particles::Particles(std::vector<float> const& positions)
    : positions_{queue_.upload(positions)}, velocities_{suri::alloc<float>(queue_, positions.size())} {
    queue_.fill(velocities_, 0.0f);
}

void Particles::step(float dt) {
    int const count = static_cast<int>(positions_.size());
    cudaStream_t const stream = queue_.native(); // throws unless the queue is on a CUDA device
    kick<<<(count + 255) / 256, 256, 0, stream>>>(dt, positions_.data(), velocities_.data(), count);
    queue_.launch(suri::over(count), Drift{}, dt, velocities_, positions_);
}
