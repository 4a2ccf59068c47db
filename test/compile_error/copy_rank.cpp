// error: must have one rank, unless one is flat
// on: cpu

#include <suri/suri.hpp>

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.copy(suri::alloc<int>(queue, suri::Vec{2, 2}), suri::alloc<int>(queue, suri::Vec{1, 2, 2}));
}
