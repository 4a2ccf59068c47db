// error: dynamicShared must take the block
// on: cpu

#include <suri/suri.hpp>

struct Kernel {
    static auto dynamicShared(suri::Vec<1>) { return suri::arrays<int>(1); }
    SURI_FN void operator()(auto const&, int) const {}
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{}, 1);
}
