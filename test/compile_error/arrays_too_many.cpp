// error: at most 8 types
// on: cpu

#include <suri/suri.hpp>

struct Kernel {
    static auto dynamicShared(suri::Vec<1>) {
        return suri::arrays<int, int, int, int, int, int, int, int, int>(1, 1, 1, 1, 1, 1, 1, 1, 1);
    }

    SURI_FN void operator()(auto const& acc) const { acc.dynamicShared(); }
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{});
}
