// error: fill takes a buffer or a view
// on: cpu

#include <suri/suri.hpp>

void mistake(suri::Queue<suri::Cpu> const& queue) {
    int values[4];
    queue.fill(values, 1);
}
