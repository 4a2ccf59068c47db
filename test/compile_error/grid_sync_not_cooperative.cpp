// error: static constexpr bool cooperative = true;

#include <suri/cooperative.hpp>

struct Kernel {
    SURI_FN void operator()(auto const& acc) const { acc.grid.sync(); }
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{});
}
