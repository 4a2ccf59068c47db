// error: must get an equal part of its accumulator
// on: cpu

#include <suri/matrix.hpp>

struct Kernel {
    static constexpr suri::Vec block{256};

    SURI_FN void operator()(auto const& acc) const { suri::accumulator<float, 32, 32>(acc.block); }
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::overBlocks(1), Kernel{});
}
