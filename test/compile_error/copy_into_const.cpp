// error: the target of a copy is const
// on: cpu

#include <suri/suri.hpp>

void mistake(suri::Queue<suri::Cpu> const& queue) {
    auto const target = suri::alloc<int>(queue, 1);
    queue.copy(suri::alloc<int>(queue, 1), target);
}
