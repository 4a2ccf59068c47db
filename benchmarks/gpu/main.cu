#include "gpu.hpp"

std::string bench::hardware() {
    return queue().device().properties().name + ", " + toolkit();
}
