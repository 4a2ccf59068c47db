// error: aligned to at most 256 bytes
// on: cpu

#include <suri/suri.hpp>

struct alignas(512) Page {};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    suri::alloc<Page>(queue, 4);
}
