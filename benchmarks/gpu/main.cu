#include "gpu.hpp"

std::string bench::hardware() {
    return queue().device().properties().name + ", CUDA " + std::to_string(CUDART_VERSION / 1000) + "." +
           std::to_string(CUDART_VERSION % 1000 / 10);
}
