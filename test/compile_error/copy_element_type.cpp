// error: must have one element type
// on: cpu

#include <suri/suri.hpp>

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.copy(suri::alloc<int>(queue, 1), suri::alloc<float>(queue, 1));
}
