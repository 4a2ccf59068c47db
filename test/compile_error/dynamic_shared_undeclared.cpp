// error: needs a public static function dynamicShared
// on: cpu

#include <suri/suri.hpp>

struct Kernel {
    SURI_FN void operator()(auto const& acc) const { acc.dynamicShared(); }
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{});
}
