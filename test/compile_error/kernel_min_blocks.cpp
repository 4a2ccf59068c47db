// error: needs a fixed block
// on: cpu

#include <suri/suri.hpp>

struct Kernel {
    static constexpr int minBlocksPerMultiprocessor = 2;
    SURI_FN void operator()(auto const&) const {}
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{});
}
