// error: a copy takes buffers, views and contiguous ranges
// on: cpu

#include <suri/suri.hpp>

#include <list>

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.copy(std::list{1}, suri::alloc<int>(queue, 1));
}
