// A CUDA program that is moving to Suri one kernel at a time. The host's compiler builds this file.

#include "particles.hpp"

#include <cmath>
#include <cstdio>
#include <exception>
#include <stdexcept>
#include <vector>

int main() try {
    constexpr int steps = 1000;
    constexpr float dt = 0.001f;
    std::vector<float> start(10'007);
    for (std::size_t i = 0; i < start.size(); ++i)
        start[i] = static_cast<float>(i % 100) / 100;

    Particles particles{start};
    for (int step = 0; step < steps; ++step)
        particles.step(dt);

    std::vector<float> const end = particles.positions();
    for (std::size_t i = 0; i < start.size(); ++i)
        if (!(std::abs(end[i] - (start[i] * std::cos(steps * dt))) < dt))
            throw std::runtime_error("a particle is off its exact path");
    std::printf("%zu particles on %s: correct\n", end.size(), particles.deviceName().c_str());
} catch (std::exception const& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
