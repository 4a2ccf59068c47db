// error: operation, which follows init
// on: cpu

#include <suri/suri.hpp>

#include <suri/algorithm.hpp>

void mistake(suri::Queue<suri::Cpu> const& queue, suri::Buffer<suri::Cpu, float> const& values) {
    suri::reduce(queue, values, suri::maximum);
}
