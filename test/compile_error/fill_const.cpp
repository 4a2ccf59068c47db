// error: the target of a fill is const
// on: cpu

#include <suri/suri.hpp>

void mistake(suri::Queue<suri::Cpu> const& queue) {
    auto const values = suri::alloc<int>(queue, 4);
    queue.fill(values, 1);
}
