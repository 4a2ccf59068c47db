// error: a value of at most 1024 bytes
// on: cpu

#include <suri/suri.hpp>

struct Table {
    char bytes[2000];
};

struct Kernel {
    SURI_FN void operator()(auto const& acc) const { acc.block.broadcast(Table{}, 0); }
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{});
}
