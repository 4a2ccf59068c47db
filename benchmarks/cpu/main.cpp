#include "cpu.hpp"

std::string bench::hardware() {
    auto const& properties = queue().device().properties();
    return properties.name + ", " + std::to_string(properties.multiprocessors) + " threads";
}
