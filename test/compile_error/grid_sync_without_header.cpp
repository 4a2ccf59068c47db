// error: need #include <suri/cooperative.hpp>
// on: cpu

#include <suri/suri.hpp>

struct Kernel {
    static constexpr bool cooperative = true;
    SURI_FN void operator()(auto const& acc) const { acc.grid.sync(); }
};

void mistake(suri::Queue<suri::Cpu> const& queue) {
    queue.launch(suri::over(1), Kernel{});
}
