// A class of an existing CUDA program. Its header is plain C++: files of any compiler include it.
#pragma once

#include <suri/suri.hpp>

#include <vector>

/// Particles on a line, each on a spring.
class Particles {
public:
    explicit Particles(std::vector<float> const& positions);

    void step(float dt);
    std::vector<float> positions() const { return queue_.download(positions_); }
    std::string deviceName() const { return queue_.device().properties().name; }

private:
    suri::AnyQueue queue_;             // was a cudaStream_t
    suri::AnyBuffer<float> positions_; // was a float* from cudaMalloc
    suri::AnyBuffer<float> velocities_;
};
