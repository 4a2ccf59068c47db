// error: is copied by a queue of its own API
// on: cpu

#include <suri/suri.hpp>

struct Gpu : suri::Cpu {};

void mistake(suri::Queue<suri::Cpu> const& queue, suri::Buffer<Gpu, int> const& values) {
    queue.copy(values, suri::alloc<int>(queue, 1));
}
