// error: match and peers compare bits
// on: cpu

#include <suri/suri.hpp>

struct Padded {
    char flag;
    int key;
};

struct Kernel {
    SURI_FN void operator()(auto const& acc) const { acc.warp.match(Padded{}); }
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{});
}
